"""What the benchmarks have in common: where the data is, and how a result is recorded."""

import csv
import json
import os
import platform
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
AXIOLENS = [sys.executable, "-m", "axiolens"]
DATA = Path(os.environ.get("AXIOLENS_DATA", ROOT.parent / "shared" / "data"))
VALUEEVAL = DATA / "valueeval23"
RESULTS = Path(os.environ.get("AXIOLENS_RESULTS", ROOT / "benchmarks" / "results"))
# A child of this process would inherit its peak of memory, so a small one stands in between.
_METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


def hardware():
    from axiolens.cores import usable_cores

    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    fields = {key.strip(): value.strip() for key, _, value in (x.partition(":") for x in lines)}
    wanted = {"avx2", "avx512f", "avx512_vnni", "avx512_bf16", "amx_bf16"}
    torch = sys.modules.get("torch")
    return {
        **({"gpu": torch.cuda.get_device_name()} if torch and torch.cuda.is_available() else {}),
        "cpu": fields.get("model name", platform.processor()),
        "cores": usable_cores(),
        "instructions": sorted(wanted & set(fields.get("flags", "").split())),
    }


def record(name, figures):
    """Write results/<name>/result.json, and return its folder."""
    words = [
        re.sub(r'(^|[="])/[^"]*/(?=[^/"])', r"\1", word) for word in sys.argv[1:]
    ]  # no folders
    script = Path(sys.argv[0]).resolve().relative_to(ROOT).with_suffix("")
    command = shlex.join(["python", "-m", ".".join(script.parts).removesuffix(".__main__"), *words])
    result = {"command": command, "hardware": hardware(), **figures}
    rounded = json.loads(json.dumps(result), parse_float=lambda x: float(f"{float(x):.5g}"))
    folder = RESULTS / name
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "result.json").write_text(json.dumps(rounded, indent=1) + "\n")
    return folder


def result(name):
    return json.loads((RESULTS / name / "result.json").read_text())


def main_figures(name):
    """A run's validation figures on the fullest input that it reads, which is recorded first."""
    return next(iter(result(name)["validation"].values()))


def seeds(name):
    """The folders in results/ that a name stands for."""
    if (RESULTS / name).is_dir():
        return [name]
    return sorted(folder.name for folder in RESULTS.glob(f"{name}-[0-9]")) or [name]


def rows_of(path):
    """A tab-separated file of the data folder, whose quotation marks are text."""
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def arguments(split):
    from axiolens.datasets.valueeval import read_arguments

    return read_arguments(VALUEEVAL / f"arguments-{split}.tsv")


@contextmanager
def a_third_of_validation():
    """A data folder with every third validation argument, since NLI reads each one 20 times."""
    kept = {"Argument ID", *list(arguments("validation"))[::3]}
    with tempfile.TemporaryDirectory() as folder:
        for file in VALUEEVAL.glob("*-training.tsv"):
            shutil.copy(file, folder)
        for file in VALUEEVAL.glob("*-validation.tsv"):
            lines = file.read_bytes().splitlines(keepends=True)
            thinned = (line for line in lines if line.split(b"\t")[0].decode() in kept)
            Path(folder, file.name).write_bytes(b"".join(thinned))
        yield Path(folder)


def timed(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def cost_of(command):
    """A whole command's processor time and peak of memory."""
    seconds, peak = subprocess.check_output([sys.executable, "-c", _METER, *command]).split()
    return {"processor_seconds": float(seconds), "megabytes": int(peak) * 1024 / 1e6}


def corpus(rows):
    """That many different texts, none of which a cache has met."""
    from axiolens.sources.columns import TextColumns
    from axiolens.sources.dispatch import read_table

    table = read_table(DATA / "unlabelled.tsv")
    column = TextColumns.find(table).text
    texts = sorted({row[column] for row in table.rows()})
    random.Random(0).shuffle(texts)
    # Spacing would not do to make them differ, since it is tidied away.
    return [texts[i % len(texts)] + " too" * (i // len(texts)) + "." for i in range(rows)]


def write_corpus(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        lines = ([f"{i:07}", "ab"[i % 2], text] for i, text in enumerate(corpus(rows)))
        csv.writer(file).writerows([["id", "group", "text"], *lines])
    return path
