"""Drawing a sample, coding it, settling it, and its sheets."""

import asyncio
from pathlib import Path, PurePosixPath
from typing import Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from axiolens.app import coding, findings, sheets
from axiolens.app.close_reading import about_values
from axiolens.app.record import Draw
from axiolens.app.routes.common import Workspace, arriving, attachment, reply
from axiolens.app.store import file_name
from axiolens.errors import InputError
from axiolens.study.coding.codebook import codebook, guidance
from axiolens.study.coding.sheets import open_sheet
from axiolens.study.coding.workbook import workbook


class NewCoder(BaseModel):
    name: str


class Code(BaseModel):
    coder: str
    position: int
    values: list[str] | None
    """None takes the code back."""


class Settlement(BaseModel):
    position: int
    value: str
    there: bool | None


def add_routes(router: APIRouter, workspace: Workspace) -> None:
    @router.get("/studies/{study}/coding")
    def overview(request: Request) -> Response:
        opened = workspace.opened(request)
        if not (codes := coding.codes_of(opened.study)):
            return reply({"draw": None})
        taxonomy, level = opened.source.layout.taxonomy, coding.level_of(opened, codes)
        book, values = codebook(taxonomy, level), about_values(taxonomy, level)
        disputes, settled = coding.disputes(codes), coding.standing_settlements(codes)
        more = {name: cells for name, cells in book.items() if name not in ("value", "definition")}
        return reply(
            {
                "draw": codes.draw.model_dump(),
                "coders": [
                    {"name": coder.name, "coded": len(coder.codes), "next": coding.next_for(coder)}
                    for coder in codes.coders
                ],
                "disputed": len(disputes),
                "unsettled": sum(len(settled[at]) < len(disputes[at]) for at in disputes),
                "guidance": guidance(directions=False),
                "codebook": [
                    value | {"more": {name: cells[i] for name, cells in more.items()}}
                    for i, value in enumerate(values)
                ],
            }
        )

    @router.post("/studies/{study}/sample")
    def draw(request: Request, draw: Draw) -> None:
        coding.draw_sample(workspace.opened(request), draw)

    @router.delete("/studies/{study}/sample")
    def discard(request: Request) -> None:
        coding.discard_sample(workspace.study(request))

    @router.post("/studies/{study}/coders")
    def add_coder(request: Request, coder: NewCoder) -> None:
        with coding.changing(workspace.study(request)) as codes:
            coding.add_coder(codes, coder.name)

    @router.delete("/studies/{study}/coders")
    def remove_coder(request: Request, name: str) -> None:
        with coding.changing(workspace.study(request)) as codes:
            codes.coders.remove(coding.coder_named(codes, name))

    @router.get("/studies/{study}/code")
    def to_code(request: Request, coder: str, position: int) -> Response:
        opened = workspace.opened(request)
        codes = coding.drawn(opened.study)
        own = coding.coder_named(codes, coder).codes.get(position)
        return reply(coding.text_at(opened, codes, position) | {"values": own})

    @router.post("/studies/{study}/code")
    def code(request: Request, code: Code) -> Response:
        opened = workspace.opened(request)
        level = coding.level_of(opened, coding.drawn(opened.study))
        with coding.changing(opened.study) as codes:
            coding.check_position(codes, code.position)
            coder = coding.coder_named(codes, code.coder)
            coding.set_code(coder, code.position, code.values, level)
        return reply({"coded": len(coder.codes), "next": coding.next_for(coder)})

    @router.get("/studies/{study}/agreement")
    def agreement(request: Request) -> Response:
        return reply(findings.agreement(workspace.opened(request)))

    @router.get("/studies/{study}/disputes")
    def disputes(request: Request) -> Response:
        opened = workspace.opened(request)
        codes = coding.drawn(opened.study)
        settled = coding.standing_settlements(codes)
        return reply(
            [
                coding.text_at(opened, codes, at) | {"disputes": values, "settled": settled[at]}
                for at, values in coding.disputes(codes).items()
            ]
        )

    @router.post("/studies/{study}/disputes")
    def settle(request: Request, settlement: Settlement) -> None:
        with coding.changing(workspace.study(request)) as codes:
            coding.settle(codes, settlement.position, settlement.value, settlement.there)

    @router.get("/studies/{study}/sheet")
    def sheet_out(
        request: Request, kind: Literal["blank", "coder", "disagreements"], coder: str = ""
    ) -> Response:
        opened = workspace.opened(request)
        codes = coding.drawn(opened.study)
        if kind == "coder":
            sheet = sheets.coders_sheet(opened, codes, coding.coder_named(codes, coder))
        elif kind == "disagreements":
            sheet = sheets.settling_sheet(opened, codes)
        else:
            sheet = coding.sample_of(opened, codes)
        level = coding.level_of(opened, codes)
        return attachment(workbook(sheet, opened.source.layout.taxonomy, level))

    @router.post("/files/sheet/{study}")
    async def sheet_in(request: Request, name: str, coder: str, encoding: str = "") -> Response:
        def take_in(file: Path) -> str:
            table = open_sheet(file, encoding or None, name=name)
            return sheets.take_in(workspace.opened(request), table, coder.strip())

        workspace.study(request)
        if not PurePosixPath(name).suffix:
            raise InputError(f"{name} has no extension to tell its format by.")
        async with arriving(request, file_name(name)) as file:
            return reply({"said": await asyncio.to_thread(take_in, file)})
