"""Build a shipped model from its recipes and the data folder, and record its figures and runs.

    python -m benchmarks.build MODEL -o FOLDER [--ship]

A stage that is already in FOLDER is not trained again, and one that was interrupted goes on.
"""

import argparse
import json
import shutil
import tomllib
from contextlib import chdir
from pathlib import Path

from axiolens.models.folder import SHIPPED
from benchmarks.build.credits import CREDITS
from benchmarks.build.tables import write_tables
from benchmarks.measure.accuracy import run
from benchmarks.shared import VALUEEVAL

RECIPES = Path(__file__).with_name("recipes")


def stages(name):
    """The recipes to train, each after those whose models it starts from or is taught by."""
    recipe = tomllib.loads((RECIPES / f"{name}.toml").read_text(encoding="utf-8"))
    needed = [recipe["backbone"], *recipe.get("distil", {}).get("teachers", [])]
    ours = [n for n in (Path(n).name for n in needed) if (RECIPES / f"{n}.toml").exists()]
    return list(dict.fromkeys([*(stage for earlier in ours for stage in stages(earlier)), name]))


def build(name, folder):
    write_tables(folder)
    held_out = sorted(map(str, folder.glob("held-out/*.tsv")))
    with chdir(folder):  # a recipe names its tables and its earlier stages as they lie there
        for stage in stages(name):
            final = (SHIPPED / stage).is_dir()
            settings = [
                f"data.agreement={json.dumps(held_out)}",
                f"data.credits={json.dumps(CREDITS)}",
            ]
            recipe = str(RECIPES / f"{stage}.toml")
            run(stage, recipe, settings if final else [], VALUEEVAL, folder, test_run=final)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=sorted(path.stem for path in RECIPES.glob("*.toml")))
    parser.add_argument("-o", "--folder", type=Path, required=True)
    parser.add_argument("--ship", action="store_true", help="put the model into the package")
    given = parser.parse_args()
    build(given.model, given.folder.absolute())
    if given.ship:
        shutil.copytree(given.folder / given.model, SHIPPED / given.model, dirs_exist_ok=True)
