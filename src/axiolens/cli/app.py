"""`axiolens app`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from axiolens.errors import needs_extra


def open_app(
    studies: Annotated[
        Path | None,
        Option(metavar="DIR", help="Where studies are kept. The default is your data folder."),
    ] = None,
    port: Annotated[
        int | None,
        Option(min=0, max=65535, help="The default is 8765 if that is free. 0 takes a free one."),
    ] = None,
    no_browser: Annotated[
        bool, Option("--no-browser", help="Only print the address to open.")
    ] = False,
) -> None:
    """Open the workspace in your browser: from a file to a coded, corrected finding."""
    with needs_extra("serve", "The app"):
        from axiolens.app.launch import run_app
    run_app(studies, port, browser=not no_browser)
