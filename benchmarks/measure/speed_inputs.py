"""The texts that `speed` times."""

import random
from dataclasses import replace

from benchmarks.shared import DATA, ROOT, arguments, corpus, rows_of

IN_A_DOCUMENT = 100
OTHER_SCRIPTS = ("ar", "el", "fa", "he", "hi", "ja", "ko", "ru", "zh")


def some_arguments(count):
    """All different, since a repeated text is scored once."""
    pool = list(dict.fromkeys([*arguments("training").values(), *arguments("validation").values()]))
    random.Random(0).shuffle(pool)
    return [*pool, *(replace(a, premise=f"Well, {a.premise}") for a in pool)][:count]


def short_answers(count):
    files = sorted((ROOT / "benchmarks" / "build" / "model-written").glob("*.tsv"))
    texts = dict.fromkeys(row["Premise"] for file in files for row in rows_of(file))
    return random.Random(0).sample(sorted(texts, key=len)[:8000], count)


def documents(count, turn="{} "):
    """That many texts, a hundred to a document."""
    texts = [turn.format(text) for text in corpus(count)]
    return ["".join(texts[at : at + IN_A_DOCUMENT]) for at in range(0, count, IN_A_DOCUMENT)]


def transcripts(count):
    return documents(count, "Interviewer: What else do you think?\nRespondent: {}\n")


def in_other_scripts(count):
    rows = rows_of(DATA / "parallel" / "ntrex.tsv")
    return random.Random(0).sample([r["text"] for r in rows if r["lang"] in OTHER_SCRIPTS], count)
