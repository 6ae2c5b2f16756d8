"""Helpers that tests share."""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
AXIOLENS = [sys.executable, "-m", "axiolens"]
NATURE = "We must protect the forests, the rivers and the animals from pollution."
SAFETY = "More police on the streets would keep our country safe from crime."
FAITH = "Our old religious customs and traditions must be kept alive."
GERMAN = "Wir schulden unseren Kindern einen lebendigen Planeten, und das wissen wir alle."
CHINESE = "我们必须保护森林和河流。"
FINNISH = "Minun perheeni on minulle kaikkein tärkein asia elämässä."
LANGUAGES = "en ar bg cs de el es fa fr he hi id it ja ko nl pl pt ru sv tr uk zh".split()  # noqa: SIM905


def unavailable(reason):
    """Skip, except in CI, where everything must be there."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def fetch_base_model(model):
    from axiolens.errors import ModelError
    from axiolens.models.folder import ModelFolder
    from axiolens.models.store import base_weights
    from axiolens.progress import Reporter

    if (network := ModelFolder.open(model).network).needs_base_model:
        try:
            base_weights(network, Reporter(quiet=True))
        except ModelError:
            unavailable(f"needs {network.base_model} from Hugging Face")


def write_csv(path, header, rows, **options):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **options).writerows([header, *rows])
    return path


def read_csv(path):
    csv.field_size_limit(2**30)
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


def copy_of_model(source, target, **changes):
    """The same network under another manifest."""
    manifest = shutil.copytree(source, target) / "axiolens.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | changes))
    return target


def numbered_texts(count):
    return [f"{(NATURE, SAFETY, FAITH)[i % 3]} That makes {i} of us." for i in range(count)]


def run_python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def read_file(folder, content, name="t.csv", **options):
    """Save text or bytes as a file, and open it as a table."""
    from axiolens.sources.dispatch import ReadOptions, read_table

    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(path, ReadOptions(**options), name=name)


def notes_of(table):
    return " ".join(map(str, table.notes))
