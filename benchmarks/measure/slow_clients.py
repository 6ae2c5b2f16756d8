"""The part of serving.py in which clients stall, trickle or never read, at the real time limits."""

import asyncio
import json
import socket
import statistics
import time
from collections import Counter
from contextlib import suppress

import psutil

EACH = 5
GIVE_UP_SECONDS = 60
TEXT = "We must protect the forests, the rivers and the animals from pollution."
UPLOAD = "/app/files?name=slow.csv"


def head(path, size):
    fields = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {size}"
    return f"POST {path} HTTP/1.1\r\nX-Visitor: {'v' * 32}\r\n{fields}\r\n\r\n".encode()


BATCH = json.dumps({"texts": [TEXT] * 300}).encode()
# What each kind sends at first, and whether it then adds a byte every two seconds.
KINDS = {
    "Announces 50 MB and stalls": (head(UPLOAD, 50_000_000), False),
    "Announces 50 MB and sends a byte every 2 s": (head(UPLOAD, 50_000_000), True),
    "Stalls in its headers": (b"POST /v1/detect HTTP/1.1\r\nHost: local", False),
    "Never reads its reply": (head("/v1/detect/batch", len(BATCH)) + BATCH, False),
}


def connect(port, start):
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 8192)  # loopback's holds a whole reply
    client.connect(("127.0.0.1", port))
    client.sendall(start)
    return client


async def seconds_until_dropped(server, port, start, trickles):
    """Seen from the server's open sockets, since a client that never reads notices nothing."""
    started, clients = time.perf_counter(), [connect(port, start) for _ in range(EACH)]
    addresses, dropped = {client.getsockname() for client in clients}, None
    for second in range(GIVE_UP_SECONDS):
        await asyncio.sleep(1)
        if not addresses & {each.raddr for each in psutil.Process(server.pid).net_connections()}:
            dropped = time.perf_counter() - started
            break
        if trickles and second % 2:
            for client in clients:
                with suppress(ConnectionError):
                    client.send(b"a")
    for client in clients:
        client.close()
    return dropped


async def slow_line(port, rate=2000, seconds=40):
    body = (b"text\n" + b"Keep us safe.\n" * 10_000)[: rate * seconds]
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(head(UPLOAD, len(body)))
    for start in range(0, len(body), rate):
        await asyncio.sleep(1)
        writer.write(body[start : start + rate])
    status = int((await reader.readline()).split()[1])
    writer.close()
    return {"bytes_a_second": rate, "seconds": seconds, "status": status}


async def ordinary_requests(clients, seconds=30):
    answers, waits, end = Counter(), [], time.perf_counter() + seconds
    while (started := time.perf_counter()) < end:
        answers[await clients.ask(TEXT)] += 1
        waits.append(time.perf_counter() - started)
        await asyncio.sleep(0.1)
    return {"answers": answers, "median_milliseconds": 1e3 * statistics.median(waits)}


async def shutdown(server, clients, temporary):
    hanging = [connect(clients.port, start) for start, _ in KINDS.values()]
    await asyncio.sleep(2)
    in_flight = asyncio.create_task(clients.ask(f"{TEXT} " * 800))
    await asyncio.sleep(0.2)
    started = time.perf_counter()
    server.terminate()
    log = (await asyncio.to_thread(server.communicate, timeout=GIVE_UP_SECONDS))[1]
    seconds = time.perf_counter() - started
    for client in hanging:
        client.close()
    return {
        "seconds": seconds,
        "in_flight": await in_flight,
        "files_left": sum(path.is_file() for path in temporary.rglob("*")),
        "log_lines": len(log.splitlines()),
    }


async def run(server, clients, temporary):
    meanwhile, honest, *dropped = await asyncio.gather(
        ordinary_requests(clients),
        slow_line(clients.port),
        *(seconds_until_dropped(server, clients.port, *kind) for kind in KINDS.values()),
    )
    return {
        "each": EACH,
        "seconds_until_dropped": dict(zip(KINDS, dropped, strict=True)),
        "slow_line": honest,
        "meanwhile": meanwhile,
        "shutdown": await shutdown(server, clients, temporary),
    }
