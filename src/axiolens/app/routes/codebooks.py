"""A codebook of the user's own: writing it, teaching its model, and scoring the study by that."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from axiolens.app import codebook_scoring as scoring
from axiolens.app import codebook_teaching as teaching
from axiolens.app import codebooks, coding, downloads
from axiolens.app.codebook_learning import Learner, accuracy, encoder_for
from axiolens.app.codebooks import Category
from axiolens.app.opened import Opened, Recent
from axiolens.app.routes.common import Workspace, arriving, attachment, reply
from axiolens.app.store import CHANGING, file_name
from axiolens.datasets.codebook import read_codebook
from axiolens.errors import InputError, ModelError
from axiolens.files import scratch_folder
from axiolens.learning.encoder import bytes_to_fetch
from axiolens.sources.isolation import isolated

Made = TypeVar("Made")
_LEARNERS = 2


class Edit(BaseModel):
    old: list[str] = []
    new: list[Category] = []
    basis: int = 0


class Code(BaseModel):
    coder: str
    row: int
    marks: coding.Ticked
    seen: coding.Ticked | None = None
    basis: int


def add_routes(router: APIRouter, workspace: Workspace) -> None:
    learners = Recent(_LEARNERS)

    def opened_for(request: Request) -> Opened:
        if not workspace.homes.lasting:  # a visitor could start downloads and long fits
            raise InputError("Codebooks need the app on your own computer.")
        return workspace.opened(request)

    def learner(opened: Opened) -> Learner:
        source = opened.source
        key = opened.study, str(opened.version), int(source.ok.sum())
        return learners.get(key, lambda: _with_encoder(partial(Learner, source)))

    @router.get("/studies/{study}/codebook")
    def overview(request: Request) -> Response:
        opened = workspace.opened(request)
        with opened.coding() as coded:
            if not codebooks.has_one(coded):
                return reply({"categories": None})
            values, history = coded.scheme.level.values, coded.history
            return reply(
                {
                    "categories": [Category.of(value).model_dump() for value in values],
                    "basis": history.basis,
                    "coders": history.coders,
                    "current": scoring.is_current(opened, coded),
                }
            )

    @router.get("/studies/{study}/codebook/download")
    def to_download(request: Request) -> Response:
        return reply({"bytes": bytes_to_fetch(encoder_for(opened_for(request).source)[0])})

    @router.post("/studies/{study}/codebook/study")
    def start(request: Request, edit: Edit) -> Response:
        opened, store = opened_for(request), workspace.store(request)
        scheme = codebooks.scheme_of([category.value() for category in edit.new])
        study = _with_encoder(partial(scoring.start_study, opened, store, scheme))
        workspace.scoring.start(study)
        return reply({"id": study.id})

    @router.post("/studies/{study}/codebook")
    def change(request: Request, edit: Edit) -> None:
        with opened_for(request).coding() as coded:
            coding.check_basis(coded.history, edit.basis)
            codebooks.replace(coded, edit.old, edit.new)

    @router.post("/studies/{study}/codebook/lines")
    def take_in(request: Request, edit: Edit) -> None:
        with opened_for(request).coding() as coded:
            codebooks.take_in(coded, edit.new)

    @router.post("/files/codebook/{study}")
    async def read(request: Request, name: str) -> Response:
        """The file's categories, for the screen to show before any is taken."""
        workspace.study(request)
        async with arriving(request, file_name(name)) as file:
            reading = partial(isolated, partial(read_codebook, name=name), file, files=[file])
            values = (await asyncio.to_thread(reading)).level().values
        return reply([Category.of(value).model_dump() for value in values])

    @router.get("/studies/{study}/codebook/accuracy")
    def measure(request: Request, texts: bool = False) -> Response:
        opened = opened_for(request)
        fitted = learner(opened).fitted(opened)
        shown = accuracy(fitted)
        if texts:
            validation = fitted.learnt.validation
            shown["fitting"] = learner(opened).fitting(fitted)
            shown["curve"] = validation.learning_curve() if validation.can_measure else []
        return reply(shown)

    @router.get("/studies/{study}/codebook/next")
    def next_text(
        request: Request, coder: str, choose: bool = False, row: int | None = None
    ) -> Response:
        opened = opened_for(request)
        with opened.coding() as coded:
            codebooks.level_of(coded)
            if row is None or not 0 <= row < len(coded.source.data):
                row = teaching.to_ask_again(coded, coder)
            if row is None and not choose:
                row = teaching.next_drawn(coded, coder)
        if row is None and choose:
            row = learner(opened).teaching(learner(opened).fitted(opened))
        with opened.coding() as coded:
            text = None if row is None else teaching.shown(coded, coder, row)
            return reply({"text": text, "undo": coded.history.last_by(coder)})

    @router.post("/studies/{study}/codebook/code")
    def code(request: Request, code: Code) -> None:
        with opened_for(request).coding() as coded:
            coding.check_basis(coded.history, code.basis)
            teaching.save(coded, code.coder, code.row, code.marks, code.seen)

    @router.post("/studies/{study}/codebook/score")
    def score(request: Request) -> None:
        opened = opened_for(request)
        own = learner(opened)
        fitted = own.fitted(opened)
        with CHANGING:
            scoring.update(opened, fitted, own.languages)
            workspace.scoring.start(opened.study)
        workspace.close(opened.study)

    @router.get("/studies/{study}/codebook/model.zip")
    def model(request: Request) -> Response:
        opened = opened_for(request)
        own = learner(opened)
        with scratch_folder() as scratch:
            packed = scoring.pack_model(own.fitted(opened), own.languages, scratch)
            return attachment(packed.read_bytes())

    @router.get("/studies/{study}/codebook/table.{kind}")
    def table(request: Request, kind: downloads.TableKind) -> Response:
        with workspace.opened(request).coding() as coded:
            lines = codebooks.as_table(codebooks.level_of(coded))
        return attachment(downloads.table_file(lines, kind))


def _with_encoder(work: Callable[[], Made]) -> Made:
    """The message of a failed download would name options and paths."""
    try:
        return work()
    except ModelError as error:
        raise InputError(
            "The model that reads the texts could not be fetched from Hugging Face. Check the "
            "network and the free disk space, and try again."
        ) from error
