"""The real commands that listen, each on a free port of loopback."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager


@contextmanager
def started(words, temporary, first="", **limits):
    """Keywords replace values in `limits`, and `first` is code to run before the command."""
    code = f"{first}\nfrom axiolens.server import limits\nvars(limits).update({limits})\n"
    code += "from axiolens.cli import main\nmain()"
    with subprocess.Popen(
        [sys.executable, "-c", code, *map(str, words)],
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


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found
