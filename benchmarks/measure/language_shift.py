"""How alike a model scores translations and their English originals.

    python -m benchmarks.measure.language_shift MODEL [--limit N]

For each language, on a held-out fifth of the parallel texts: the correlation of a value's scores
with those for the English, as a mean over the values, and the shift of each value's mean. The
Bible's verses are only recorded apart: they were not translated from the English, and only nine
languages have them. So are the held-out short answers, which a model translated. On Zhihu: the
Chinese originals' official F1 less that of their English translations, with a paired interval.

This command reads the fifth that may guide a recipe. The other fifth is read once, when
`benchmarks.build` has finished a model, and its figures go into the manifest and the card.
"""

import argparse
from collections import defaultdict
from contextlib import closing
from dataclasses import replace

import numpy as np

from axiolens import Argument
from axiolens.datasets.valueeval import read_split
from axiolens.detection.analysis import Analysis
from axiolens.detection.loading import load_scorer
from axiolens.detection.running import carry_out
from axiolens.evaluation.bootstrap import compare
from axiolens.evaluation.validation import Predictions
from axiolens.models.cache import CachedScorer
from axiolens.models.decisions import Decisions
from axiolens.models.folder import ModelFolder
from axiolens.models.manifest import LanguageFigures
from axiolens.texts.language import ENGLISH
from axiolens.texts.screening import Screen
from axiolens.texts.tidying import tidy
from axiolens.training.output.card import write_card
from axiolens.training.output.folder import write_manifest
from benchmarks.build.translations import GUIDING, JUDGING, VERSES, part_of, short_answers
from benchmarks.shared import DATA, VALUEEVAL, record, rows_of

LEAST_CORRELATION, MOST_SHIFT = 0.90, 0.02
SHORT = "short-answers"


def texts_of(part, limit):
    """For each language, its rows of (source, English, translation)."""
    rows = defaultdict(list)
    for path in sorted((DATA / "parallel").glob("*.tsv")):
        of_source = defaultdict(list)
        for row in rows_of(path):
            if part_of(row["en"]) == part:
                of_source[row["lang"]].append((path.stem, row["en"], row["text"]))
        for language, some in of_source.items():
            rows[language] += some[:limit]
    for language, english, text in short_answers():
        if part_of(english) == GUIDING and not limit:
            rows[language].append((SHORT, english, text))
    return dict(sorted(rows.items()))


def scores_by_level(texts, manifest, scorer):
    """As `detect` reads them, in passages, but with no text left out."""
    screen = Screen(keeps_all=True)
    readings = Analysis(manifest, None, screen).split(list(map(Argument, texts)))
    scores = {}
    for level in manifest.levels:
        plan = Analysis(manifest, level, screen).plan_for(readings, None, per_passage=True)
        scores[level] = np.array([reading.mean for reading in carry_out(plan, scorer)])
    return scores


def likeness(english, translated, names):
    pairs = zip(english.T, translated.T, strict=True)
    correlations = [float(np.corrcoef(first, second)[0, 1]) for first, second in pairs]
    gaps = translated - english
    largest = np.abs(gaps.mean(0)).argmax()
    return {
        "texts": len(gaps),
        "correlation": float(np.mean(correlations)),
        "largest_shift": float(gaps[:, largest].mean()),
        "its_standard_error": float(gaps[:, largest].std(ddof=1) / np.sqrt(len(gaps))),
        "its_value": names[largest],
    }


def measure(rows, manifest, scorer):
    """One language's figures for the record, and those for the manifest."""
    sources, *sides = zip(*rows, strict=True)
    english, translated = (scores_by_level(texts, manifest, scorer) for texts in sides)
    taxonomy, main = manifest.taxonomy, manifest.taxonomy.level()

    def among(chosen):
        return likeness(english[main.name][chosen], translated[main.name][chosen], main.names)

    counted, shifts = ~np.isin(sources, [VERSES, SHORT]), {}
    for level in manifest.levels:
        means = (translated[level] - english[level])[counted].mean(0).round(4).tolist()
        shifts[level] = dict(zip(taxonomy.level(level).names, means, strict=True))
    found = among(counted)
    reached = (
        found["correlation"] >= LEAST_CORRELATION and abs(found["largest_shift"]) <= MOST_SHIFT
    )
    found |= {
        "reaches_the_targets": reached,
        "shifts": shifts[main.name],
        "with_verses": among(np.array(sources) != SHORT),
        "by_source": {name: among(np.array(sources) == name) for name in sorted(set(sources))},
    }
    correlation = round(found["correlation"], 4)
    return found, LanguageFigures(texts=found["texts"], correlation=correlation, shifts=shifts)


def zhihu(manifest, scorer):
    """The comparison, and the originals' figures in the manifest's form."""
    main, rows = (
        manifest.taxonomy.level(),
        read_split(VALUEEVAL, "validation-zhihu", manifest.taxonomy),
    )
    meta = {row["Argument ID"]: row for row in rows_of(VALUEEVAL / "meta-arguments-c.tsv")}
    originals = [
        replace(
            argument,
            premise=tidy(meta[id_]["Premise Chinese"]).text,
            conclusion=tidy(meta[id_]["Conclusion Chinese"]).text,
        )
        for id_, argument in zip(rows.ids, rows.arguments, strict=True)
    ]
    decisions, gold = Decisions(manifest.taxonomy, manifest.levels), rows.labels[main.name]
    chinese, english = (
        Predictions.of(decisions, scorer.logits(texts), main)
        for texts in (originals, rows.arguments)
    )
    figures = chinese.figures(gold, rows.topics, main)
    found = {
        "originals": figures["f1"],
        "translations": english.figures(gold, rows.topics, main)["f1"],
        "correlation": likeness(english.scores, chinese.scores, main.names)["correlation"],
        **compare(chinese.found, english.found, gold, rows.topics)["f1"],
    }
    return found, figures


def write(folder, languages, language_figures, originals):
    manifest, main = folder.manifest, folder.manifest.taxonomy.main
    views = manifest.validation[main] | {"zhihu-originals": originals}
    changes = {
        "languages": (ENGLISH, *languages),
        "language_figures": language_figures,
        "validation": manifest.validation | {main: views},
    }
    manifest = manifest.model_copy(update=changes)
    write_manifest(manifest, folder.path)
    write_card(manifest, folder.path.name, folder.path)


def measure_all(folder, part, limit=None):
    """The record, and each language's figures and Zhihu's for the manifest."""
    results, stored = {}, {}
    with closing(CachedScorer(load_scorer(folder), None)) as scorer:
        for code, rows in texts_of(part, limit).items():
            results[code], stored[code] = measure(rows, folder.manifest, scorer)
            line = "{texts} texts, r = {correlation:.3f}, {largest_shift:+.3f} in {its_value}"
            print(code, line.format(**results[code]), flush=True)
        on_zhihu, originals = zhihu(folder.manifest, scorer)
    return {"languages": results, "zhihu": on_zhihu}, stored, originals


def judge(folder):
    """The model then lists English and the languages that reach both targets."""
    found, language_figures, originals = measure_all(folder, JUDGING)
    record(f"language-shift-{folder.path.name}", found)
    passed = [
        code for code, figures in found["languages"].items() if figures["reaches_the_targets"]
    ]
    write(folder, passed, language_figures, originals)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--limit", type=int, help="texts of each source and language")
    given = parser.parse_args()
    measure_all(ModelFolder.open(given.model), GUIDING, given.limit)
