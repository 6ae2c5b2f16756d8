"""The checks that come before a request's body is read, and the limits on reading it."""

import asyncio
import hmac
import ipaddress
from dataclasses import dataclass

from fastapi import HTTPException
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from axiolens.server import limits
from axiolens.server.admission import Admission, busy
from axiolens.server.pace import Body, Reply, Room

UPLOADS = "/page/tables"
_BEHIND_THE_KEY = ("/v1", "/metrics", UPLOADS)


@dataclass(frozen=True)
class Access:
    api_key: str | None = None
    any_host: bool = False
    """Without it, only loopback's names are answered, so that no site can pose as one by DNS."""


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    def __init__(self, app: ASGIApp, access: Access, admission: Admission) -> None:
        self._app, self._access, self._admission = app, access, admission
        self._tables, self._bodies = Room(), Room()  # apart, so that tables never shut out the API

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        if scope["path"] == UPLOADS:
            limit, room = limits.UPLOAD_BYTES, self._tables
        else:
            limit, room = limits.BODY_BYTES, self._bodies
        size = int(headers.get("content-length", 0))
        refusal = (
            self._of_sender(scope, headers) or self._of_size(size, limit) or self._of_load(scope)
        )
        if refusal:
            return await _response(refusal)(scope, receive, send)
        body, reply = Body(receive, room), Reply(send)
        app = RequestBodyLimitMiddleware(self._app, limit)
        try:
            # Only POST has its body read. A download listens too, but for its client's leaving.
            await app(scope, body if scope["method"] == "POST" else receive, reply)
        except asyncio.CancelledError:  # by uvicorn, when the time to shut down is over
            if not reply.started:
                await _response(busy("The server is shutting down."))(scope, receive, send)
        finally:
            body.release()
        return None

    def _of_sender(self, scope: Scope, headers: Headers) -> HTTPException | None:
        host = headers.get("host", "localhost")
        name = host if host.endswith("]") else host.rsplit(":", 1)[0]
        if not self._access.any_host and not is_loopback(name):
            advice = "To serve other names, start it with --api-key or --allow-no-key."
            return HTTPException(403, f"This server answers only to localhost. {advice}")
        if scope["method"] != "GET" and headers.get("sec-fetch-site") == "cross-site":
            return HTTPException(403, "Pages of other sites may not use this server.")
        if (key := self._access.api_key) and scope["path"].startswith(_BEHIND_THE_KEY):
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(given.encode(), key.encode()):
                message = "The API key is missing or wrong. Send 'Authorization: Bearer KEY'."
                return HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
        return None

    def _of_size(self, size: int, limit: int) -> HTTPException | None:
        if size > limit:
            advice = "Send less at once, or use `axiolens detect`."
            return HTTPException(
                413, f"That is more than the limit of {limit / 1e6:g} MB. {advice}"
            )
        return None

    def _of_load(self, scope: Scope) -> HTTPException | None:
        """In a flood, parsing what will be refused anyway would leave no time to refuse it all."""
        flooded = scope["path"].startswith("/v1/detect") and self._admission.is_full("small")
        return busy() if flooded else None


def _response(refusal: HTTPException) -> JSONResponse:
    return JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
