"""Reaching a Ray cluster, or starting a private one on this machine."""

import logging
import os
import socket
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from axiolens.cores import usable_cores
from axiolens.errors import InputError, needs_extra

_PATIENCE_SECONDS = 5


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """Yield the module `ray`, connected."""
    options: dict[str, Any] = {}
    if address == "local":
        # Ray reads this on import. It keeps Ray on loopback.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        options = {"num_cpus": usable_cores(), "include_dashboard": False}
    with needs_extra("cluster", "--ray"):
        import ray
        import ray.data.exceptions
    try:
        if address not in ("local", "auto"):
            _knock(address)
        with without_usage_reporter():
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(
            f"Cannot reach Ray at {address!r}. Give local, auto or the head's HOST:PORT. ({error})"
        ) from error
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = context.print_on_execution_start = False
    context.target_max_block_size = 1  # each shard is a block, and so a task, of its own
    try:
        yield ray
    finally:
        ray.shutdown()


def without_usage_reporter() -> AbstractContextManager[object]:
    """Start a head without the one process that is left of its dashboard, the usage reporter.

    Even with usage statistics off, it asks the metadata addresses of three clouds where it runs.
    Ray has no setting for that, so pyproject.toml admits only versions on which this was tried.
    """
    return patch("ray._private.node.Node.start_api_server")


def _knock(address: str) -> None:
    """Ray itself would go on trying a wrong address for many minutes."""
    head = urlsplit(f"//{address}")
    if not head.port:
        raise ValueError("it names no port")
    socket.create_connection((head.hostname, head.port), _PATIENCE_SECONDS).close()
