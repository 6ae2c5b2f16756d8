"""One text with all that a reader may ask of it: every value's passages and words."""

from dataclasses import replace
from typing import Any

import numpy as np

from axiolens.app.wording import why_unscored
from axiolens.argument import Argument
from axiolens.detection import evidence
from axiolens.detection.analysis import Analysis, Plan
from axiolens.detection.result import Span
from axiolens.detection.scored_text import Reading
from axiolens.models.decisions import Floats
from axiolens.taxonomy import Level, Taxonomy
from axiolens.taxonomy.directions import OPPOSED, THREATENED, directed
from axiolens.texts.status import Status
from axiolens.texts.words import word_places

_LEAST_DROP, _LEAST_SHARE, _MOST_IN_CONCLUSION = 0.02, 0.25, 40


def read_closely(analysis: Analysis, argument: Argument) -> Plan[dict[str, Any]]:
    """Words are weighed only in a short text, since each costs a run of the model."""
    (reading,) = yield from analysis.plan([argument], "passages")
    shown = {"text": argument.premise, "conclusion": argument.conclusion, "stance": argument.stance}
    if reading.status != Status.OK:
        status = str(reading.outcome)
        return shown | {"unscored": why_unscored(status), "status": status}
    short = len(reading.passages) <= evidence.PASSAGES_WITH_WORDS
    if short:
        everything = replace(reading, found=list(range(len(analysis.names))))
        yield from analysis.add_evidence([everything], "words")
    alone, in_conclusion = yield from _weigh_conclusion(analysis, argument, reading, short)

    values = []
    for column, name in enumerate(analysis.names):
        spans = {"words": reading.evidence.get(name, []), "in_conclusion": in_conclusion[column]}
        strongest = max((span.weight for part in spans.values() for span in part), default=0)
        least = max(_LEAST_SHARE * strongest, 0 if column in reading.found else _LEAST_DROP)
        values.append(
            {
                "score": float(reading.mean[column]),
                "threshold": float(analysis.thresholds[column]),
                "found": column in reading.found,
                "alone": None if alone is None else float(alone[column]),
                "passages": reading.scores[:, column].round(3).tolist(),
            }
            | (_directions(reading, column, name) if analysis.has_directions else {})
            | {
                key: [[span.start, span.end] for span in part if span.weight > least]
                for key, part in spans.items()
            }
        )
    return shown | {
        "passages": [[p.start, p.end] for p in reading.passages],
        "left_out": len(reading.all_passages) - len(reading.passages),
        "values": values,
    }


def _directions(reading: Reading, column: int, name: str) -> dict[str, Any]:
    _, threatened, opposed = reading.all_means[:, column].tolist()
    spans = reading.evidence.get(directed(OPPOSED, name), [])
    least = _LEAST_SHARE * max((span.weight for span in spans), default=0)
    return {
        THREATENED: threatened,
        OPPOSED: opposed,
        "is_opposed": column in reading.opposed,
        "against": [[span.start, span.end] for span in spans if span.weight > least],
    }


def about_values(taxonomy: Taxonomy, level: Level) -> list[dict[str, Any]]:
    """Each value with the broadest family that it belongs to, which gives it its colour."""
    families = taxonomy.coarse[-1].values if taxonomy.coarse else ()
    parents = {member: v.name for v in taxonomy.level().values for member in v.members}

    def family(name: str, members: tuple[str, ...]) -> int:
        if level is taxonomy.fine:
            name = parents.get(name, name)
        main = set(members) if level in taxonomy.coarse else {name}
        shared = [len(main & set(broad.members)) for broad in families]
        return int(np.argmax(shared)) if shared else 0

    return [
        {"name": v.name, "description": v.description, "family": family(v.name, v.members)}
        for v in level.values
    ]


def _weigh_conclusion(
    analysis: Analysis, argument: Argument, reading: Reading, short: bool
) -> Plan[tuple[Floats | None, list[list[Span]]]]:
    """The text's scores without its conclusion, and for each value that one's weighty words."""
    if not (conclusion := argument.conclusion):
        return None, [[] for _ in analysis.names]
    words = word_places(conclusion) if short else []
    if not 1 < len(words) <= _MOST_IN_CONCLUSION:
        words = []
    lessened = [
        replace(argument, conclusion=conclusion[:start] + conclusion[end:]) for start, end in words
    ]
    alone, *others = yield from analysis.plan([Argument(argument.premise), *lessened])
    spans = [
        [
            Span(start, end, conclusion[start:end], float(score - other.mean[column]))
            for (start, end), other in zip(words, others, strict=True)
        ]
        for column, score in enumerate(reading.mean)
    ]
    return alone.mean, spans
