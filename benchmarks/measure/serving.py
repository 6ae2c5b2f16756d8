"""The server under load, on loopback. The clients share the machine's cores with it.

python -m benchmarks.measure.serving [SECONDS OF OVERLOAD] [TEXTS]
"""

import asyncio
import itertools
import json
import re
import statistics
import subprocess
import sys
import time
from collections import Counter

import psutil
import uvloop

from axiolens import Argument, Detector
from axiolens.detection.loading import load_scorer
from axiolens.models.folder import ModelFolder
from benchmarks.shared import AXIOLENS, corpus, record, timed

GERMAN = "Wir müssen die Flüsse und Wälder für unsere Kinder schützen."


class Clients:
    """Bare connections, kept open: an HTTP library would cost as much as the server does."""

    def __init__(self, port):
        self.port, self.idle = port, []

    async def ask(self, text=None):
        while self.idle and self.idle[-1][0] < time.monotonic() - 2:  # the server may close it
            self.idle.pop()[2].close()
        if self.idle:
            _, reader, writer = self.idle.pop()
        else:
            reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        body = "" if text is None else json.dumps({"text": text})
        route = "POST /v1/detect" if body else "GET /health"
        head = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
        writer.write(f"{route} HTTP/1.1\r\n{head}\r\n\r\n{body}".encode())
        reply = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(re.search(rb"content-length: (\d+)", reply)[1]))
        self.idle.append((time.monotonic(), reader, writer))
        return int(reply.split()[1])


async def latency(clients, texts):
    scorer, served, bare = load_scorer(ModelFolder.open("default")), [], []
    for text in texts:
        bare.append(timed(lambda text=text: scorer.logits([Argument(text)])))
        started = time.perf_counter()
        assert await clients.ask(text) == 200
        served.append(time.perf_counter() - started)
    return {"server": 1e3 * statistics.median(served), "model": 1e3 * statistics.median(bare)}


async def throughput(clients, texts):
    waiting, started = iter(texts), time.perf_counter()

    async def client():
        for text in waiting:
            assert await clients.ask(text) == 200

    await asyncio.gather(*(client() for _ in range(32)))
    return len(texts) / (time.perf_counter() - started)


async def overload(clients, texts, rate, seconds, server):
    """Requests go out by the clock, whether or not earlier ones have been answered."""
    answers, pending, megabytes, sent = Counter(), set(), {}, 0

    def note(task):
        pending.discard(task)
        answers["failed" if task.exception() else task.result()] += 1

    started, supply = time.perf_counter(), itertools.cycle(texts)
    while (now := time.perf_counter() - started) < seconds:
        while sent < now * rate:
            pending.add(
                task := asyncio.create_task(asyncio.wait_for(clients.ask(next(supply)), 30))
            )
            task.add_done_callback(note)
            sent += 1
        if (tenth := int(10 * now / seconds)) not in megabytes:
            megabytes[tenth] = server.memory_info().rss / 1e6
        await asyncio.sleep(0.01)
    await asyncio.gather(*pending, return_exceptions=True)
    healthy = [await clients.ask(), await clients.ask(texts[0])] == [200, 200]
    sizes = list(megabytes.values())
    return {
        "seconds": seconds,
        "sent": sent,
        "answers": answers,
        "megabytes": sizes,
        "healthy": healthy,
    }


async def under_load(server, clients, seconds=60, count=6000):
    texts, detector = corpus(count), Detector()
    detector.detect(GERMAN)  # both sides load what tells languages apart before they are timed
    await clients.ask(GERMAN)
    figures = {"median_milliseconds": await latency(clients, texts[: count // 15])}
    figures["offline"] = len(texts) / timed(lambda: list(detector.detect_many(texts)))
    rounds = [texts[start : start + 32] for start in range(0, len(texts), 32)]
    taken = timed(lambda: [list(detector.detect_many(part)) for part in rounds])
    figures["offline_32_at_a_time"] = len(texts) / taken
    figures["server"] = rate = await throughput(clients, texts)
    process = psutil.Process(server.pid)
    return figures | {"overload": await overload(clients, texts, 5 * rate, seconds, process)}


if __name__ == "__main__":
    command = [*AXIOLENS, "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            clients = Clients(int(re.search(r":(\d+)", server.stderr.readline())[1]))
            found = uvloop.run(under_load(server, clients, *map(int, sys.argv[1:])))
        finally:
            server.terminate()
    record("serving", found)
    print(json.dumps(found, indent=1))
