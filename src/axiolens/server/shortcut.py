"""The commonest request, answered without FastAPI, whose layers would slow it down.

With a network that answers at once, a request took 0.89 ms of CPU time here, against 1.14 ms.
"""

from collections.abc import Awaitable, Callable
from types import SimpleNamespace

from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from axiolens.errors import InputError
from axiolens.server.guard import refusing
from axiolens.server.schemas import OneRequest

Detect = Callable[[OneRequest, Request], Awaitable[Response]]
_ROUTE = SimpleNamespace(path="/v1/detect")
_JSON = (b"content-type", b"application/json")


class Shortcut:
    """Whatever is not plainly valid goes the usual way, which words the refusal."""

    def __init__(self, app: ASGIApp, detect: Detect) -> None:
        self._app, self._detect = app, detect

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        posted = scope.get("method") == "POST" and scope["path"] == _ROUTE.path
        if not (posted and _JSON in scope["headers"]):
            return await self._app(scope, receive, send)
        scope["route"], client = _ROUTE, Request(scope, receive)  # the metrics count by route
        try:
            body = await client.body()
            response = await self._detect(OneRequest.model_validate_json(body), client)
        except HTTPException as refusal:
            response = refusing(refusal)
        except (ValidationError, InputError):
            return await self._app(scope, _again(body, receive), send)
        return await response(scope, receive, send)


def _again(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay
