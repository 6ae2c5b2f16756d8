"""The app on a study of 100,000 rows with made-up scores.

python -m benchmarks.measure.app [ROWS]
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from axiolens.app.store import SCORED
from axiolens.models.decisions import is_opposed
from axiolens.scored.sidecar import read_sidecar
from axiolens.taxonomy.directions import OPPOSED, THREATENED, directed
from benchmarks.shared import AXIOLENS, corpus, record, timed, write_corpus

GROUPS = {"gender": 2, "party": 5, "region": 8}
SEARCHES = [
    {},
    {"value": "Tradition"},
    {"value": "Face", "groups": {"party": "party 2"}, "page": 9},
    {"value": "Humility", "found_only": False, "order": "lowest"},
    {"value": "Achievement", "words": "school"},
    {"status": "ok", "asked": {"where": ["region=region 3"]}},
]


def made_up(scored, rows):
    """A table in the shape of a really scored one."""
    random, sidecar, texts = np.random.default_rng(0), read_sidecar(scored), corpus(rows)
    names = np.array(sidecar.score_columns)
    scores = random.beta(0.5, 4, (rows, len(names))).round(5)
    found = [names[row].tolist() for row in scores >= list(sidecar.thresholds.values())]
    opposed = random.beta(0.1, 3, scores.shape).round(5)
    threatened = (scores * random.random(scores.shape)).round(5)
    cells = {
        **{
            name: [f"{name} {n}" for n in random.integers(k, size=rows)]
            for name, k in GROUPS.items()
        },
        **dict(zip(names, scores.T, strict=True)),
        **{directed(THREATENED, n): own for n, own in zip(names, threatened.T, strict=True)},
        **{directed(OPPOSED, n): own for n, own in zip(names, opposed.T, strict=True)},
        "opposed": ["; ".join(names[row]) for row in is_opposed(scores, opposed)],
        "text": texts,
        "row": np.arange(rows) + 1,
        "values": ["; ".join(values) for values in found],
        "evidence": [
            json.dumps({name: [[0, len(text)]] for name in values})
            for values, text in zip(found, texts, strict=True)
        ],
        "words": [len(text.split()) for text in texts],
        "document": [f"{'0' * 12}-{row + 1}" for row in range(rows)],
    }
    table = pq.read_table(scored).take(np.zeros(rows, int))
    columns = [cells.get(name, table[name]) for name in table.column_names]
    return pa.table(columns, names=table.column_names).cast(table.schema)


def measure(client, studies, rows):
    def seconds(path, body):
        return timed(lambda: client.post(f"{study}/{path}", json=body).raise_for_status())

    def add(content):
        return client.post("files", params={"name": "survey.csv"}, content=content).json()["id"]

    study = f"studies/{add(write_corpus(studies / 'survey.csv', rows).read_bytes())}"
    preview = seconds("preview", {})

    seed = f"{','.join(GROUPS)},text\na,b,c,Keep our rivers clean.\n"
    key = add(seed)
    study, scored = f"studies/{key}", studies / key / SCORED
    seconds("score", {})
    for _ in range(600):
        if client.get(study).json()["state"] != "scoring":
            break
        time.sleep(0.1)
    pq.write_table(made_up(scored, rows), scored)

    opening = timed(lambda: client.get(f"{study}/table").raise_for_status())
    opening += seconds("findings", {"asked": {}})
    groupings = {
        count: seconds("findings", {"asked": {"by": [name]}}) for name, count in GROUPS.items()
    }
    pages = [seconds("texts", search) for search in SEARCHES]
    found = {"preview": preview, "opening": opening, "groupings": groupings, "pages": pages}
    return {"rows": rows} | found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        command = [*AXIOLENS, "app", "--studies", folder, "--port", "0", "--no-browser"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as app:
            try:
                url, secret = re.search(r"(http\S+)#key=(\S+)", app.stderr.readline()).groups()
                headers = {"authorization": f"Bearer {secret}", "x-visitor": "benchmark"}
                with httpx.Client(base_url=f"{url}app/", headers=headers, timeout=300) as client:
                    found = measure(client, Path(folder), int((sys.argv[1:] or [100_000])[0]))
            finally:
                app.terminate()
    record("app", found)
    print(json.dumps(found, indent=1))
