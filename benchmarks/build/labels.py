"""Every model-labelled text, with its codes and the part of the data that it belongs to."""

import csv
import hashlib
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from axiolens import Argument
from axiolens.datasets.directions import split_direction
from axiolens.taxonomy import schwartz
from benchmarks.shared import DATA

HERE = Path(__file__).parent
NAMES = schwartz().level().names
MARKS = ("upheld", "threatened", "opposed")
GRADES = ("Sure", "Possible")
TRAINING, CALIBRATION, HELD_OUT = "training", "calibration", "held-out"
_BLOCK = 25  # neighbouring model-written texts often treat one matter


@dataclass(frozen=True)
class Labelled:
    argument: Argument
    source: str
    round: int
    """0 for the texts of directions.tsv, and from 1 for those whose codes this folder holds."""
    codes: np.ndarray
    """[grades, marks, values]: whether the text has that code."""
    part: str
    close: tuple[str, ...] = ()
    """The values that its survey question is about."""
    ranked: bool = False
    """Whether a model chose it as likely to hold opposition, which favours the plainer cases."""

    @property
    def written(self):
        return self.source.startswith("model-written")

    @property
    def genre(self):
        if self.source in ("argq", "perspectrum", "polis"):
            return "arguments"
        return self.source if self.written else self.source.split("-")[0]


def read(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def text_hash(text):
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def part_of(key):
    """A fixed random fifth is held out, and a tenth serves to calibrate."""
    return {0: HELD_OUT, 5: HELD_OUT, 1: CALIBRATION}.get(zlib.crc32(key.encode()) % 10, TRAINING)


def codes_of(row):
    """From lists such as "Tradition; opposed: Hedonism", in which a bare name is upheld."""
    codes = np.zeros((len(GRADES), len(MARKS), len(NAMES)), bool)
    for grade, column in enumerate(GRADES):
        for mark, name in map(split_direction, filter(None, row[column].split("; "))):
            codes[grade, MARKS.index(mark or "upheld"), NAMES.index(name)] = True
    return codes


def probabilities(codes, sure=0.9):
    """From [texts, grades, marks, values] to [texts, 3, values]: appeal, threatened, opposed."""
    upheld, threatened, opposed = np.einsum("g,tgmv->mtv", [sure, 0.35], codes).clip(max=1)
    return np.stack([(upheld + threatened).clip(max=1), threatened, opposed], axis=1)


def argument_of(row):
    return Argument(row["Premise"].strip(), row.get("Conclusion"), row.get("Stance"))


@cache
def real_texts():
    """The data folder's arguments and passages, by their hashes."""
    passages = [
        {"Premise": row["text"], "Source": file.stem}
        for file in sorted(DATA.glob("genres/*.tsv"))
        for row in read(file)
    ]
    rows = [*read(DATA / "model-labelled.tsv"), *read(DATA / "unlabelled.tsv"), *passages]
    return {text_hash(row["Premise"]): row for row in reversed(rows)}


@cache
def labelled():
    return [*_given(), *_real(), *_written()]


def _given():
    for row in read(DATA / "directions.tsv"):
        lists = {
            grade: "; ".join(
                f"{mark}: {name}"
                for mark in MARKS
                for name in row[(prefix + mark).capitalize()].split("; ")
                if name
            )
            for grade, prefix in zip(GRADES, ("", "possibly "), strict=True)
        }
        part = part_of(row["Premise"])
        if (id_ := row["Argument ID"]).startswith("W"):
            part = _not_for_calibration(part_of(f"block {int(id_[1:]) // _BLOCK}"))
        yield Labelled(argument_of(row), row["Source"], 0, codes_of(lists), part)


def _real():
    for file in sorted(HERE.glob("model-labelled/round-*.tsv")):
        number = int(file.stem.removeprefix("round-"))
        for row in read(file):
            text = real_texts()[row["Hash"]]
            # Texts that a stage chose cannot measure the model, and the held-out part stays fixed.
            part = part_of(text["Premise"]) if number == 1 else TRAINING
            yield Labelled(
                argument_of(text),
                text["Source"],
                number,
                codes_of(row),
                part,
                ranked=row["Drawn"] == "opposition",
            )


def _written():
    """Only the answers to known questions calibrate: the other texts are plainer than real ones."""
    for file in sorted(HERE.glob("model-written/*.tsv")):
        for row in read(file):
            question = row.get("Question")
            part = part_of(question) if question else _not_for_calibration(part_of(row["Premise"]))
            close = tuple(filter(None, row.get("Close", "").split("; ")))
            yield Labelled(
                argument_of(row), f"model-written-{file.stem}", 1, codes_of(row), part, close
            )


def dismissals():
    """Values that are dismissed by an idiom or by irony, and appeals in much the same words."""
    for row in read(HERE / "model-written" / "training-only" / "dismissals.tsv"):
        yield Labelled(argument_of(row), "model-written-dismissals", 4, codes_of(row), TRAINING)


def _not_for_calibration(part):
    return TRAINING if part == CALIBRATION else part
