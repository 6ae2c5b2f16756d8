"""What `axiolens detect` shows of one text, and of its example."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from axiolens.argument import Argument
from axiolens.cli.display import print_table
from axiolens.detection.analysis import require_directions
from axiolens.detection.detector import Detector
from axiolens.detection.result import Detection, json_fields
from axiolens.errors import Message, as_flag
from axiolens.jobs.settings import UNCALIBRATED, Machine, Settings
from axiolens.models.decisions import OPPOSED_FROM
from axiolens.models.folder import ModelFolder
from axiolens.progress import Reporter
from axiolens.scored.columns import OK
from axiolens.taxonomy.directions import OPPOSED, THREATENED, directed
from axiolens.texts.language import language_name
from axiolens.texts.status import Status, language_in

EXAMPLE = Path(__file__).with_name("example.csv")


def print_example(settings: Settings, reporter: Reporter, machine: Machine) -> None:
    from axiolens.sources.columns import TextColumns
    from axiolens.sources.dispatch import read_table

    detector = _detector(settings, reporter, machine)
    texts = list(TextColumns.find(read_table(EXAMPLE)).all_arguments())
    for argument, found in zip(texts, detector.detect_many(texts), strict=True):
        named = ", ".join(f"{name} {score:.2f}" for name, score in _listed(found).items())
        print(f"{argument.premise}\n    {named or ('no value' if found.scores else found.status)}")


def print_one(
    argument: Argument,
    settings: Settings,
    reporter: Reporter,
    machine: Machine,
    *,
    as_json: bool,
) -> None:
    detector, evidence = _detector(settings, reporter, machine), settings.evidence
    found = detector.detect(argument, evidence=evidence or False)
    if as_json:
        print(json.dumps(found, default=json_fields))
    elif found.status != OK:
        print(f"Not scored: {found.status}.{_hint(found.status, settings.model)}")
    elif not _listed(found):
        print("No value passes its threshold.")
    else:
        spans = {
            name: " | ".join(s.text for s in where[:5]) for name, where in found.evidence.items()
        }
        limits = {name: detector.thresholds.get(name, OPPOSED_FROM) for name in _listed(found)}
        table: dict[str, Iterable[object]] = {"Value": limits, "Score": _listed(found).values()}
        table["Threshold"] = limits.values()
        if settings.directions:
            table["Threatened"] = [found.directions[THREATENED].get(name, "") for name in limits]
        if evidence:
            table["Evidence"] = map(spans.get, limits)
        print_table(list(table), zip(*table.values(), strict=True))


def _listed(found: Detection) -> dict[str, float]:
    """The found values and then the opposed ones, with their scores."""
    opposed = {directed(OPPOSED, name): found.directions[OPPOSED][name] for name in found.opposed}
    return {name: found.scores[name] for name in found.values} | opposed


def _detector(settings: Settings, reporter: Reporter, machine: Machine) -> Detector:
    detector = Detector(
        settings.model,
        level=settings.level,
        any_language=settings.any_language,
        missing=settings.missing,
        interviewer=settings.interviewers,
        score_non_answers=settings.score_non_answers,
        threads=machine.threads,
        device=machine.device,
    )
    if settings.directions:
        require_directions(bool(ModelFolder.open(settings.model).manifest.directions))
    if not detector.calibrated:
        reporter.note(UNCALIBRATED)
    return detector


def _hint(status: str, model: str) -> str:
    if code := language_in(status):
        from axiolens.detection.remarks import ways_to_score

        ways = ways_to_score(Counter([status]), ModelFolder.open(model))
        return Message(f" It seems to be in {language_name(code)}. ", *ways).worded(as_flag)
    return " To score it anyway, add --score-non-answers." if status == Status.NON_ANSWER else ""
