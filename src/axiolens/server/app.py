"""The application: its routes, guards and error replies put together."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import APIRouter, FastAPI, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from axiolens.errors import InputError
from axiolens.models.folder import ModelFolder
from axiolens.server import limits, schemas
from axiolens.server.admission import Admission
from axiolens.server.api import api_routes
from axiolens.server.engine import Engine
from axiolens.server.guard import Access, Guard
from axiolens.server.metrics import Measured, Metrics
from axiolens.server.shortcut import Shortcut
from axiolens.sources.cells import encodable

Screens = Callable[[ModelFolder, Engine, Admission], APIRouter]
"""Makes the routes of a browser's screens, which share the API's model."""


def create_app(
    folder: ModelFolder,
    engine: Engine,
    access: Access,
    screens: Screens,
    max_queue: int | None = None,
) -> FastAPI:
    admission = Admission(max_queue or limits.QUEUE_PASSAGES)
    metrics = Metrics(engine, admission)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield  # uvicorn comes back here once the requests in flight are answered or given up
        await run_in_threadpool(engine.stop)

    app = FastAPI(
        title="axiolens",
        summary="The human values behind arguments and other text.",
        version=version("axiolens"),
        lifespan=lifespan,
        docs_url=None,  # both of FastAPI's viewers load their code from elsewhere
        redoc_url=None,
        # FastAPI would hand addresses and errors to any OpenTelemetry collector that is set up.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        generate_unique_id_function=lambda route: route.name,
    )

    @app.get("/health", responses={503: {"model": schemas.Problem}})
    async def health() -> schemas.Health:
        if not engine.alive:
            raise HTTPException(503, "The model has stopped. Restart the server.")
        return schemas.Health()

    @app.get("/metrics", include_in_schema=False)
    async def prometheus() -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    api, detect = api_routes(folder, engine, admission)
    app.include_router(api)
    app.include_router(screens(folder, engine, admission))
    app.add_exception_handler(InputError, _unprocessable)
    app.add_exception_handler(RequestValidationError, _unprocessable)
    app.add_middleware(Shortcut, detect=detect)
    app.add_middleware(Guard, access=access, admission=admission)
    app.add_middleware(Measured, metrics=metrics)
    if access.api_key:
        _describe_key(app)
    return app


async def _unprocessable(_: Request, error: Exception) -> Response:
    """One line in plain words. FastAPI's own reply would send the whole input back."""
    detail = str(error) if isinstance(error, InputError) else ""
    if isinstance(error, RequestValidationError):
        detail = "; ".join(
            f"{'.'.join(map(str, problem['loc'][1:]))[:100] or 'body'}: {problem['msg']}"
            for problem in error.errors()[:3]
        )
    return JSONResponse({"detail": encodable(detail)}, 422)


def _describe_key(app: FastAPI) -> None:
    description = app.openapi()
    description["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    for path, operations in description["paths"].items():
        for operation in operations.values() if path.startswith("/v1") else ():
            operation["security"] = [{"key": []}]
