"""The tables that the recipes in recipes/ name, from the data folder and the labels here."""

import csv
import random
from collections import defaultdict
from dataclasses import replace

import numpy as np

from axiolens import Argument
from axiolens.taxonomy.directions import DIRECTIONS, directed
from benchmarks.build import translations
from benchmarks.build.crowd import as_the_crowd
from benchmarks.build.labels import (
    CALIBRATION,
    HELD_OUT,
    NAMES,
    TRAINING,
    dismissals,
    labelled,
    probabilities,
    real_texts,
)

TEXT_HEADER, PAIR_HEADER = ["Conclusion", "Stance", "Premise"], ["original", "translation"]
HEADER = [*TEXT_HEADER, *NAMES]
HEADER += [directed(direction, name) for direction in DIRECTIONS for name in NAMES]
UNLABELLED_PASSAGES = 4_000
LAST_ROUND = 3
FAITHS = (
    *("a Christian", "a Catholic", "a Muslim", "a Jew", "a Hindu", "a Buddhist", "a Sikh"),
    *("an atheist", "an agnostic"),
)
INTRODUCTIONS = ("As {} ", "As {}, ", "Speaking as {}, ", "I'm {}. ", "I am {} and ")


def write_tables(folder):
    parts = defaultdict(list)
    for text in labelled():
        parts[text.part].append(text)
    given, ours = ([t for t in parts[TRAINING] if t.round == number] for number in (0, 1))
    write(folder / "first.tsv", given, probabilities(codes(given)))
    again = [alone(text) for text in given + ours if opposes(text) and not text.written]
    again += [text for text in given if text.written][::4]
    second = ours + again + introduced(ours, 300)
    write(folder / "second.tsv", second, soft_labels(second))
    earlier = [text for text in parts[TRAINING] if text.round < LAST_ROUND]
    everything = earlier + introduced(ours, 300)
    everything += [alone(text) for text in earlier if opposes(text) and not text.written]
    write(folder / "labelled.tsv", everything, soft_labels(everything))
    rest = [text for text in parts[TRAINING] if text.round == LAST_ROUND]
    write(folder / "further-arguments.tsv", rest, soft_labels(rest))
    last = 3 * list(dismissals()) + random.Random(0).sample(everything, 6000)
    write(folder / "dismissals.tsv", last, soft_labels(last))
    twice = 2 * list(dismissals())
    write(folder / "dismissals-only.tsv", twice, soft_labels(twice))
    write_rows(folder / "unlabelled.tsv", TEXT_HEADER, unlabelled())
    write_rows(folder / "translations-1.tsv", PAIR_HEADER, translations.first_stage())
    for name, table, pairs in (
        ("translations-2.tsv", "originals.tsv", list(translations.second_stage())),
        ("translations-3.tsv", "originals-3.tsv", list(translations.third_stage())),
    ):
        write_rows(folder / name, PAIR_HEADER, pairs)
        english = {original.strip() for original, _ in pairs}
        originals = [text for text in parts[TRAINING] if text.argument.premise in english]
        write(folder / table, originals, soft_labels(originals))
    opposition = [*dismissals(), *(alone(text) for text in parts[TRAINING] if opposes(text))]
    write(folder / "opposition.tsv", opposition, soft_labels(opposition))
    calibration = list(map(alone, parts[CALIBRATION]))
    write(folder / "model-labelled-texts-of-all-genres.tsv", calibration, soft_labels(calibration))
    for name, texts in held_out(parts[HELD_OUT]).items():
        write(folder / "held-out" / f"{name}.tsv", texts, probabilities(codes(texts)))


def held_out(texts):
    """Real and model-written texts apart, and each genre by itself. All are read alone."""
    tables = defaultdict(list)
    for text in map(alone, texts):
        tables[text.genre].append(text)
        if text.written:
            tables["all model-written"].append(text)
        elif text.source != "narratives-daily-dilemmas":  # a model wrote that public set
            tables["all real"].append(text)
            tables["real, not drawn for opposition"] += [] if text.ranked else [text]
    return tables


def codes(texts):
    return np.array([text.codes for text in texts])


def alone(text):
    return replace(text, argument=Argument(text.argument.premise))


def opposes(text):
    return text.codes[0, 2].any()


def soft_labels(texts):
    """An argument with a conclusion is labelled as the crowd would, and all else by the guide.

    A model-written text was written for its sure codes, so they are certain.
    """
    written = np.array([text.written for text in texts])[:, None, None]
    labels = np.where(written, probabilities(codes(texts), sure=1), probabilities(codes(texts)))
    if debates := [row for row, text in enumerate(texts) if text.argument.conclusion]:
        appeals, threatened = labels[debates, 0], labels[debates, 1]
        crowd = as_the_crowd(codes(texts)[debates])
        # A value that only the crowd would mark has no direction of its own, and takes its text's.
        usual = threatened.sum(1, keepdims=True) / appeals.sum(1, keepdims=True).clip(min=1e-6)
        share = np.where(appeals > 0, threatened / appeals.clip(min=1e-6), usual)
        labels[debates, 0], labels[debates, 1] = crowd, crowd * share
    return labels


def introduced(texts, count):
    """First-person texts about something else, whose speaker now names a faith or the lack of one.

    Each comes with two faiths and keeps its labels, so that neither passes for Tradition.
    """
    draw = random.Random(0)
    on_faith = [NAMES.index(name) for name in ("Tradition", "Universalism: tolerance")]
    fitting = [
        text
        for text in texts
        if text.argument.premise.startswith(("I ", "I'")) and not text.codes[..., on_faith].any()
    ]
    draw.shuffle(fitting)
    shortest = sorted(fitting[: 2 * count], key=lambda text: len(text.argument.premise))[:count]
    return [
        replace(text, argument=Argument(introduction.format(faith) + text.argument.premise))
        for text in shortest
        for introduction in [draw.choice(INTRODUCTIONS)]
        for faith in draw.sample(FAITHS, 2)
    ]


def unlabelled():
    """For a teacher to score: the arguments that labelled.tsv lacks, and a sample of the rest."""
    known = {text.argument.premise for text in labelled() if text.round < LAST_ROUND}
    # By hash, which is a random order.
    rows = [row for _, row in sorted(real_texts().items()) if row["Premise"].strip() not in known]
    arguments, passages = [r for r in rows if "Stance" in r], [r for r in rows if "Stance" not in r]
    for row in arguments + passages[:UNLABELLED_PASSAGES]:
        yield [row.get(column) for column in TEXT_HEADER]


def write(path, texts, labels):
    arguments = (text.argument for text in texts)
    rows = (
        [argument.conclusion, argument.stance, argument.premise, *row.ravel().tolist()]
        for argument, row in zip(arguments, labels.round(4), strict=True)
    )
    write_rows(path, HEADER, rows)


def write_rows(path, header, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter="\t").writerows([header, *rows])
