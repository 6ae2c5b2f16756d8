import httpx
import pytest
from servers import started
from support import GERMAN


@pytest.fixture(scope="session")
def serving(tmp_path_factory):
    """Start `serve`, with a temporary folder of its own."""

    def start(*options, **more):
        return started(["serve", "--port", 0, *options], tmp_path_factory.mktemp("temp"), **more)

    return start


@pytest.fixture(scope="module")
def url(serving):
    with serving() as server:
        # A busy machine needs more than httpx's 5 seconds to load what tells languages apart.
        httpx.post(f"{server.url}/v1/detect", json={"text": GERMAN}, timeout=60)
        yield server.url
