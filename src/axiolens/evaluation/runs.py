"""Scoring a run file against a label file, as the shared task did."""

from pathlib import Path
from typing import Any

from axiolens.datasets.valueeval import positions, read_arguments, read_labels, topics
from axiolens.errors import InputError
from axiolens.evaluation.bootstrap import compare, intervals
from axiolens.evaluation.metrics import summarise
from axiolens.sources.cells import cell_text
from axiolens.sources.dispatch import read_table

_BASELINES = "aristotle"  # the organisers' team name


def evaluate_run(
    run: Path,
    labels: Path,
    *,
    arguments: Path | None = None,
    other_run: Path | None = None,
    leaderboard: Path | None = None,
) -> dict[str, Any]:
    gold = read_labels(labels)
    predicted = read_labels(run).aligned(gold.ids, gold.names, reference=gold.source)
    groups = gold.ids
    if arguments := arguments or _arguments_beside(labels):
        texts = read_arguments(arguments)
        rows = positions(list(texts), gold.ids, source=str(arguments), reference=gold.source)
        in_file_order = topics(list(texts.values()))
        groups = [in_file_order[row] for row in rows]
    result = summarise(predicted, gold.flags, gold.names)
    result["interval"] = intervals(predicted, gold.flags, groups)
    result["resampled"] = {
        "by": "conclusion" if arguments else "argument",
        "units": len(set(groups)),
    }
    if other_run:
        other = read_labels(other_run).aligned(gold.ids, gold.names, reference=gold.source)
        result["comparison"] = compare(predicted, other, gold.flags, groups)
    if leaderboard:
        result["leaderboard"] = _place(result["f1"], leaderboard)
    return result


def _arguments_beside(labels: Path) -> Path | None:
    """The shared task names `arguments-SPLIT.tsv` after `labels-SPLIT.tsv`."""
    _, found, split = labels.name.partition("labels")
    beside = labels.with_name(f"arguments{split}")
    return beside if found and beside.is_file() else None


def _place(f1: float, leaderboard: Path) -> dict[str, Any]:
    table = read_table(leaderboard, expected=["team", "F1"])
    team, column = table.index("team"), table.index("F1")
    best: dict[str, float] = {}
    for row in table.rows():
        name, score = cell_text(row[team]), cell_text(row[column])
        try:
            best[name] = max(best.get(name, 0), float(score.replace(",", ".")))
        except ValueError as error:
            raise InputError(
                f"{table.name}: the F1 of {name!r} is {score!r}, no number."
            ) from error
    best.pop(_BASELINES, None)
    # Published figures have three decimals, so a run ties with any that it rounds to.
    ahead = [score for score in best.values() if score > round(f1, 3)]
    return {"place": len(ahead) + 1, "teams": len(best)}
