"""What each format costs: its time beside the model's, and its memory as a file grows.

python -m benchmarks.measure.formats [ROWS]
"""

import gzip
import json
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from axiolens.jobs.job import Job, Settings
from axiolens.jobs.local import run_locally
from axiolens.models.onnx_scorer import OnnxScorer
from axiolens.progress import Reporter
from axiolens.sources.dispatch import read_table
from axiolens.sources.writing import save_table
from benchmarks.shared import cost_of, record, timed, write_corpus

TIMED = ["csv", "xlsx", "sav"]
STREAMED = ["csv", "jsonl.gz", "parquet"]
# The whole command, but for a model that answers at once: scale.py has the real one.
WITHOUT_MODEL = """
import sys, numpy
from axiolens.cli import main
from axiolens.models.onnx_scorer import OnnxScorer
from axiolens import Argument, Detector
one = Detector()._scorer.logits([Argument("Parks matter.")])
OnnxScorer.begin = lambda _, arguments: lambda: numpy.repeat(one, len(arguments), 0)
main(sys.argv[1:])
"""


def saved(folder, rows, kind):
    source, path = folder / f"{rows}.csv", folder / f"{rows}.{kind.removesuffix('.gz')}"
    if not source.exists():
        write_corpus(source, rows)
    if path != source:
        save_table(read_table(source), path)
    if kind.endswith(".gz"):
        (folder / f"{rows}.{kind}").write_bytes(gzip.compress(path.read_bytes(), 1))
    return folder / f"{rows}.{kind}"


def overhead(path, output):
    """All that a job does around the model, as a share of the model's time.

    The model's calls are timed again by themselves, since a job reads while the model runs.
    """
    begin, calls = OnnxScorer.begin, []

    def noted(*arguments):
        calls.append(arguments)
        return begin(*arguments)

    OnnxScorer.begin = noted
    kind, quiet = output.suffix[1:], Reporter(quiet=True)
    job = partial(Job, [path], Settings(), scratch=path.parent, local=True)
    whole = timed(lambda: run_locally(job(), output, kind, quiet))
    OnnxScorer.begin = begin
    return whole / timed(lambda: [begin(*arguments)() for arguments in calls]) - 1


def megabytes(path, output):
    command = [sys.executable, "-c", WITHOUT_MODEL, "detect", path, "-o", output, "--quiet"]
    return cost_of(command)["megabytes"]


def run(folder, most):
    overhead(saved(folder, 100, "csv"), folder / "warm.csv")  # imports and word lists load once
    timed_rows = most // 20
    shares = {k: overhead(saved(folder, timed_rows, k), folder / f"out.{k}") for k in TIMED}
    files = {k: {n: saved(folder, n, k) for n in (most // 10, most)} for k in STREAMED}

    def peaks(kind):
        output = folder / f"peak.{kind.removesuffix('.gz')}"
        return {rows: megabytes(path, output) for rows, path in files[kind].items()}

    with ThreadPoolExecutor(len(STREAMED)) as pool:
        memory = dict(zip(STREAMED, pool.map(peaks, STREAMED), strict=True))
    return {"timed_rows": timed_rows, "overhead": shares, "megabytes": memory}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        found = run(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 100_000)
    record("formats", found)
    print(json.dumps(found, indent=1))
