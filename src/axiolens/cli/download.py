"""`axiolens download`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from axiolens.cli import options
from axiolens.files import sha256
from axiolens.overwriting import check_file


def download(
    output: Annotated[Path, Option("--output", "-o", help="The folder to fetch into.")],
    source: Annotated[str | None, Option(help="A mirror's URL, in place of Zenodo.")] = None,
    force: options.Force = False,
) -> None:
    """Fetch the data set Touché23-ValueEval (CC BY-SA 4.0) and check its checksums."""
    from axiolens.datasets import download as data

    for name in data.CHECKSUMS:
        check_file(output / name, lambda old: sha256(old) == data.CHECKSUMS[old.name], force=force)
    data.download(output, source or data.SOURCE, data.CHECKSUMS, print)
