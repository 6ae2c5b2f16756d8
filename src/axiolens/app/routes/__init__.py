"""The routes of the screens. They are not part of the API, and may change."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from fastapi import APIRouter

from axiolens.app.homes import Homes
from axiolens.app.routes import codebooks, coding, files, findings, pages, studies, text
from axiolens.app.routes.common import WordedRoute, Workspace
from axiolens.models.folder import ModelFolder
from axiolens.server import limits
from axiolens.server.admission import Admission
from axiolens.server.engine import Engine
from axiolens.server.guard import SCREENS

_SWEEP_SECONDS = 60


def screens(homes: Homes, model: ModelFolder, engine: Engine, admission: Admission) -> APIRouter:
    workspace = Workspace(homes, model, engine, admission)

    async def sweep() -> None:
        while True:
            await asyncio.sleep(min(_SWEEP_SECONDS, limits.STUDY_SECONDS))
            with suppress(OSError):  # the next sweep tries again
                await asyncio.to_thread(workspace.sweep)

    @asynccontextmanager
    async def lifespan(_: object) -> AsyncIterator[None]:
        workspace.resume()
        sweeping = asyncio.create_task(sweep())
        yield
        sweeping.cancel()

    private = APIRouter(prefix=SCREENS.rstrip("/"), route_class=WordedRoute)
    for part in (studies, files, findings, coding, codebooks, text):
        part.add_routes(private, workspace)
    router = APIRouter(include_in_schema=False, lifespan=lifespan)
    router.include_router(private)
    pages.add_routes(router)
    return router
