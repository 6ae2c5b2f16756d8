"""Write a table for `distil.translations`, without the held-out texts.

    python benchmarks/translations.py FILE [PAIRS]

It has all the model-translated texts, and for each language PAIRS translations by people.
"""

import csv
import random
import sys
import zlib
from collections import defaultdict
from pathlib import Path

from shared import DATA, arguments, rows_of

PAIRS = 500
TRANSLATED = Path(__file__).with_name("model-translated")
# Tatoeba's licence is not confirmed, so it is only measured on.
CREDITS = {
    "ntrex": "Translated news from NTREX-128 (Microsoft); CC BY-SA 4.0",
    "bible-wisdom": "Translations of Proverbs, Ecclesiastes and other chapters of the Bible; "
    "public domain, and CC BY 3.0 BR for the Portuguese",
    "udhr": "Translations of the Universal Declaration of Human Rights; public domain",
}
MODEL_TRANSLATED = "Model-translated arguments and answers, made for this project; CC BY-SA 4.0"


def is_held_out(english):
    """A fifth of the parallel texts, and the same ones in every language."""
    return zlib.crc32(english.encode()) % 5 == 0


def by_people(count):
    pairs = defaultdict(list)
    for source in CREDITS:
        for row in rows_of(DATA / "parallel" / f"{source}.tsv"):
            if not is_held_out(row["en"]):
                pairs[row["lang"]].append((row["en"], row["text"]))
    for language, some in sorted(pairs.items()):
        random.Random(language).shuffle(some)
        yield from some[:count]


def by_a_model():
    premises = {id_: argument.premise for id_, argument in arguments("training").items()}
    with (DATA / "model-labelled.tsv").open(newline="", encoding="utf-8") as file:
        premises |= {r["Argument ID"]: r["Premise"] for r in csv.DictReader(file, delimiter="\t")}
    for path in sorted(TRANSLATED.glob("*.tsv")):
        with path.open(newline="", encoding="utf-8") as file:
            for row in csv.DictReader(file, delimiter="\t"):
                yield row["English"] or premises[row["Argument ID"]], row["Translation"]


def write_translations(path, count=PAIRS):
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = [("original", "translation"), *by_a_model(), *by_people(count)]
        csv.writer(file, delimiter="\t").writerows(rows)
    return path


if __name__ == "__main__":
    write_translations(Path(sys.argv[1]), *map(int, sys.argv[2:]))
