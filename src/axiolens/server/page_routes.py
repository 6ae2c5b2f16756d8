"""The page, and the routes that only it uses. They are not part of the API, and may change."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel

from axiolens.server.guard import UPLOADS
from axiolens.server.uploads import Uploads

_FILES = Path(__file__).with_name("page")
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_SWEEP_SECONDS = 60


class Columns(BaseModel):
    text_column: str
    group_column: str | None = None


def page_routes(uploads: Uploads) -> APIRouter:
    async def sweep() -> None:
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            uploads.drop_old()

    @asynccontextmanager
    async def lifespan(_: object) -> AsyncIterator[None]:
        sweeping = asyncio.create_task(sweep())
        yield
        sweeping.cancel()

    router = APIRouter(include_in_schema=False, lifespan=lifespan)
    files = {path.name: path for path in _FILES.iterdir() if path.suffix in _TYPES}

    @router.get("/")
    async def index() -> Response:
        return await static("index.html")

    @router.get("/page/{name}")
    async def static(name: str) -> Response:
        if name not in files:
            raise HTTPException(404)
        return FileResponse(files[name], media_type=_TYPES[files[name].suffix], headers=_HEADERS)

    @router.post(UPLOADS)
    async def add(request: Request, name: str, encoding: str = "", sheet: str = "") -> Response:
        key, upload = uploads.add(name, encoding or None, sheet or None)
        try:
            with upload.source.open("wb") as file:
                async for chunk in request.stream():
                    file.write(chunk)
                    upload.touch()  # on a slow line, this may outlast the hour
            return _json({"id": key, **await asyncio.to_thread(upload.survey)})
        except BaseException:
            uploads.drop(key)
            raise

    @router.post(UPLOADS + "/{key}", status_code=204)
    async def start(key: str, columns: Columns) -> None:
        uploads.start(uploads.get(key), columns.text_column, columns.group_column)

    @router.get(UPLOADS + "/{key}")
    async def progress(key: str) -> Response:
        upload = uploads.get(key)
        shown = {name: getattr(upload, name) for name in ("state", "done", "total", "kind")}
        ready = [part for part in ("scored", "report") if getattr(upload, part).exists()]
        return _json({**shown, "ready": ready, "notes": upload.notes, "error": upload.error})

    @router.get(UPLOADS + "/{key}/{part}")
    async def download(key: str, part: Literal["scored", "report"]) -> Response:
        if not (path := getattr(uploads.get(key), part)).exists():
            raise HTTPException(404, "That file is not ready.")
        return FileResponse(path, filename=path.name, headers=_HEADERS)

    @router.delete(UPLOADS + "/{key}", status_code=204)
    async def drop(key: str) -> None:
        uploads.drop(key)

    return router


def _json(content: object) -> Response:
    return Response(json.dumps(content), media_type="application/json")
