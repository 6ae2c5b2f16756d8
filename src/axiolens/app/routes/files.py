"""Bringing files into a study, and seeing how they will be read."""

import asyncio
from functools import partial
from pathlib import Path, PurePosixPath

from fastapi import APIRouter, Request, Response

from axiolens.app import archive, importing
from axiolens.app.record import Record, Setup
from axiolens.app.routes.common import Workspace, arriving, reply
from axiolens.app.store import Store, Study, file_name


def add_routes(router: APIRouter, workspace: Workspace) -> None:
    homes, scorers = workspace.homes, workspace.scorers

    def start_afresh(study: Study) -> None:
        study.change(setup=importing.first_setup(study, scorers.usual), error=None)

    def new_study(store: Store, name: str, file: Path) -> Study:
        if name.lower().endswith(".zip"):
            return archive.unpack(file, store, partial(homes.check_room, None))
        homes.check_room(None, file.stat().st_size)
        folder, *inside = PurePosixPath(name).parts or ["Study"]
        title = file_name(folder if inside else PurePosixPath(folder).stem).strip() or "Study"
        study = store.create(Record(name=title, setup=Setup(model=scorers.usual)))
        try:
            study.add_file(name, file)
        except BaseException:
            study.delete()
            raise
        return study

    def one_more(study: Study, name: str, file: Path, last: bool) -> Study:
        homes.check_room(study, file.stat().st_size)
        study.add_file(name, file)
        if last:
            start_afresh(study)
        return study

    @router.post("/files")
    async def add(request: Request, name: str, study: str = "", last: bool = True) -> Response:
        """Nothing is made or changed until the whole file is here."""
        workspace.store(request)
        async with arriving(request) as file:
            store = workspace.store(request)
            if study:
                found = await asyncio.to_thread(one_more, store.get(study), name, file, last)
            else:
                found = await asyncio.to_thread(new_study, store, name, file)
        return reply({"id": found.id})

    @router.delete("/studies/{study}/files")
    def remove(request: Request, name: str) -> None:
        study = workspace.study(request)
        with study.as_draft():
            if file := study.files().get(name):
                file.unlink()
                start_afresh(study)

    @router.post("/studies/{study}/preview")
    def preview(request: Request, setup: Setup) -> Response:
        study = workspace.study(request)
        if setup.model not in scorers.names:  # the study has come from elsewhere
            setup.model = scorers.usual
        with study.as_draft():
            study.change(setup=setup)
        shown = importing.preview(study, setup, scorers.folder(setup.model))
        return reply(shown | {"model": setup.model})
