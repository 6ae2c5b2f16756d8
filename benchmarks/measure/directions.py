"""Agreement with model labels: by genre, on opposed values, and on values that are not there.

    python -m benchmarks.measure.directions MODEL

The texts are held out of the build, and each is read alone. Their labels are a language model's.
"""

import sys

import numpy as np

from axiolens.evaluation.metrics import mean_average_precision, opposed_taken_for_appeals
from axiolens.models.folder import ModelFolder
from axiolens.progress import Reporter
from axiolens.training.distillation.teachers import Teacher
from benchmarks.build.labels import HELD_OUT, NAMES, TRAINING, labelled
from benchmarks.build.tables import codes, held_out
from benchmarks.shared import record

TABLES = ("all real", "real, not drawn for opposition", "all model-written")


def measure(folder):
    learnt = {text.argument.premise for text in labelled() if text.part == TRAINING}
    unseen = [t for t in labelled() if t.part == HELD_OUT and t.argument.premise not in learnt]
    tables, manifest = held_out(unseen), folder.manifest

    def appeals(texts):
        arguments = [text.argument for text in texts]
        logits = Teacher(folder, Reporter(quiet=True)).logits(arguments)
        return manifest.decisions.all_scores(logits, manifest.taxonomy.level(), arguments)[:, 0]

    taken = {}
    for name in TABLES:
        sure = codes(tables[name])[:, 0]
        appealed = sure[:, :2].any(1)
        opposed = sure[:, 2] & ~appealed
        scores, counts = appeals(tables[name]), opposed.sum(0)
        # Most real opposition is to Power, whose scores are low, so one cut for all is lenient.
        each = [
            opposed_taken_for_appeals(*columns) if count else 0
            for count, *columns in zip(counts, scores.T, appealed.T, opposed.T, strict=True)
        ]
        taken[name] = {
            "opposed": int(counts.sum()),
            "one_cut": opposed_taken_for_appeals(scores, appealed, opposed),
            "own_cuts": np.average(each, weights=counts),
        }
    answers = tables["model-written-short-answers"]
    far = np.array([[name not in text.close for name in NAMES] for text in answers])
    absent = far & ~codes(answers).any((1, 2))
    means = (appeals(answers) * absent).sum(0) / absent.sum(0)
    floor = {"texts": len(answers), "mean": means.mean(), "highest": means.max()}
    thresholds = manifest.levels[manifest.taxonomy.main].thresholds
    genres = {}
    for name, texts in sorted(tables.items()):
        scores, sure = appeals(texts), codes(texts)[:, 0, :2].any(1)
        bare = ~codes(texts).any((1, 2, 3))
        genres[name] = {
            "texts": len(texts),
            "map": mean_average_precision(scores, sure),
            "unlabelled": int(bare.sum()),
            "unlabelled_with_a_value": int((scores[bare] >= thresholds).any(1).sum()),
        }
    return {"hash": folder.hash, "genres": genres, "opposed_taken": taken, "absent": floor}


if __name__ == "__main__":
    model = ModelFolder.open(sys.argv[1])
    record(f"directions-{model.path.name}", measure(model))
