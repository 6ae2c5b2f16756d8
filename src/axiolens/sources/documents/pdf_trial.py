"""A trial of a PDF in a process of its own, which ends itself if PDFium runs away.

PDFium cannot be stopped, and no count of a file's bytes foretells its work: streams may be
encrypted or packed in many ways, and drawings may call each other. This file runs as a script,
and imports nothing of axiolens so that it starts quickly.
"""

import os
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pypdfium2 as pdfium

MAX_PAGES = 5_000
MEGABYTES, SECONDS, BYTES_PER_SECOND = 500, 10, 100_000
"""For any file. A larger one gets twice its size in memory and more of a core's time."""
_PAST_MEMORY, _PAST_TIME = 101, 102
LIMITS = {
    _PAST_MEMORY: f"the limit of {MEGABYTES} MB of memory plus twice its size",
    _PAST_TIME: f"the limit of {SECONDS} seconds plus {10**6 // BYTES_PER_SECOND} for each MB",
}
"""By the status with which the trial ends."""


def trial(path: Path) -> int:
    """0 if the file is safe to open, whether or not it can be read. A crash is not in `LIMITS`."""
    command = [sys.executable, "-P", __file__, str(path), str(MEGABYTES), str(SECONDS)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    return subprocess.run(command, env=environment, capture_output=True, check=False).returncode


def _watch(memory: float, seconds: float) -> None:
    process = psutil.Process()
    while process.memory_info().rss < memory:
        if time.process_time() > seconds:
            os._exit(_PAST_TIME)
        time.sleep(0.01)
    os._exit(_PAST_MEMORY)


def _load(path: Path, megabytes: float, seconds: float) -> None:
    size = path.stat().st_size
    limits = 1e6 * megabytes + 2 * size, seconds + size / BYTES_PER_SECOND
    threading.Thread(target=_watch, args=limits, daemon=True).start()
    with suppress(pdfium.PdfiumError), closing(pdfium.PdfDocument(path)) as pdf:
        for page in pdf if len(pdf) <= MAX_PAGES else ():
            with closing(page):
                page.get_textpage().close()


if __name__ == "__main__":
    _load(Path(sys.argv[1]), float(sys.argv[2]), float(sys.argv[3]))
