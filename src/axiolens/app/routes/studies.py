"""Listing, scoring, renaming, copying, exporting and deleting studies."""

import shutil
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel
from starlette.background import BackgroundTask

from axiolens.app import archive, waves
from axiolens.app.copying import copy_study
from axiolens.app.record import Name, Setup, State
from axiolens.app.routes.common import Workspace, reply
from axiolens.app.store import FILES, Study
from axiolens.app.wording import CHOICES, CONTROLS
from axiolens.errors import InputError
from axiolens.files import scratch_folder
from axiolens.server import limits
from axiolens.sources.formats import READABLE


class Renaming(BaseModel):
    name: Name


def add_routes(router: APIRouter, workspace: Workspace) -> None:
    homes, scoring = workspace.homes, workspace.scoring

    @router.get("/about")
    def about(request: Request) -> Response:
        store = workspace.store(request)
        return reply(
            {
                "folder": str(store.folder) if homes.lasting else None,
                "minutes_kept": limits.STUDY_SECONDS // 60,
                "largest_file": limits.OWN_UPLOAD_BYTES if homes.lasting else limits.UPLOAD_BYTES,
                "models": workspace.scorers.describe(),
                "formats": READABLE,
                "labels": CONTROLS,
                "choices": CHOICES,
            }
        )

    @router.get("/studies")
    def listing(request: Request) -> Response:
        listed = []
        for study in workspace.store(request).studies():
            with suppress(HTTPException):  # it is being deleted
                listed += _summary(study)
        return reply(sorted(listed, key=lambda entry: entry["created"], reverse=True))

    @router.get("/studies/{study}")
    def one(request: Request) -> Response:
        study = workspace.study(request)
        record = study.read()
        shown = record.model_dump(mode="json", exclude={"read_as"}) | {"id": study.id}
        shown["whole"] = study.whole and {"id": study.whole.id, "name": study.whole.read().name}
        if under_way := waves.awaited(study):
            progress = vars(scoring.progress(under_way[0]))
            return reply(shown | {"state": State.SCORING, "progress": progress})
        shown |= {"waves": waves.listed(study), "notes": waves.notes_of(study)}
        return reply(shown | {"files": {n: p.stat().st_size for n, p in study.files().items()}})

    @router.get("/studies/{study}/model")
    def model(request: Request) -> Response:
        return reply({"installed": workspace.has_model(workspace.study(request))})

    @router.post("/studies/{study}/name")
    def rename(request: Request, renaming: Renaming) -> None:
        workspace.study(request).change(name=renaming.name)

    @router.post("/studies/{study}/wave")
    def rename_wave(request: Request, renaming: Renaming) -> None:
        waves.rename(workspace.study(request), renaming.name)

    @router.post("/studies/{study}/waves")
    def wave_of_same_files(request: Request) -> Response:
        """For another sheet of a workbook that the study has."""
        study = workspace.open(workspace.study(request)).study
        workspace.check_model(study)
        held = [study.files(), *(part.files() for part in (study, *study.further.studies()))]
        homes.check_files([path.stat().st_size for files in held for path in files.values()])
        wave = waves.new_wave(study)
        try:
            shutil.copytree(study.folder / FILES, wave.folder / FILES)
        except OSError:
            wave.delete()
            raise
        return reply({"id": wave.id})

    @router.post("/studies/{study}/score")
    def score(request: Request, setup: Setup) -> None:
        study = workspace.study(request)
        setup = waves.with_shared(study, setup)
        workspace.scorers.folder(setup.model)
        with study.as_draft() as record:
            study.change(setup=setup, read_as=record.read_as if setup == record.setup else {})
            scoring.start(study)

    @router.post("/studies/{study}/cancel")
    def cancel(request: Request) -> None:
        for part in waves.awaited(workspace.study(request)):
            scoring.cancel(part)

    @router.post("/studies/{study}/copy")
    def copy(request: Request) -> Response:
        """A new draft with the same files and codes, so that scoring again never risks either."""
        study, store = workspace.study(request), workspace.store(request)
        homes.check_place(store)
        copied = copy_study(study.whole or study, store, with_scores=False)
        name = f"{copied.read().name[:190]} (again)"
        copied.change(name=name, created=datetime.now(UTC), error=None)
        return reply({"id": copied.id})

    @router.get("/studies/{study}/export")
    def export(request: Request) -> Response:
        study = workspace.study(request)
        opened = workspace.opened(request) if study.read().state is State.SCORED else None
        with ExitStack() as stack:
            path = stack.enter_context(scratch_folder()) / "study.zip"
            archive.pack(study, opened, path)
            tidy = BackgroundTask(stack.pop_all().close)
        return FileResponse(path, media_type="application/octet-stream", background=tidy)

    @router.delete("/studies/{study}")
    def delete(request: Request) -> None:
        study = workspace.study(request)
        if study.whole and study.read().state is State.SCORED:
            with workspace.open(study.whole).coding() as coded:
                if (sample := coded.history.sample) and study.folder.name in sample.pools:
                    raise InputError(
                        "The sample has texts of this wave. Leave the wave out with a condition "
                        "under “Findings”, or first take back that draw in the history."
                    )
        workspace.delete(study)


def _summary(study: Study) -> list[dict[str, Any]]:
    try:
        records = [study.read(), *(own for _, own in study.waves())]
    except InputError as error:
        return [{"id": study.id, "name": f"Study {study.id}", "created": "", "problem": str(error)}]
    shown = records[0].model_dump(mode="json", include={"name", "created", "state"})
    if waves.awaited(study):
        shown["state"] = State.SCORING
    done = [own for own in records if own.state is State.SCORED]
    counts = [own.scored for own in done]
    shown["texts"] = sum(own.texts for own in done)
    shown["scored"] = None if None in counts else sum(filter(None, counts))
    return [] if records[0].is_stray else [shown | {"id": study.id}]
