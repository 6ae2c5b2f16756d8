"""Prometheus metrics. They hold counts and times, never a text or a path that a client chose."""

import time
from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from axiolens.server.admission import Admission
from axiolens.server.engine import Engine


class Metrics(Collector):
    def __init__(self, engine: Engine, admission: Admission) -> None:
        self._engine, self._admission = engine, admission
        self.registry = registry = CollectorRegistry()
        self.requests = Counter(
            "axiolens_requests", "Requests answered.", ["route", "status"], registry=registry
        )
        self.seconds = Histogram(
            "axiolens_request_seconds", "Time to answer.", ["route"], registry=registry
        )
        ProcessCollector(registry=registry)
        registry.register(self)

    def collect(self) -> Iterator[Metric]:
        yield CounterMetricFamily("axiolens_passages", "Passages scored.", self._engine.passages)
        yield CounterMetricFamily("axiolens_batches", "Calls of the model.", self._engine.calls)
        queued = GaugeMetricFamily("axiolens_queued_passages", "Work waiting.", labels=["queue"])
        for size, passages in self._admission.waiting.items():
            queued.add_metric([size], passages)
        yield queued


class Measured:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), 500

        async def noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            return await self._app(scope, receive, noting)
        finally:
            route = getattr(scope.get("route"), "path", "other")
            self._metrics.requests.labels(route, status).inc()
            self._metrics.seconds.labels(route).observe(time.perf_counter() - started)
