"""Clients that stall, trickle or leave, and a server that is stopped among them."""

import json
import select
import signal
import socket
import struct
import time
from contextlib import ExitStack

import httpx
import pytest
from servers import until
from support import NATURE, numbered_texts

UPLOAD, DETECT, BATCH = "/app/files?name=a.csv", "/v1/detect", "/v1/detect/batch"
VISITOR = "v" * 32
LARGE_REPLY = json.dumps({"texts": ["Keep us safe."] * 400}).encode()  # answered with 0.3 MB
WITHOUT_UVLOOP = "import sys; sys.modules['uvloop'] = None"  # as on Windows
SLOW_MODEL = """
import time
from axiolens.server.engine import Engine
Engine._call = lambda *given, usual=Engine._call: (time.sleep(0.2), usual(*given))
"""


def head(path, size, method="POST"):
    length = "Transfer-Encoding: chunked" if size is None else f"Content-Length: {size}"
    fields = f"Host: localhost\r\nContent-Type: application/json\r\n{length}"
    return f"{method} {path} HTTP/1.1\r\nX-Visitor: {VISITOR}\r\n{fields}\r\n\r\n".encode()


def whole(path, body):
    return head(path, len(body)) + body


@pytest.fixture
def connect():
    with ExitStack() as stack:

        def send(server, data):
            client = stack.enter_context(socket.socket())
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 8192)
            client.settimeout(20)
            client.connect(("127.0.0.1", httpx.URL(server.url).port))
            client.sendall(data)
            return client

        yield send


def read_all(client):
    """What arrives until the server ends the connection."""
    received = b""
    try:
        while piece := client.recv(65536):
            received += piece
    except ConnectionResetError:
        pass
    return received


def answered(client, seconds=0):
    return bool(select.select([client], [], [], seconds)[0])


def stored(server):
    return [*server.temporary.rglob("arriving"), *server.temporary.rglob("a.csv")]


def detect(server, padding=0):
    body = json.dumps({"text": NATURE}) + " " * padding
    headers = {"content-type": "application/json"}
    return httpx.post(server.url + DETECT, content=body, headers=headers, timeout=20).status_code


def metrics(server):
    return httpx.get(f"{server.url}/metrics", timeout=20).text


def stop(server, number=signal.SIGTERM):
    """Stop the server, which must leave no file, and return its log."""
    server.send_signal(number)
    log = server.communicate(timeout=15)[0]
    assert server.returncode == -number
    assert list(server.temporary.iterdir()) == []
    return log


@pytest.fixture(scope="module", params=["", WITHOUT_UVLOOP], ids=["uvloop", "asyncio"])
def impatient(serving, request):
    with serving(first=request.param, STALL_SECONDS=1) as server:
        assert detect(server) == 200
        yield server
        assert stop(server) == ""


def test_whoever_stalls_or_trickles_is_dropped(impatient, connect):
    bodies = [head(UPLOAD, 50_000_000), head(DETECT, 1000), head(DETECT, None) + b"fff\r\n"]
    heads = [b"POST /v1/detect HTTP/1.1\r\nHost: local", b"GET /health HTTP/1.1\r\nX: "]
    after_a_reply = [head("/health", 0, "GET") + heads[1], head(DETECT, 5_000_000)]
    silent = [connect(impatient, start) for start in [*bodies, *heads, b""]]
    trickling = {connect(impatient, start): b"" for start in [*bodies, *heads, *after_a_reply]}
    left, deadline = set(trickling), time.monotonic() + 15
    while left:
        assert time.monotonic() < deadline
        time.sleep(0.1)
        for client in list(left):
            try:
                if not answered(client):
                    client.send(b"a")
                elif piece := client.recv(65536):
                    trickling[client] += piece
                else:
                    left.remove(client)
            except ConnectionError:
                left.remove(client)
    replies = list(map(read_all, silent))
    assert [reply[9:12] for reply in replies] == [b"408"] * 3 + [b""] * 3
    assert b"less than 16 kB in 1 seconds" in replies[0]
    statuses = [reply[9:12] for reply in trickling.values()]
    assert statuses == [b"408"] * 3 + [b""] * 2 + [b"200", b"413"]
    assert not stored(impatient)


