"""Build a shipped model from its recipes and the data folder, and record its figures and runs.

    python -m benchmarks.build MODEL -o FOLDER [--ship]

A stage that is already in FOLDER is not trained again, and one that was interrupted goes on.
"""

import argparse
import json
import shutil
import subprocess
import tomllib
from contextlib import chdir
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from axiolens.models.folder import SHIPPED, ModelFolder
from benchmarks.build.credits import CREDITS, TRANSLATION_CREDITS
from benchmarks.build.tables import write_tables
from benchmarks.measure import language_shift
from benchmarks.measure.accuracy import run
from benchmarks.shared import ROOT, VALUEEVAL

RECIPES = Path(__file__).with_name("recipes")
RELEASED = {"default-0.2.0": "60d35a7:src/axiolens/models/shipped/default"}


def stages(name, folder):
    """The recipes to train, each after those whose models it starts from or is taught by."""
    recipe = settings_of(name)
    needed = [recipe["backbone"], *recipe.get("distil", {}).get("teachers", [])]
    ours = [n for n in (Path(n).name for n in needed) if (RECIPES / f"{n}.toml").exists()]
    earlier = [stage for n in ours if not (folder / n).exists() for stage in stages(n, folder)]
    return list(dict.fromkeys([*earlier, name]))


def settings_of(name):
    return tomllib.loads((RECIPES / f"{name}.toml").read_text(encoding="utf-8"))


def check_out(tree, folder):
    """A model as a release shipped it, from the repository's history."""
    archive = subprocess.check_output(["git", "archive", "--format=zip", tree], cwd=ROOT)
    ZipFile(BytesIO(archive)).extractall(folder)


def build(name, folder):
    write_tables(folder)
    held_out = sorted(map(str, folder.glob("held-out/*.tsv")))
    with chdir(folder):  # a recipe names its tables and its earlier stages as they lie there
        for stage in stages(name, folder):
            if (start := settings_of(stage)["backbone"]) in RELEASED:
                check_out(RELEASED[start], folder / start)
            final = (SHIPPED / stage).is_dir()
            translated = "translations" in settings_of(stage).get("distil", {})
            settings = [
                f"data.agreement={json.dumps(held_out)}",
                f"data.credits={json.dumps(CREDITS + TRANSLATION_CREDITS * translated)}",
            ]
            recipe = str(RECIPES / f"{stage}.toml")
            # Some originals are held out, and naming those tables keeps their translations out.
            changes = settings if final or translated else []
            run(stage, recipe, changes, VALUEEVAL, folder, test_run=final)
            if final and translated:
                language_shift.judge(ModelFolder.open(folder / stage))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=sorted(path.stem for path in RECIPES.glob("*.toml")))
    parser.add_argument("-o", "--folder", type=Path, required=True)
    parser.add_argument("--ship", action="store_true", help="put the model into the package")
    given = parser.parse_args()
    build(given.model, given.folder.absolute())
    if given.ship:
        shutil.rmtree(SHIPPED / given.model)
        shutil.copytree(given.folder / given.model, SHIPPED / given.model)
