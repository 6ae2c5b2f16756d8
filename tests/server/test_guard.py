from fastapi import Response
from fastapi.testclient import TestClient

from axiolens import Argument
from axiolens.server.admission import Admission
from axiolens.server.guard import Access, Guard


def test_a_flood_is_refused_at_the_door_and_health_is_still_answered():
    admission = Admission(1)
    client = TestClient(Guard(Response("in"), Access(any_host=True), admission))
    with admission.place([Argument("waiting")], None):
        refused = client.post("/v1/detect")
        assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
        assert client.get("/health").text == "in"
    assert client.post("/v1/detect").text == "in"
