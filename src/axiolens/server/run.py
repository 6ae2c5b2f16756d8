"""Starting the server."""

import gc
import logging
import socket
import sys

import uvicorn
from fastapi import FastAPI

from axiolens.argument import Argument
from axiolens.detection.loading import load_scorer
from axiolens.errors import InputError
from axiolens.models.folder import ModelFolder
from axiolens.server import limits
from axiolens.server.batching import batching_for
from axiolens.server.connection import Connection
from axiolens.server.engine import Engine
from axiolens.server.guard import Access, is_loopback

_SWITCH_SECONDS = 0.0005
"""A core that has run a text through the model waits this long for Python, not the usual 5 ms."""


def public_access(host: str, api_key: str | None, allow_no_key: bool) -> Access:
    if not (is_loopback(host) or api_key or allow_no_key):
        raise InputError(
            f"On {host!r}, other machines can reach the server. Set a key with AXIOLENS_API_KEY or "
            "--api-key, or add --allow-no-key."
        )
    if api_key and not all("!" <= character <= "~" for character in api_key):
        raise InputError("The API key must be plain ASCII without spaces, to fit in a header.")
    return Access(api_key, any_host=bool(api_key) or allow_no_key)


def warm_engine(folder: ModelFolder, threads: int | None = None) -> Engine:
    engine = Engine(batching_for(load_scorer(folder, threads), threads))
    engine.logits([Argument("The first call is the slowest.")])
    return engine


def run(app: FastAPI, listener: socket.socket) -> None:
    config = uvicorn.Config(
        app,
        http=Connection,
        ws="none",
        timeout_graceful_shutdown=limits.SHUTDOWN_SECONDS,
        log_level="warning",
        access_log=False,  # the address of an upload holds the name of a user's file
        server_header=False,
    )
    logging.getLogger("asyncio").addFilter(_is_no_lost_client)
    gc.freeze()  # so that no collection stops to go through what was loaded at the start
    sys.setswitchinterval(_SWITCH_SECONDS)
    uvicorn.Server(config).run([listener])


def _is_no_lost_client(record: logging.LogRecord) -> bool:
    """On Windows, the event loop logs a traceback for a connection that its client has reset."""
    return not (record.exc_info and isinstance(record.exc_info[1], ConnectionError))


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}. Choose another --port. ({error})"
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if hasattr(socket, "TCP_NOTSENT_LOWAT"):  # not on Windows
        # Megabytes queued in the kernel would hide the progress of a client that reads slowly.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, limits.PROGRESS_BYTES)
    return listener
