"""`axiolens tune`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from axiolens.cli import options
from axiolens.cli.display import print_table
from axiolens.errors import needs_extra
from axiolens.progress import Reporter


def tune(
    recipe: options.RecipeName,
    data: Annotated[Path, Option(help="As for `axiolens train`.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder for the study and models.")],
    search: Annotated[str, Option(help="A built-in search's name, or a TOML file.")] = "rates",
    trials: Annotated[int | None, Option(min=1, help="At most this many in each phase.")] = None,
    overrides: options.Overrides = None,
    force: options.Force = False,
    quiet: options.Quiet = False,
) -> None:
    """Search for hyper-parameters. The same command goes on with an interrupted search."""
    from axiolens.training.recipe import read_recipe
    from axiolens.training.search.plan import read_search

    base = read_recipe(recipe, overrides or [])
    plan = read_search(search, base, trials)
    with needs_extra("train", "Tuning"):
        from axiolens.training.search.run import run_search
    table = run_search(plan, base, data, output, Reporter(quiet=quiet), force=force)
    spelt = [[f"{c:.4g}" if isinstance(c, float) else c for c in row] for row in table.rows()]
    print_table(table.columns, [["" if cell is None else cell for cell in row] for row in spelt])
    print(f"\nThe table, a plot and the best models are in {output}.")
