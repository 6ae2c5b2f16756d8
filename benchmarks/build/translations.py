"""Pairs of an English text and a translation, for `distil.translations` and for measuring."""

import random
import zlib
from collections import defaultdict
from itertools import chain
from pathlib import Path

from benchmarks.build.labels import labelled, read, text_hash
from benchmarks.shared import DATA, arguments, rows_of

VERSES = "bible-wisdom"
TRANSLATED = Path(__file__).with_name("model-translated")
TRAINING, GUIDING, JUDGING = "training", "guiding", "judging"
# Tatoeba's licence is not confirmed, and the verses were not translated from the English.
_LEARNT_FROM = ("ntrex", "udhr")
_IN_FIRST_STAGE = 300  # of each language's translations by people


def part_of(english):
    """A fifth guides the recipe and another judges the model, the same texts in every language."""
    return {0: GUIDING, 2: JUDGING}.get(zlib.crc32(english.encode()) % 5, TRAINING)


def by_people():
    """For each language, its pairs in a fixed random order."""
    pairs = defaultdict(list)
    for source in _LEARNT_FROM:
        for row in rows_of(DATA / "parallel" / f"{source}.tsv"):
            if part_of(row["en"]) == TRAINING:
                pairs[row["lang"]].append((row["en"], row["text"]))
    for language, some in pairs.items():
        random.Random(language).shuffle(some)
    return dict(sorted(pairs.items()))


def by_a_model():
    premises = {id_: argument.premise for id_, argument in arguments("training").items()}
    premises |= {row["Argument ID"]: row["Premise"] for row in read(DATA / "model-labelled.tsv")}
    return {
        path.stem: [
            (row["English"] or premises[row["Argument ID"]], row["Translation"])
            for row in read(path)
        ]
        for path in sorted(TRANSLATED.glob("*.tsv"))
    }


def with_directions():
    """Pairs of an English text and a translation, most of which oppose a value."""
    english = {text_hash(text.argument.premise): text.argument.premise for text in labelled()}
    for row in read(TRANSLATED / "directions" / "texts.tsv"):
        yield from ((english[row["Hash"]], text) for code, text in row.items() if code != "Hash")


def short_answers():
    """Rows of (language, English, translation), whose guiding fifth is never learnt."""
    for row in rows_of(TRANSLATED / "short" / "answers.tsv"):
        yield from ((code, row["en"], text) for code, text in row.items() if code != "en")


def first_stage():
    yield from chain(*by_a_model().values(), with_directions())
    for pairs in by_people().values():
        yield from pairs[:_IN_FIRST_STAGE]
    for number, (_, english, text) in enumerate(short_answers()):
        if part_of(english) != GUIDING:
            yield english, text.lower() if number % 3 == 0 else text
