"""Calling a library that a damaged file can crash, in a Python of its own.

Unlike `multiprocessing`, this never imports the user's script again.
"""

import multiprocessing
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import TypeVar

from axiolens.errors import AxiolensError, InputError

Result = TypeVar("Result")


def call_apart(function: Callable[[], Result], name: str) -> Result:
    """The result of a function that can be pickled. `name` is that of the file that it reads."""
    if multiprocessing.current_process().daemon:  # `isolation` is watching this one already
        return function()
    ended = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=pickle.dumps(function),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        check=False,
    )
    answer = crashed(name) if ended.returncode else pickle.loads(ended.stdout)
    if isinstance(answer, Exception):
        raise answer
    return answer  # type: ignore[no-any-return]


def crashed(name: str) -> InputError:
    return InputError(f"Reading {name} failed, so it may be damaged. Save it again, or as CSV.")


if __name__ == "__main__":
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints is no part of the answer
    with pipe:
        try:
            pickle.dump(pickle.load(sys.stdin.buffer)(), pipe)
        except (AxiolensError, OSError) as error:
            pickle.dump(error, pipe)
