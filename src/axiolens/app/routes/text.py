"""Reading one text closely: one that is typed, or one of a study's."""

import asyncio
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel

from axiolens.app import browsing
from axiolens.app.close_reading import about_values, read_closely
from axiolens.app.routes.common import Workspace, reply
from axiolens.app.wording import why_unscored
from axiolens.argument import Argument
from axiolens.detection.analysis import Analysis
from axiolens.scored import columns
from axiolens.server import schemas
from axiolens.server.api import while_connected
from axiolens.study.examples import argument_at
from axiolens.study.levels import choose_level
from axiolens.taxonomy import schwartz
from axiolens.texts.screening import Screen
from axiolens.texts.status import language_in


class Row(BaseModel):
    row: int
    level: str | None = None


def add_routes(router: APIRouter, workspace: Workspace) -> None:
    scorers = workspace.scorers

    manifest = scorers.folder(scorers.usual).manifest
    usual, taxonomy = Analysis(manifest, None, Screen()), manifest.taxonomy
    about = {
        "about": about_values(taxonomy, usual.level),
        "calibrated": manifest.calibrated,
        "circle": [v.model_dump() for v in taxonomy.levels[-1].values]
        if taxonomy.name == schwartz().name
        else None,
    }

    def other_model(language: str) -> str:
        names = [
            name for name in scorers.names if language in scorers.folder(name).manifest.languages
        ]
        return f" To score it, start a study with the model “{names[0]}”." if names else ""

    @router.post("/text")
    async def typed(request: Request, text: schemas.Text) -> Response:
        workspace.store(request)
        argument = text.argument()
        (conclusion,) = usual.split([Argument(argument.conclusion or "")])
        if (outcome := conclusion.outcome).language:
            said = why_unscored(str(outcome)).replace("This text", "The conclusion")
            return reply({"unscored": said + other_model(outcome.language)})
        with workspace.admission.place([argument], None):
            plan = read_closely(usual, argument)
            shown = asyncio.wrap_future(scorers.engine(scorers.usual).submit(plan))
            await while_connected(shown, request)
        found = shown.result()
        if code := language_in(found.get("status", "")):
            found["unscored"] += other_model(code)
        return reply(found | about)

    @router.post("/studies/{study}/text")
    def stored(request: Request, asked: Row) -> Response:
        """The scores are the study's own. Its model adds the evidence, if it is at hand."""
        opened = workspace.opened(request)
        source, setup, row = opened.source, opened.study.read().setup, asked.row
        if not 0 <= row < len(source.data):
            raise HTTPException(404, "This study has no such text.")
        level, argument = choose_level(source, asked.level), argument_at(source, row)
        known = {"place": browsing.place_of(opened, row), "cells": browsing.cells_at(opened, row)}
        if not source.ok[row]:
            status = source.cell(row, source.layout.ours[columns.STATUS])
            return reply(known | {"text": argument.premise, "unscored": why_unscored(status)})
        assert source.sidecar
        live: dict[str, Any] = {}
        if scorers.has_at_hand(setup.model, source.sidecar.model.hash):
            screen = Screen(
                any_language=setup.any_language,
                missing=tuple(setup.missing),
                score_non_answers=setup.score_non_answers,
                interviewers=tuple(opened.setup_of(row).interviewer),
            )
            analysis = Analysis(scorers.folder(setup.model).manifest, level.name, screen)
            live = scorers.engine(setup.model).submit(read_closely(analysis, argument)).result()
        return reply(known | browsing.as_stored(opened, row, level, live))
