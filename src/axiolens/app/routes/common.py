"""What the routes share: the workspace, and the way to word a failure."""

import json
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from fastapi import HTTPException, Request, Response
from fastapi.routing import APIRoute

from axiolens.app.homes import Homes
from axiolens.app.opened import Opened, Shelf
from axiolens.app.scorers import Scorers
from axiolens.app.scoring import Scoring
from axiolens.app.store import SCORED, Store, Study
from axiolens.app.wording import as_control
from axiolens.errors import AxiolensError, InputError
from axiolens.files import scratch_folder
from axiolens.models.folder import ModelFolder
from axiolens.scored.sidecar import read_sidecar
from axiolens.server.admission import Admission
from axiolens.server.engine import Engine


class Workspace:
    def __init__(
        self, homes: Homes, model: ModelFolder, engine: Engine, admission: Admission
    ) -> None:
        self.homes, self.admission = homes, admission
        self.scorers = Scorers(model, engine, homes.store("").folder if homes.lasting else None)
        self.scoring, self._shelf = Scoring(self.scorers), Shelf()

    def store(self, request: Request) -> Store:
        """No other site's page can send this header without leave, which is never given."""
        if not (visitor := request.headers.get("x-visitor")):
            raise HTTPException(403, "Only the app's own screens may use this address.")
        return self.homes.store(visitor)

    def study(self, request: Request) -> Study:
        return self.store(request).get(request.path_params["study"])

    def opened(self, request: Request) -> Opened:
        return self.open(self.study(request))

    def open(self, study: Study) -> Opened:
        return self._shelf.open(study)

    def close(self, study: Study) -> None:
        """Forget its scores, which are being made again."""
        self._shelf.close(study)

    def has_model(self, study: Study) -> bool:
        """Whether the very model that scored the study is here. An upgrade may replace it."""
        name, sidecar = study.read().setup.model, read_sidecar(study.folder / SCORED)
        known = self.scorers.has(name)
        return bool(sidecar and known and self.scorers.folder(name).hash == sidecar.model.hash)

    def check_model(self, study: Study) -> None:
        if not self.has_model(study):
            raise InputError(
                "The model that scored this study is no longer installed, and the scores of two "
                "models cannot be compared. Choose “Score again”, which keeps the codes."
            )

    def delete(self, study: Study) -> None:
        for part in (study, *study.further.studies()):
            self.scoring.cancel(part)
        study.delete()
        self._shelf.close(study.whole or study)

    def resume(self) -> None:
        """Go on with what the last process left unfinished."""
        if self.homes.lasting:
            store = self.homes.store("")
            store.recover()
            for study in store.studies():
                with suppress(AxiolensError, HTTPException):
                    self.scoring.go_on(study)

    def sweep(self) -> None:
        for study in self.homes.expired():
            self.delete(study)


class WordedRoute(APIRoute):
    """Words errors for the screen, and keeps replies out of the browser's cache."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def worded(request: Request) -> Response:
            try:
                response = await handle(request)
            except AxiolensError as error:
                response = reply(
                    {"detail": error.worded(as_control), "setting": error.setting}, 422
                )
            except OSError:
                detail = "The study could not be read or saved. Is the disk full? Nothing is lost."
                response = reply({"detail": detail}, 507)
            response.headers["Cache-Control"] = "no-store"
            response.headers["X-Content-Type-Options"] = "nosniff"
            return response

        return worded


def reply(content: object = None, status: int = 200) -> Response:
    """As ASCII, since a text may hold half a surrogate pair, which UTF-8 cannot."""
    return Response(json.dumps(content), status, media_type="application/json")


def attachment(content: bytes) -> Response:
    """The screen names the file."""
    return Response(content, media_type="application/octet-stream")


@asynccontextmanager
async def arriving(request: Request, name: str = "arriving") -> AsyncIterator[Path]:
    """A request's body, as a temporary file."""
    with scratch_folder() as scratch:
        with (scratch / name).open("wb") as file:
            async for chunk in request.stream():
                file.write(chunk)
        yield scratch / name
