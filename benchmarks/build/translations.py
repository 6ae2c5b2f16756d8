"""Write a table for `distil.translations`, without the held-out texts.

    python -m benchmarks.build.translations FILE [LANGUAGE]...

It has all the model-translated texts, and a sample of each language's translations by people.
With LANGUAGEs, it is for a second stage. It then has all the translations into those languages, a
few into the others, and the short answers. It has no verses of the Bible, which were not
translated from the English.
"""

import csv
import random
import sys
import zlib
from collections import defaultdict
from itertools import chain
from pathlib import Path

from benchmarks.build.labels import labelled, read, text_hash
from benchmarks.shared import DATA, arguments, rows_of

PAIRS, FEW_PAIRS = 500, 350
VERSES = "bible-wisdom"
TRANSLATED = Path(__file__).with_name("model-translated")
# Tatoeba's licence is not confirmed, so it is only measured on.
CREDITS = {
    "ntrex": "Translated news from NTREX-128 (Microsoft); CC BY-SA 4.0",
    VERSES: "Translations of Proverbs, Ecclesiastes and other chapters of the Bible; "
    "public domain, and CC BY 3.0 BR for the Portuguese",
    "udhr": "Translations of the Universal Declaration of Human Rights; public domain",
}
MODEL_TRANSLATED = "Model-translated arguments and answers, made for this project; CC BY-SA 4.0"


def is_held_out(english):
    """A fifth of the parallel texts, and the same ones in every language."""
    return zlib.crc32(english.encode()) % 5 == 0


def by_people(sources):
    """For each language, its pairs in a fixed random order."""
    pairs = defaultdict(list)
    for source in sources:
        for row in rows_of(DATA / "parallel" / f"{source}.tsv"):
            if not is_held_out(row["en"]):
                pairs[row["lang"]].append((row["en"], row["text"]))
    for language, some in pairs.items():
        random.Random(language).shuffle(some)
    return dict(sorted(pairs.items()))


def by_a_model():
    pairs = {}
    premises = {id_: argument.premise for id_, argument in arguments("training").items()}
    with (DATA / "model-labelled.tsv").open(newline="", encoding="utf-8") as file:
        premises |= {r["Argument ID"]: r["Premise"] for r in csv.DictReader(file, delimiter="\t")}
    for path in sorted(TRANSLATED.glob("*.tsv")):
        with path.open(newline="", encoding="utf-8") as file:
            pairs[path.stem] = [
                (row["English"] or premises[row["Argument ID"]], row["Translation"])
                for row in csv.DictReader(file, delimiter="\t")
            ]
    return pairs


def with_directions():
    """Pairs of an English text and a translation, most of which oppose a value."""
    english = {text_hash(text.argument.premise): text.argument.premise for text in labelled()}
    for row in read(TRANSLATED / "directions" / "texts.tsv"):
        yield from ((english[row["Hash"]], text) for code, text in row.items() if code != "Hash")


def short_answers():
    """Rows of (language, English, translation), of which a fifth is held out too."""
    for row in rows_of(TRANSLATED / "short" / "answers.tsv"):
        yield from ((code, row["en"], text) for code, text in row.items() if code != "en")


def first_stage():
    yield from chain(*by_a_model().values(), with_directions())
    for pairs in by_people(CREDITS).values():
        yield from pairs[:PAIRS]


def second_stage(weak):
    translated = by_a_model()
    for language, pairs in by_people(name for name in CREDITS if name != VERSES).items():
        pairs += translated[language]
        yield from pairs if language in weak else random.Random(language).sample(pairs, FEW_PAIRS)
    for number, (_, english, text) in enumerate(short_answers()):
        if not is_held_out(english):
            yield english, text
            if number % 3 == 0 and text != text.lower():
                yield english, text.lower()


def write_translations(path, *weak):
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = [("original", "translation"), *(second_stage(weak) if weak else first_stage())]
        csv.writer(file, delimiter="\t").writerows(rows)
    return path


if __name__ == "__main__":
    write_translations(Path(sys.argv[1]), *sys.argv[2:])
