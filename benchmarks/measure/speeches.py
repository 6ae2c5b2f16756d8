"""Distil a teacher into a student on half of the speeches, and compare them on the other half.

    python -m benchmarks.measure.speeches TEACHER STUDENT

The speeches have no labels, so this measures agreement with the teacher, not accuracy.
"""

import csv
import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from axiolens import Argument, Detector
from axiolens.evaluation.metrics import Counts
from axiolens.models.folder import ModelFolder
from axiolens.progress import Reporter
from axiolens.sources.dispatch import read_table
from axiolens.texts.passages import passages_of
from axiolens.texts.screening import Screen
from axiolens.training.recipe import read_recipe
from axiolens.training.train import train
from benchmarks.shared import DATA, VALUEEVAL, record


def read(model, passages):
    found = list(Detector(model, any_language=True).detect_many(passages))
    scores = np.array([list(f.scores.values()) for f in found])
    return scores, np.array([[name in f.values for name in f.scores] for f in found])


def agreement(model, passages, teachers_scores, teachers_values):
    scores, values = read(model, passages)
    manifest = ModelFolder.open(model).manifest
    validation = manifest.validation[manifest.taxonomy.main]["argument"]
    return {
        "score_gap": float(np.abs(scores - teachers_scores).mean()),
        "mean_f1_against_teacher": float(Counts.of(values, teachers_values).mean_f1),
        "validation": {key: validation[key] for key in ("f1", "mean_f1")},
    }


if __name__ == "__main__":
    teacher, student = sys.argv[1:]
    table = read_table(next((DATA / "examples").glob("sotu-*.csv")))
    speeches = [row[table.columns.index("text")] for row in table.rows()]
    split = (passages_of(Argument(speech), Screen())[1] for speech in speeches[1::2])
    passages = [p.argument for speech in split for p in speech if p.status == "ok"]
    taught = read(teacher, passages)
    with tempfile.TemporaryDirectory() as scratch:
        corpus, model = Path(scratch, "speeches.csv"), Path(scratch, "model")
        with corpus.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([["text"], *([speech] for speech in speeches[::2])])
        settings = [f"backbone={student}", f"distil.teachers={teacher}", f"distil.texts={corpus}"]
        train(read_recipe("own-corpus", settings), VALUEEVAL, model, Reporter())
        found = {
            "before": agreement(student, passages, *taught),
            "after": agreement(model, passages, *taught),
        }
    record("speeches", {"speeches": len(speeches[::2]), "passages": len(passages), **found})
    print(json.dumps(found))
