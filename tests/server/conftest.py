import os
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest


@pytest.fixture(scope="session")
def serving(tmp_path_factory):
    """Start the real command on a free port of loopback, with a temporary folder of its own.

    Keywords replace values in `limits`, and `first` is code to run before the command.
    """

    @contextmanager
    def start(*options, first="", **limits):
        code = f"{first}\nfrom axiolens.server import limits\nvars(limits).update({limits})\n"
        code += "from axiolens.cli import main\nmain()"
        command = [sys.executable, "-c", code, "serve", "--port", "0", *map(str, options)]
        temporary = tmp_path_factory.mktemp("temporary")
        with subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=os.environ | {"TMPDIR": str(temporary)},
        ) as server:
            try:
                server.url = re.search(r"http://\S+", server.stdout.readline())[0]
                server.temporary = temporary
                yield server
            finally:
                server.terminate()

    return start


@pytest.fixture(scope="module")
def url(serving):
    with serving() as server:
        yield server.url
