"""The checks that come before a request's body is read, and the limits on reading it."""

import asyncio
import hmac
import ipaddress
from dataclasses import dataclass
from functools import lru_cache

from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from axiolens.server import limits
from axiolens.server.admission import Admission, busy
from axiolens.server.pace import Body, Reply, Room

SCREENS = "/app/"
"""The routes that only the app's screens use."""
UPLOADS = f"{SCREENS}files"
"""Those of them that take a file."""
_BEHIND_THE_KEY = ("/v1", "/metrics", SCREENS)


@dataclass(frozen=True)
class Access:
    api_key: str | None = None
    any_host: bool = False
    """Without it, only loopback's names are answered, so that no site can pose as one by DNS."""
    personal: bool = False
    """Whether the only client is the user of this machine, who may bring larger files."""


@lru_cache
def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    def __init__(self, app: ASGIApp, access: Access, admission: Admission) -> None:
        self._app, self._access, self._admission = app, access, admission
        self._upload_bytes = limits.OWN_UPLOAD_BYTES if access.personal else limits.UPLOAD_BYTES
        self._bodies = Room()  # apart from files, so that they never shut out the API
        self._files = Room(2 * self._upload_bytes) if access.personal else Room()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        if scope["path"].startswith(UPLOADS):
            limit, room = self._upload_bytes, self._files
        else:
            limit, room = limits.BODY_BYTES, self._bodies
        size = int(headers.get("content-length", 0))
        refusal = (
            self._of_sender(scope, headers) or self._of_size(size, limit) or self._of_load(scope)
        )
        if refusal:
            return await refusing(refusal)(scope, receive, send)
        body, reply = Body(receive, room), Reply(send)
        app = RequestBodyLimitMiddleware(self._app, limit)
        try:
            # Only POST has its body read. A download listens too, but for its client's leaving.
            await app(scope, body if scope["method"] == "POST" else receive, reply)
        except asyncio.CancelledError:  # by uvicorn, when the time to shut down is over
            if not reply.started:
                await refusing(busy("The server is shutting down."))(scope, receive, send)
        finally:
            body.release()
        return None

    def _of_sender(self, scope: Scope, headers: Headers) -> HTTPException | None:
        host = headers.get("host", "localhost")
        name = host if host.endswith("]") else host.rsplit(":", 1)[0]
        if not self._access.any_host and not is_loopback(name):
            advice = " To serve other names, start it with --api-key or --allow-no-key."
            refusal = "This server answers only to localhost."
            return HTTPException(403, refusal if self._access.personal else refusal + advice)
        private = scope["method"] != "GET" or scope["path"].startswith(SCREENS)
        if private and _is_from_another_site(headers):
            return HTTPException(403, "Pages of other sites may not use this server.")
        if (key := self._access.api_key) and scope["path"].startswith(_BEHIND_THE_KEY):
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(given.encode(), key.encode()):
                message = "The API key is missing or wrong. Send 'Authorization: Bearer KEY'."
                return HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
        return None

    def _of_size(self, size: int, limit: int) -> HTTPException | None:
        if size > limit:
            advice = "Send less at once."
            return HTTPException(
                413, f"That is more than the limit of {limit / 1e6:g} MB. {advice}"
            )
        return None

    def _of_load(self, scope: Scope) -> HTTPException | None:
        """In a flood, parsing what will be refused anyway would leave no time to refuse it all."""
        flooded = scope["path"].startswith("/v1/detect") and self._admission.is_full("small")
        return busy() if flooded else None


def _is_from_another_site(headers: Headers) -> bool:
    """Another port of this host is another site too, although a browser calls it "same-site"."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")  # from an older browser, or one on a network without TLS
    return origin is not None and origin.partition("://")[2] != headers.get("host")


def refusing(refusal: HTTPException) -> JSONResponse:
    return JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
