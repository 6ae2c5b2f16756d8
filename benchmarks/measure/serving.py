"""The server under load, on loopback. The clients share the machine's cores with it.

python -m benchmarks.measure.serving [SECONDS OF OVERLOAD] [TEXTS IN A ROUND] [MODEL]

The server and `Detector` take turns on the same texts, and each is given its best round.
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
ROUNDS = 2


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


async def latency(clients, texts, model):
    scorer, served, bare = load_scorer(ModelFolder.open(model)), [], []
    for text in texts:
        bare.append(timed(lambda text=text: scorer.logits([Argument(text)])))
        started = time.perf_counter()
        assert await clients.ask(text) == 200
        served.append(time.perf_counter() - started)
    return {"server": 1e3 * statistics.median(served), "model": 1e3 * statistics.median(bare)}


async def throughput(clients, texts):
    """Texts a second, and the cores that the clients themselves kept busy."""
    waiting, started, used = iter(texts), time.perf_counter(), time.process_time()

    async def client():
        for text in waiting:
            assert await clients.ask(text) == 200

    await asyncio.gather(*(client() for _ in range(32)))
    seconds = time.perf_counter() - started
    return len(texts) / seconds, (time.process_time() - used) / seconds


async def overload(clients, texts, rate, seconds, server):
    """Requests go out by the clock, whether or not earlier ones have been answered."""
    answers, pending, megabytes, sent = Counter(), set(), {}, 0

    async def ask(text):
        try:
            async with asyncio.timeout(30):
                answers[await clients.ask(text)] += 1
        except (OSError, EOFError):
            answers["failed"] += 1

    started, supply = time.perf_counter(), itertools.cycle(texts)
    while (now := time.perf_counter() - started) < seconds:
        while sent < now * rate:
            pending.add(task := asyncio.create_task(ask(next(supply))))
            task.add_done_callback(pending.discard)
            sent += 1
        if (tenth := int(10 * now / seconds)) not in megabytes:
            megabytes[tenth] = server.memory_info().rss / 1e6
        await asyncio.sleep(0.01)
    await asyncio.gather(*pending)
    healthy = [await clients.ask(), await clients.ask(texts[0])] == [200, 200]
    sizes = list(megabytes.values())
    return {
        "seconds": seconds,
        "sent": sent,
        "answers": answers,
        "megabytes": sizes,
        "healthy": healthy,
    }


async def under_load(server, clients, seconds, count, model):
    texts, detector = corpus(ROUNDS * count + count // 15), Detector(model)
    detector.detect(GERMAN)  # both sides load what tells languages apart before they are timed
    await clients.ask(GERMAN)
    waits, offline, served = await latency(clients, texts[ROUNDS * count :], model), [], []
    for start in range(0, ROUNDS * count, count):
        part = texts[start : start + count]
        offline.append(count / timed(lambda part=part: list(detector.detect_many(part))))
        served.append(await throughput(clients, part))
    rate, cores = max(served)
    return {
        "median_milliseconds": waits,
        "offline": max(offline),
        "server": rate,
        "clients_cores": cores,
        "overload": await overload(clients, texts, 5 * rate, seconds, psutil.Process(server.pid)),
    }


def measure(seconds=60, count=6000, model="default"):
    command = [*AXIOLENS, "serve", "--port", "0", "--model", model]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            clients = Clients(int(re.search(r":(\d+)", server.stderr.readline())[1]))
            return uvloop.run(under_load(server, clients, int(seconds), int(count), model))
        finally:
            server.terminate()


if __name__ == "__main__":
    record("serving", found := measure(*sys.argv[1:]))
    print(json.dumps(found, indent=1))
