"""The versioned routes."""

import asyncio
import json
from functools import lru_cache
from typing import Any

from fastapi import APIRouter, Request, Response

from axiolens.argument import Argument
from axiolens.detection.analysis import Analysis, require_directions
from axiolens.detection.result import Detection, json_fields
from axiolens.errors import InputError
from axiolens.models.folder import CARD, ModelFolder
from axiolens.server import limits, schemas
from axiolens.server.admission import Admission, gone
from axiolens.server.engine import Engine
from axiolens.server.shortcut import Detect
from axiolens.taxonomy import Taxonomy
from axiolens.texts.screening import Screen

_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": schemas.Problem, "description": meaning}
    for status, meaning in {
        400: "The body cannot be read.",
        401: "The API key is missing or wrong.",
        403: "The request came from another site's page, or names a foreign host.",
        408: "The body stalled on its way.",
        413: f"The body is larger than {limits.BODY_BYTES:,} bytes.",
        422: "The request is not valid.",
        503: "The queue is full, or the server is stopping. Retry-After says when to try again.",
    }.items()
}


def api_routes(
    folder: ModelFolder, engine: Engine, admission: Admission
) -> tuple[APIRouter, Detect]:
    """The routes, and the function behind the busiest of them."""
    router, manifest = APIRouter(prefix="/v1", responses=_REFUSALS), folder.manifest
    card = folder.path / CARD
    about = schemas.ModelReply(
        name=folder.path.resolve().name,
        hash=folder.hash,
        calibrated=manifest.calibrated,
        directions=bool(manifest.directions),
        thresholds={
            level: dict(zip(manifest.taxonomy.level(level).names, rule.thresholds, strict=True))
            for level, rule in manifest.levels.items()
        },
        card=card.read_text(encoding="utf-8") if card.is_file() else "",
    )

    @lru_cache
    def analysis_for(level: str, screen: Screen) -> Analysis:
        return Analysis(manifest, level, screen)

    async def detections(
        arguments: list[Argument], options: schemas.Options, client: Request
    ) -> list[Detection]:
        level = manifest.taxonomy.level(str(options.level or "")[:200])
        screen = Screen(
            any_language=options.any_language,
            missing=tuple(options.missing),
            score_non_answers=options.score_non_answers,
        )
        analysis = analysis_for(level.name, screen)
        if options.directions:
            require_directions(analysis.has_directions)
        with admission.place(arguments, options.evidence) as size:
            readings = asyncio.wrap_future(
                engine.submit(analysis.plan(arguments, options.evidence))
            )
            if size == "large":
                await while_connected(readings, client)
            return [
                analysis.detection(r, with_directions=options.directions) for r in await readings
            ]

    @router.post("/detect", response_model=Detection)
    async def detect(request: schemas.OneRequest, client: Request) -> Response:
        """Score one text or argument, of any length that the body's limit allows."""
        return _reply((await detections([request.argument()], request, client))[0])

    @router.post("/detect/batch", response_model=schemas.BatchReply)
    async def detect_batch(request: schemas.BatchRequest, client: Request) -> Response:
        """Score several texts. The results are in their order."""
        arguments = [_argument(text, position) for position, text in enumerate(request.texts)]
        return _reply({"results": await detections(arguments, request, client)})

    @router.get("/taxonomy")
    async def taxonomy() -> Taxonomy:
        """The model's values at every level, with their descriptions."""
        return manifest.taxonomy

    @router.get("/model")
    async def model() -> schemas.ModelReply:
        """The model's identity, thresholds and card."""
        return about

    return router, detect


async def while_connected(work: asyncio.Future[Any], client: Request) -> None:
    """Wait for the work, unless the client leaves: the only message that can follow a body."""
    leaving = asyncio.ensure_future(client.receive())
    try:
        await asyncio.wait([work, leaving], return_when=asyncio.FIRST_COMPLETED)
    finally:
        leaving.cancel()
        work.cancel()
    if work.cancelled():
        raise gone()


def _argument(text: str | schemas.Text, position: int) -> Argument:
    try:
        return Argument(text) if isinstance(text, str) else text.argument()
    except InputError as error:
        raise InputError(f"texts.{position}: {error}") from error


def _reply(content: object) -> Response:
    """As ASCII, since evidence may quote half a surrogate pair, which UTF-8 cannot hold."""
    return Response(json.dumps(content, default=json_fields), media_type="application/json")
