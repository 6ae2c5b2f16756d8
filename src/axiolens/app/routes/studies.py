"""Listing, scoring, renaming, copying, exporting and deleting studies."""

import shutil
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel

from axiolens.app import archive
from axiolens.app.record import Name, Record, Setup, State
from axiolens.app.routes.common import Workspace, attachment, reply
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
                listed.append(_summary(study))
        return reply(sorted(listed, key=lambda entry: entry["created"], reverse=True))

    @router.get("/studies/{study}")
    def one(request: Request) -> Response:
        study = workspace.study(request)
        record = study.read()
        shown = record.model_dump(mode="json") | {"id": study.id}
        if record.state is State.SCORING:
            return reply(shown | {"progress": vars(scoring.progress(study))})
        return reply(shown | {"files": {n: p.stat().st_size for n, p in study.files().items()}})

    @router.post("/studies/{study}/name")
    def rename(request: Request, renaming: Renaming) -> None:
        workspace.study(request).change(name=renaming.name)

    @router.post("/studies/{study}/score")
    def score(request: Request, setup: Setup) -> None:
        study = workspace.study(request)
        workspace.scorers.folder(setup.model)
        with study.as_draft():
            study.change(setup=setup)
            scoring.start(study)

    @router.post("/studies/{study}/cancel")
    def cancel(request: Request) -> None:
        scoring.cancel(workspace.study(request))

    @router.post("/studies/{study}/copy")
    def copy(request: Request) -> Response:
        """A new draft with the same files, so that scoring again never touches coded work."""
        study = workspace.study(request)
        homes.check_room(None, 0)
        record = study.read()
        draft = Record(name=f"{record.name[:190]} (again)", setup=record.setup)
        copied = workspace.store(request).create(draft)
        try:
            shutil.copytree(study.folder / FILES, copied.folder / FILES)
        except OSError:
            copied.delete()
            raise
        return reply({"id": copied.id})

    @router.get("/studies/{study}/export")
    def export(request: Request) -> Response:
        study = workspace.study(request)
        opened = workspace.opened(request) if study.read().state is State.SCORED else None
        with scratch_folder() as scratch:
            archive.pack(study, opened, scratch / "study.zip")
            return attachment((scratch / "study.zip").read_bytes())

    @router.delete("/studies/{study}")
    def delete(request: Request) -> None:
        workspace.delete(workspace.study(request))


def _summary(study: Study) -> dict[str, Any]:
    try:
        record = study.read()
    except InputError as error:
        return {"id": study.id, "name": f"Study {study.id}", "created": "", "problem": str(error)}
    shown = record.model_dump(mode="json", include={"name", "created", "state", "texts"})
    return shown | {"id": study.id}
