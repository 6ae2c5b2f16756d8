"""Is every text read by one rule? The scores are the default model's.

python -m benchmarks.measure.reading
"""

import csv
import json
import random
import re
from dataclasses import replace

import numpy as np

from axiolens import Detector
from axiolens.detection.loading import load_scorer
from axiolens.evaluation.metrics import Counts
from axiolens.models.decisions import is_found
from axiolens.models.folder import DEFAULT, ModelFolder
from axiolens.texts.words import count_words
from benchmarks.shared import DATA, VALUEEVAL, arguments, record, rows_of

EACH = 100  # long texts of each kind
EMPTY_WORDS = [  # model-written, ten words each
    "That is about all that I have to say here.",
    "Well, let me see, how shall I put this now?",
    "Anyway, so that is more or less it, I suppose.",
]


def column(name, header):
    with (DATA / "examples" / name).open(encoding="utf-8", newline="") as file:
        return [row[header] for row in csv.DictReader(file)]


def as_sentence(text):
    text = " ".join(text.split()).rstrip(".")
    return f"{text[0].upper()}{text[1:]}."


def long_texts(chance):
    """Of more than 400 characters, and mostly not much more, since those move most."""
    speeches = " ".join(" ".join(column("sotu-2000-2021.csv", "text")).split())
    comments = list(map(as_sentence, column("polis-bowling-green-2018.csv", "comment-body")))
    premises = [a.premise for a in arguments("training").values() if len(a.premise) > 400]
    texts = chance.sample(premises, min(EACH, len(premises)))
    for sentences in (re.split(r"(?<=[.?!]) ", speeches), comments):
        for start in chance.sample(range(len(sentences) - 40), EACH):
            length, end = chance.choice([400, 400, 600, 800]), start
            while len(text := " ".join(sentences[start:end])) <= length:
                end += 1
            texts.append(text)
    return texts


def scores_of(detector, texts):
    return np.array([list(found.scores.values()) for found in detector.detect_many(texts)])


def changes(detector, chance):
    texts = long_texts(chance)
    edits = {
        "spacing": lambda text: text.replace(". ", ".  \n"),
        "markup": lambda text: f"<p>{text.replace('. ', '.&nbsp;<br>')}</p> https://example.org",
        "empty_words_after": lambda text: f"{text} {chance.choice(EMPTY_WORDS)}",
        "empty_words_before": lambda text: f"{chance.choice(EMPTY_WORDS)} {text}",
        "no_punctuation": lambda text: re.sub(r"[^\w\s'\u2019]", " ", text.lower()),
    }
    before, figures = scores_of(detector, texts), {}
    for name, edit in edits.items():
        gaps = np.abs(scores_of(detector, map(edit, texts)) - before).max(1)
        figures[name] = {
            "texts": len(gaps),
            "mean": gaps.mean(),
            "largest": gaps.max(),
            "over_a_fifth": int((gaps > 0.2).sum()),
        }
    return figures


def validation(detector):
    """With the model's own thresholds, which were fitted on these arguments read whole."""
    folder, by_id = ModelFolder.open(DEFAULT), arguments("validation")
    names, thresholds = list(detector.thresholds), list(detector.thresholds.values())
    labels = {row["Argument ID"]: row for row in rows_of(VALUEEVAL / "labels-validation.tsv")}
    gold = np.array([[labels[id_][name] == "1" for name in names] for id_ in by_id])
    taxonomy, given = folder.manifest.taxonomy, list(by_id.values())
    decisions, scorer = folder.manifest.decisions, load_scorer(folder, threads=1)
    views = {
        "argument": given,
        "premise": [replace(a, conclusion=None, stance=None) for a in given],
    }
    figures = {}
    for view, texts in views.items():
        scores = decisions.all_scores(scorer.logits(texts), taxonomy.level(), texts)
        whole = is_found(scores[:, 0], scores[:, 2], thresholds)
        read = np.array([[n in f.values for n in names] for f in detector.detect_many(texts)])
        counts = {"whole": Counts.of(whole, gold), "rule": Counts.of(read, gold)}
        figures[view] = {
            way: {"f1": float(c.f1), "mean_f1": float(c.mean_f1)} for way, c in counts.items()
        }
    return figures


def stated(detector, chance):
    """Texts of sentences that each score above .95 for another value."""
    premises = [row["Premise"] for row in rows_of(DATA / "unlabelled.tsv")]
    sentences = [as_sentence(p) for p in chance.sample(premises, 4_000) if count_words(p) <= 16]
    by_value = {}
    for sentence, found in zip(sentences, detector.detect_many(sentences), strict=True):
        if found.values and found.scores[found.values[0]] > 0.9:
            by_value.setdefault(found.values[0], []).append(sentence)
    wanted = [chance.sample(list(by_value), count) for count in range(2, 8) for _ in range(20)]
    texts = [" ".join(chance.choice(by_value[name]) for name in names) for names in wanted]
    found = detector.detect_many(texts)
    hits = [name in f.values for names, f in zip(wanted, found, strict=True) for name in names]
    speeches = detector.detect_many(column("sotu-2000-2021.csv", "text")[::4])
    return {
        "texts": len(texts),
        "values": len(hits),
        "found": sum(hits),
        "values_in_speeches": [len(speech.values) for speech in speeches],
    }


if __name__ == "__main__":
    default, seeded = Detector(threads=1), random.Random(0)
    found = {
        "changes": changes(default, seeded),
        "validation": validation(default),
        "stated": stated(default, seeded),
    }
    record("reading", found)
    print(json.dumps(found, indent=1))
