"""How long `detect` takes for a large file, on this machine and on Ray.

python -m benchmarks.measure.scale [ROWS]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.shared import AXIOLENS, record, timed, write_corpus


def seconds(*words):
    return timed(lambda: subprocess.run([*AXIOLENS, "detect", *words, "--quiet"], check=True))


if __name__ == "__main__":
    rows = int(sys.argv[1]) if sys.argv[1:] else 100_000
    with tempfile.TemporaryDirectory() as folder:
        table = write_corpus(Path(folder, "texts.csv"), rows)
        found = {
            "rows": rows,
            "detect": seconds(table, "-o", Path(folder, "scored.csv")),
            "ray": seconds(table, "--ray", "local", "-o", Path(folder, "shards")),
        }
    record("scale", found)
    print(found)
