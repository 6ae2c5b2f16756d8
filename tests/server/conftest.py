import re
import subprocess
from contextlib import contextmanager

import pytest
from support import AXIOLENS


@pytest.fixture(scope="session")
def serving():
    """Start the real command on a free port of loopback."""

    @contextmanager
    def start(*options):
        command = [*AXIOLENS, "serve", "--port", "0", *map(str, options)]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as server:
            try:
                server.url = re.search(r"http://\S+", server.stdout.readline())[0]
                yield server
            finally:
                server.terminate()

    return start


@pytest.fixture(scope="module")
def url(serving):
    with serving() as server:
        yield server.url
