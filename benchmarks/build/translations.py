"""Pairs of an English text and a translation, for `distil.translations` and for measuring."""

import random
import zlib
from collections import defaultdict
from itertools import chain
from pathlib import Path

from benchmarks.build.labels import labelled, read, real_texts, text_hash
from benchmarks.shared import DATA, arguments, rows_of

VERSES = "bible-wisdom"
TRANSLATED = Path(__file__).with_name("model-translated")
TRAINING, GUIDING, JUDGING = "training", "guiding", "judging"
# Tatoeba's licence is not confirmed, and the verses were not translated from the English.
_LEARNT_FROM = ("ntrex", "udhr")
# A smaller model scored these least like the English, so they get more translations.
DISTANT = ("ar", "fa", "he", "ja", "ko", "pl", "tr", "zh")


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


def by_hash(folder):
    """For each language, its pairs of a text and a translation, in a random order."""
    english = {key: row["Premise"].strip() for key, row in real_texts().items()}
    english |= {text_hash(text.argument.premise): text.argument.premise for text in labelled()}
    pairs = defaultdict(list)
    for row in chain(*map(read, sorted((TRANSLATED / folder).glob("*.tsv")))):
        original = english[row.pop("Hash")]
        for language, text in row.items():
            if text:
                pairs[language].append((original, text))
    for language, some in pairs.items():
        random.Random(language).shuffle(some)
    return pairs


def short_answers():
    """Rows of (language, English, translation), whose guiding fifth is never learnt."""
    for row in rows_of(TRANSLATED / "short" / "answers.tsv"):
        yield from ((code, row["en"], text) for code, text in row.items() if code != "en")


def first_stage():
    yield from chain(*by_a_model().values())
    for language, pairs in by_hash("directions").items():
        yield from pairs[: 250 if language in DISTANT else 125]
    for language, pairs in by_people().items():
        yield from pairs[: 450 if language in DISTANT else 200]
    yield from _short_pairs()


def second_stage():
    yield from chain(*by_a_model().values(), *by_hash("genres").values())
    for pairs in by_hash("directions").values():
        yield from pairs[-150:]
    for language, pairs in by_people().items():
        yield from pairs if language in DISTANT else pairs[200:900]
    yield from _short_pairs()


def third_stage():
    yield from chain(*by_hash("further").values(), *by_hash("directions").values())
    for language, pairs in by_people().items():
        yield from () if language in DISTANT else pairs[900:]


def _short_pairs():
    for number, (_, english, text) in enumerate(short_answers()):
        if part_of(english) != GUIDING:
            yield english, text.lower() if number % 3 == 0 else text
