"""`axiolens serve`"""

from typing import Annotated

from typer import Option

from axiolens.cli import options
from axiolens.errors import needs_extra
from axiolens.models.folder import DEFAULT


def serve(
    model: options.Model = DEFAULT,
    host: Annotated[str, Option(help="Any other than loopback needs a key.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    api_key: Annotated[
        str | None, Option(envvar="AXIOLENS_API_KEY", help="Clients send it as a bearer token.")
    ] = None,
    allow_no_key: Annotated[
        bool, Option("--allow-no-key", help="Serve beyond loopback without a key.")
    ] = False,
    max_queue: Annotated[
        int | None, Option(min=1, help="Passages that may wait before requests get a 503.")
    ] = None,
    threads: options.Threads = None,
) -> None:
    """Run the HTTP API, and the app's screens for visitors, whose studies are temporary."""
    with needs_extra("serve", "The server"):
        from axiolens.app.launch import run_server
    run_server(
        model,
        host=host,
        port=port,
        api_key=api_key,
        allow_no_key=allow_no_key,
        max_queue=max_queue,
        threads=threads,
    )
