"""A study's findings, their downloads, and the texts behind them."""

from typing import Literal

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel, Field

from axiolens.app import browsing, charts, downloads, findings
from axiolens.app.changes import SetCode
from axiolens.app.missing_codes import source_for
from axiolens.app.record import Asked
from axiolens.app.routes.common import Workspace, attachment, reply
from axiolens.study import aggregate
from axiolens.study.figures import figures
from axiolens.study.findings import Profile
from axiolens.study.options import NO_CLUSTER


class Asking(BaseModel):
    asked: Asked
    width: int = Field(720, ge=280, le=1600)


class OnScreen(Asking):
    stamp: str
    value: str | None = None
    """The one that a chart is to show alone."""


def add_routes(router: APIRouter, workspace: Workspace) -> None:
    def shown(request: Request, screen: OnScreen) -> Profile:
        found = findings.find(workspace.opened(request), screen.asked)
        if found.stamp != screen.stamp:
            raise HTTPException(409, "The study has changed in another tab. Reload the page.")
        return found.profile

    @router.get("/studies/{study}/table")
    def table(request: Request) -> Response:
        opened = workspace.opened(request)
        with opened.coding() as coded:
            enough = sum(not code.chosen for code in coded.history.all(SetCode)) > 1
            level = coded.scheme.level.name if enough else None
        return reply(opened.describe() | {"coded_level": level})

    @router.post("/studies/{study}/findings")
    def ask(request: Request, asking: Asking) -> Response:
        opened = workspace.opened(request)
        answer = findings.on_screen(opened, asking.asked, asking.width)
        if opened.study.read().asked != asking.asked:
            opened.study.change(asked=asking.asked)
        return reply(answer)

    @router.post("/studies/{study}/texts")
    def texts(request: Request, search: browsing.Search) -> Response:
        return reply(browsing.page_of_texts(workspace.opened(request), search))

    @router.post("/studies/{study}/report.html")
    def report(request: Request, screen: OnScreen) -> Response:
        return attachment(downloads.report_file(shown(request, screen)))

    @router.post("/studies/{study}/figures.{kind}")
    def tidy_figures(request: Request, screen: OnScreen, kind: downloads.TableKind) -> Response:
        return attachment(downloads.table_file(figures(shown(request, screen)), kind))

    @router.post("/studies/{study}/scored.{kind}")
    def scored(request: Request, screen: OnScreen, kind: downloads.TableKind) -> Response:
        return attachment(downloads.scored_file(workspace.opened(request), screen.asked, kind))

    @router.post("/studies/{study}/aggregate.{kind}")
    def means(request: Request, screen: OnScreen, kind: downloads.TableKind) -> Response:
        cluster = screen.asked.cluster
        by = [cluster] if cluster and cluster != NO_CLUSTER else []
        table = aggregate(source_for(workspace.opened(request), kind), by, [])
        return attachment(downloads.table_file(table, kind))

    @router.post("/studies/{study}/chart-{name}.{kind}")
    def chart(
        request: Request, screen: OnScreen, name: str, kind: Literal["svg", "pdf"]
    ) -> Response:
        profile = shown(request, screen)
        return attachment(
            downloads.chart_file(profile, charts.named(profile, name, screen.value), kind)
        )

    @router.post("/studies/{study}/charts/{name}")
    def one_chart(request: Request, screen: OnScreen, name: str) -> Response:
        profile = shown(request, screen)
        return reply(
            charts.linked(profile, charts.named(profile, name, screen.value), screen.width)
        )
