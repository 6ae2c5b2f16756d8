"""Time and memory of whole commands as files grow, on this machine and on Ray.

python -m benchmarks.measure.scale [ROWS]
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from axiolens.jobs.job import Job, Settings
from axiolens.jobs.local import run_locally
from axiolens.models.onnx_scorer import OnnxScorer
from axiolens.progress import Reporter
from benchmarks.shared import AXIOLENS, DATA, record, timed, write_corpus

# A child of this process would inherit its peak of memory, so a small one stands in between.
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def measured(*words):
    started = time.perf_counter()
    peak = subprocess.check_output([sys.executable, "-c", METER, *AXIOLENS, *words, "--quiet"])
    return {"seconds": time.perf_counter() - started, "megabytes": int(peak) * 1024 / 1e6}


def overhead(path, output):
    """All that a job does around the model, as a share of the model's time.

    The model's calls are timed again by themselves, since a job reads while the model runs.
    """
    logits, calls = OnnxScorer.logits, []

    def noted(*arguments):
        calls.append(arguments)
        return logits(*arguments)

    OnnxScorer.logits = noted
    kind, quiet = output.suffix[1:], Reporter(quiet=True)
    whole = timed(lambda: run_locally(Job([path], Settings()), output, kind, quiet))
    OnnxScorer.logits = logits
    return whole / timed(lambda: [logits(*arguments) for arguments in calls]) - 1


def run(folder, most):
    figures = {"detect": {}, "profile": {}}
    sizes = [3 * most // 100, most // 10, most]
    for rows in sizes:
        table, scored = write_corpus(folder / f"{rows}.csv", rows), folder / f"{rows}-scored.csv"
        figures["detect"][rows] = measured("detect", table, "-o", scored)
        figures["profile"][rows] = measured(
            "profile", scored, "--by", "group", "-o", folder / "r.html"
        )
    on_ray = measured("detect", table, "--ray", "local", "-o", folder / "shards")
    figures["ray"] = {"rows": most, "seconds": on_ray["seconds"]}
    figures["overhead"] = {
        "short texts": overhead(folder / f"{sizes[0]}.csv", folder / "short.csv"),
        "speeches": overhead(DATA / "examples" / "sotu-2000-2021.csv", folder / "long.csv"),
    }
    return figures


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        found = run(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 100_000)
    record("scale", found)
    print(json.dumps(found, indent=1))
