"""The checks that come before a request's body is read."""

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
        self._app, self._access, self._admission, self._buffered = app, access, admission, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        limit = limits.UPLOAD_BYTES if scope["path"] == UPLOADS else limits.BODY_BYTES
        size = int(headers.get("content-length", limit if "transfer-encoding" in headers else 0))
        refusal = (
            self._of_sender(scope, headers) or self._of_size(size, limit) or self._of_load(scope)
        )
        if refusal:
            reply = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
            return await reply(scope, receive, send)
        self._buffered += size
        try:
            return await RequestBodyLimitMiddleware(self._app, limit)(scope, receive, send)
        finally:
            self._buffered -= size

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
        return busy() if size and self._buffered + size > limits.BUFFERED_BYTES else None

    def _of_load(self, scope: Scope) -> HTTPException | None:
        """In a flood, parsing what will be refused anyway would leave no time to refuse it all."""
        flooded = scope["path"].startswith("/v1/detect") and self._admission.is_full("small")
        return busy() if flooded else None
