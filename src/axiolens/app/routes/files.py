"""Bringing files into a study, and seeing how they will be read."""

import asyncio
from contextlib import suppress
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response

from axiolens.app import arrivals, importing, waves
from axiolens.app.preview import preview
from axiolens.app.record import Setup, State
from axiolens.app.routes.common import Workspace, arriving, reply
from axiolens.app.store import Store, Study


def add_routes(router: APIRouter, workspace: Workspace) -> None:
    homes, scorers = workspace.homes, workspace.scorers

    def refit(study: Study) -> None:
        """The user's settings stay, whichever files come and go."""
        with study.as_draft() as record:
            setup = importing.fitted(study, record.setup, guess=True)
            study.change(setup=setup, read_as={}, error=None)

    def arrival_named(store: Store, key: str) -> Study:
        if (arrival := store.get(key)).read().state is not State.ARRIVING:
            raise HTTPException(409, "That upload has ended. Add the files again.")
        return arrival

    @router.post("/files")
    async def add(
        request: Request,
        name: str,
        study: str = "",
        arrival: str = "",
        offset: int = 0,
        last: bool = True,
    ) -> Response:
        """A file or a piece of one. Nothing shows until the last is here, and a failure ends all.

        They go to a new study, to the draft `study`, or to a new wave of the scored `study`.
        """

        def take(piece: Path) -> Study:
            store = workspace.store(request)
            into = store.get(study) if study else None
            if into and into.read().state is State.SCORED:
                workspace.check_model(into)
            own = (
                arrival_named(store, arrival)
                if arrival
                else arrivals.begin(homes, store, scorers.usual)
            )
            ended = True
            try:
                arrivals.add_piece(homes, own, name, offset, piece)
                if not (ended := last):
                    return own
                found = arrivals.finish(homes, store, own, into)
            finally:
                if ended:
                    own.delete()
            with suppress(HTTPException):  # an export may be scored already
                if found.read().error is None:
                    refit(found)
            return found

        workspace.store(request)
        async with arriving(request) as file:
            return reply({"id": (await asyncio.to_thread(take, file)).id})

    @router.delete("/studies/{study}/files")
    def remove(request: Request, name: str) -> None:
        study = workspace.study(request)
        with study.as_draft():
            if file := study.files().get(name):
                file.unlink()
                refit(study)

    @router.post("/studies/{study}/preview")
    def show(request: Request, setup: Setup) -> Response:
        study, earlier = workspace.study(request), None
        if study.whole:
            workspace.check_model(study.whole)
            earlier = waves.earlier_columns(workspace.open(study.whole))
        setup = importing.fitted(study, waves.with_shared(study, setup), guess=False)
        if setup.model not in scorers.names and not study.whole:  # it has come from elsewhere
            setup.model = scorers.usual
        with study.as_draft():
            study.change(setup=setup, read_as={})
        return reply(preview(study, setup, scorers, earlier))