def test_a_slow_line_is_served_both_ways_and_a_client_that_never_reads_is_not(impatient, connect):
    deaf = connect(impatient, whole(BATCH, LARGE_REPLY))
    body = LARGE_REPLY + b" " * 200_000
    slow = connect(impatient, head(BATCH, len(body)))
    for start in range(0, len(body), 10_000):  # for twice the time that a stall may last
        slow.sendall(body[start : start + 10_000])
        time.sleep(0.1)
    reply = httpx.Response(200, content=slowly_read(slow).partition(b"\r\n\r\n")[2])
    assert len(reply.json()["results"]) == 400
    cut = read_all(deaf)
    assert cut.startswith(b"HTTP/1.1 200") and len(cut) < len(reply.content) / 2


def slowly_read(client):
    received = b""
    while piece := client.recv(8000):
        received += piece
        time.sleep(len(piece) / 200_000)
    return received


def test_endless_headers_are_refused(impatient, connect):
    client = connect(impatient, b"GET /health HTTP/1.1\r\nX: " + b"a" * 64_000)
    assert read_all(client).endswith(b"The headers are too long.")


def test_a_client_that_leaves_is_not_logged(serving, connect):
    with serving() as server:
        unfinished = [head(UPLOAD, 1000) + b"text\n", head(DETECT, 1000), b"GET / HT"]
        unread = [whole(BATCH, LARGE_REPLY), whole(BATCH, LARGE_REPLY) * 3]
        for linger in (0, 1):  # an orderly end, and a reset
            clients = [connect(server, start) for start in unfinished + unread]
            assert all(answered(client, 20) for client in clients[3:]) and stored(server)
            for client in clients:
                client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", linger, 0))
                client.close()
            until(lambda: not stored(server))
        assert 'route="/app/files",status="499"} 2.0' in metrics(server)
        assert stop(server) == ""


def test_hanging_bodies_shut_nobody_out_and_do_not_hold_off_sigterm(serving, connect):
    with serving(BUFFERED_BYTES=1_000_000, SHUTDOWN_STALL_SECONDS=1) as server:
        for _ in range(5):
            connect(server, head(UPLOAD, 50_000_000) + b"a" * 200_000)
            connect(server, head(DETECT, 4_000_000))
        until(lambda: sum(path.stat().st_size for path in stored(server)) > 950_000)
        assert detect(server, padding=900_000) == 200

        connect(server, b"GET / HT")
        assert answered(connect(server, whole(BATCH, LARGE_REPLY)), 20)  # and never read
        request = whole(DETECT, json.dumps({"text": NATURE}).encode())
        ordinary = connect(server, request[:-1])
        metrics(server)
        server.terminate()
        time.sleep(0.3)
        ordinary.sendall(request[-1:])
        assert read_all(ordinary).startswith(b"HTTP/1.1 200")
        assert stop(server) == ""


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_work_that_outlasts_the_shutdown_is_given_up_and_leaves_no_text(serving, connect, number):
    with serving(first=SLOW_MODEL, SHUTDOWN_SECONDS=0.5) as server:
        table = "\n".join(["text", *(f'"{text}"' for text in numbered_texts(5000))])
        with httpx.Client(base_url=server.url, headers={"x-visitor": VISITOR}, timeout=20) as app:
            key = app.post(UPLOAD, content=table).json()["id"]
            app.post(f"/app/studies/{key}/score", json={}).raise_for_status()
        long = connect(server, whole(DETECT, json.dumps({"text": f"{NATURE} " * 9000}).encode()))
        until(lambda: 'queue="large"} 0.0' not in metrics(server))
        assert stored(server)
        assert "Traceback" not in stop(server, number)
        if number != signal.SIGHUP:  # a closed terminal ends the server at once
            reply = read_all(long)
            assert reply.startswith(b"HTTP/1.1 503") and b"shutting down" in reply


@pytest.mark.parametrize("cut", [0, 110, -5])
def test_an_offer_of_http2_is_declined_and_its_body_read(impatient, connect, cut):
    offer = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AA\r\nHost"
    body = json.dumps({"text": NATURE}).encode()
    chunked = head(DETECT, None) + b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body)
    requests = (whole(DETECT, body) + chunked).replace(b"Host", offer)
    client = connect(impatient, requests[:cut])
    time.sleep(0.1)
    client.sendall(requests[cut:])
    assert read_all(client).count(b"HTTP/1.1 200") == 2
