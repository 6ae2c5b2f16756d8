import pytest
from servers import started


@pytest.fixture(scope="session")
def serving(tmp_path_factory):
    """Start `serve`, with a temporary folder of its own."""

    def start(*options, **more):
        return started(["serve", "--port", 0, *options], tmp_path_factory.mktemp("temp"), **more)

    return start


@pytest.fixture(scope="module")
def url(serving):
    with serving() as server:
        yield server.url
