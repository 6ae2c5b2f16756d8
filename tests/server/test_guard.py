import asyncio

import pytest
from fastapi import HTTPException, Response
from fastapi.testclient import TestClient

from axiolens import Argument
from axiolens.server import limits
from axiolens.server.admission import Admission
from axiolens.server.guard import Access, Guard
from axiolens.server.pace import Body, Room


def test_a_flood_is_refused_at_the_door_and_health_is_still_answered():
    admission = Admission(1)
    client = TestClient(Guard(Response("in"), Access(any_host=True), admission))
    with admission.place([Argument("waiting")], None):
        refused = client.post("/v1/detect")
        assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
        assert client.get("/health").text == "in"
    assert client.post("/v1/detect").text == "in"


def test_bodies_that_fill_the_memory_shut_out_large_ones_only():
    room = Room()

    async def arrive(size):
        async def receive():
            return {"type": "http.request", "body": bytes(size)}

        body = Body(receive, room)
        try:
            return len((await body())["body"])
        finally:
            body.release()

    assert asyncio.run(arrive(100_000)) == 100_000
    room.taken += limits.BUFFERED_BYTES
    assert asyncio.run(arrive(1000)) == 1000
    with pytest.raises(HTTPException, match="503"):
        asyncio.run(arrive(100_000))
    assert room.taken == limits.BUFFERED_BYTES
