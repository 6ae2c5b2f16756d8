"""Drawing a sample, coding it, settling it, its history and its sheets."""

import asyncio
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel

from axiolens.app import coding, downloads, findings, sampling, sheets
from axiolens.app import coding_views as views
from axiolens.app.changes import SetCode
from axiolens.app.coded import Coded
from axiolens.app.missing_codes import source_for
from axiolens.app.record import Draw
from axiolens.app.routes.common import Workspace, arriving, attachment, reply
from axiolens.app.store import file_name
from axiolens.errors import InputError
from axiolens.sources.isolation import isolated
from axiolens.study.coding.codes import Mark
from axiolens.study.coding.sheets import open_sheet

Page = Annotated[int, Query(ge=1)]


class NewCoder(BaseModel):
    name: str


class Code(BaseModel):
    coder: str
    text: int
    marks: coding.Ticked
    seen: coding.Ticked | None = None
    """The code that the screen had for this text, and is to replace."""
    basis: int


class Selection(BaseModel):
    coder: str
    texts: list[int]
    to: str | None = None
    """The coder who is to have these codes. Without one, they are cleared."""


class Settlement(BaseModel):
    text: int
    value: str
    mark: Mark | None
    seen: Mark | None = None


class Undoing(BaseModel):
    change: int


def add_routes(router: APIRouter, workspace: Workspace) -> None:
    def held(request: Request) -> AbstractContextManager[Coded]:
        return workspace.opened(request).coding()

    @router.get("/studies/{study}/coding")
    def overview(request: Request) -> Response:
        with held(request) as coded:
            return reply(views.overview(coded))

    @router.post("/studies/{study}/sample")
    def draw(request: Request, draw: Draw) -> None:
        with held(request) as coded:
            sampling.draw_sample(coded, draw)

    @router.delete("/studies/{study}/sample")
    def discard(request: Request) -> None:
        with held(request) as coded:
            sampling.discard_sample(coded)

    @router.post("/studies/{study}/coders")
    def add_coder(request: Request, coder: NewCoder) -> None:
        with held(request) as coded:
            coding.add_coder(coded, coder.name)

    @router.delete("/studies/{study}/coders")
    def remove_coder(request: Request, name: str) -> None:
        with held(request) as coded:
            coding.remove_coder(coded.history, name)

    @router.get("/studies/{study}/code")
    def to_code(request: Request, coder: str, position: int) -> Response:
        with held(request) as coded:
            return reply(views.to_code(coded, coder, position))

    @router.post("/studies/{study}/code")
    def code(request: Request, code: Code) -> Response:
        """A code that the screen has not seen is sent back as `meanwhile`, and stays."""
        with held(request) as coded:
            coding.check_basis(coded.history, code.basis)
            now = coding.ticked(coded.history.now(SetCode(coder=code.coder, text=code.text)).value)
            if now is not None and now not in (code.seen, code.marks):
                told = {"meanwhile": {"marks": now, "said": coding.in_words(now, coded.scheme)}}
                return reply(views.progress(coded, code.coder) | told)
            coding.set_code(coded, code.coder, code.text, code.marks)
            return reply(views.progress(coded, code.coder))

    @router.get("/studies/{study}/codes")
    def review(request: Request, coder: str, page: Page = 1) -> Response:
        with held(request) as coded:
            return reply(views.review(coded, coder, page))

    @router.post("/studies/{study}/codes")
    def move_or_clear(request: Request, chosen: Selection) -> None:
        with held(request) as coded:
            if chosen.to is None:
                coding.clear_codes(coded.history, chosen.coder, chosen.texts)
            else:
                coding.move_codes(coded.history, chosen.coder, chosen.texts, chosen.to)

    @router.get("/studies/{study}/history")
    def history(request: Request, page: Page = 1) -> Response:
        with held(request) as coded:
            return reply(views.changes(coded, page))

    @router.post("/studies/{study}/undo")
    def undo(request: Request, undoing: Undoing) -> Response:
        with held(request) as coded:
            answer: dict[str, Any] = {"kept": coded.history.undo(undoing.change)}
            change = coded.history.changes[-1]
            if change.coder and isinstance(entry := change.entries[0], SetCode):
                answer |= views.progress(coded, change.coder)
                answer["position"] = coded.positions().get(entry.text)
            return reply(answer)

    @router.get("/studies/{study}/agreement")
    def agreement(request: Request) -> Response:
        return reply(findings.agreement(workspace.opened(request)))

    @router.get("/studies/{study}/disputes")
    def disputes(request: Request) -> Response:
        with held(request) as coded:
            return reply(views.disputes(coded))

    @router.post("/studies/{study}/disputes")
    def settle(request: Request, given: Settlement) -> None:
        with held(request) as coded:
            coding.settle(coded, given.text, given.value, given.mark, given.seen)

    @router.get("/studies/{study}/sheet")
    def sheet_out(
        request: Request, kind: Literal["blank", "coder", "disagreements"], coder: str = ""
    ) -> Response:
        with held(request) as coded:
            disputed = kind == "disagreements"
            sheet = sheets.settling_sheet(coded) if disputed else sheets.coders_sheet(coded, coder)
        return attachment(sheets.as_workbook(coded, sheet))

    @router.get("/studies/{study}/final.{kind}")
    def final_codes(request: Request, kind: downloads.TableKind) -> Response:
        source = source_for(opened := workspace.opened(request), kind)
        with opened.coding() as coded:
            table = sheets.final_codes(coded, source)
        return attachment(downloads.table_file(table, kind))

    @router.post("/files/sheet/{study}")
    async def sheet_in(
        request: Request, name: str, coder: str, encoding: str = "", seen: int = -1
    ) -> Response:
        """It replaces nothing until it is sent again with the `seen` of what it would replace."""

        def take_in(file: Path) -> dict[str, Any]:
            table = isolated(partial(open_sheet, name=name), file, encoding or None, files=[file])
            with held(request) as coded:
                intake, now = sheets.intake(coded, table, coder), len(coded.history.changes)
                if seen != now and (lost := intake.replacements(coded)):
                    return {"replaces": lost, "seen": now}
                return {"said": intake.make(coded)}

        workspace.study(request)
        if not PurePosixPath(name).suffix:
            raise InputError(f"{name} has no extension to tell its format by.")
        async with arriving(request, file_name(name)) as file:
            return reply(await asyncio.to_thread(take_in, file))
