"""`axiolens download`"""

from pathlib import Path
from typing import Annotated

from typer import Option


def download(
    output: Annotated[Path, Option("--output", "-o", help="The folder to fetch into.")],
    source: Annotated[str | None, Option(help="A mirror's URL, in place of Zenodo.")] = None,
) -> None:
    """Fetch the data set Touché23-ValueEval (CC BY-SA 4.0) and check its checksums."""
    from axiolens.datasets import download as data

    data.download(output, source or data.SOURCE, data.CHECKSUMS, print)
