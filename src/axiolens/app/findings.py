"""A study's profile, as the report's own sentences, charts and tables."""

from collections import Counter
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from axiolens import study as studying
from axiolens.app import charts, coding
from axiolens.app.browsing import rows_asked
from axiolens.app.coded import Coded
from axiolens.app.commands import commands
from axiolens.app.opened import Opened
from axiolens.app.record import Asked
from axiolens.app.wording import for_screen
from axiolens.errors import InputError, Setting
from axiolens.reports import reliability, sentences, tables
from axiolens.reports.methods_section import methods, references
from axiolens.scored import columns
from axiolens.stamps import digest
from axiolens.study.coding.sampling import pool_of
from axiolens.study.findings import Profile
from axiolens.texts.language import language_name
from axiolens.texts.status import Status, language_in

_ENOUGH_TO_STUDY = 30


@dataclass(frozen=True)
class Found:
    profile: Profile
    stamp: str
    """Of all that the profile depends on, by which a download is known to match the screen."""


def find(opened: Opened, asked: Asked) -> Found:
    name, question = opened.study.read().name, asked.question()
    codes, version = None, 0
    if asked.coded:
        with opened.coding() as coded:
            version = len(coded.history.changes)
            codes, waiting = coding.to_correct_by(coded), _uncoded_waves(coded)
        _refuse_if_asked_about(opened, asked, waiting)
    stamp = digest([name, asked.model_dump_json(), version, len(opened.source.data)])

    def work_out() -> Found:
        profile = studying.profile(opened.source, question, codes or ())
        return Found(replace(profile, name=name), stamp)

    return opened.profiles.get(stamp, work_out)


def on_screen(opened: Opened, asked: Asked, width: int) -> dict[str, Any]:
    if remnant := _remnant(opened, asked):
        return {"remnant": remnant}
    found = find(opened, asked)
    profile = found.profile
    paragraphs = methods(profile)
    cautions = [
        sentences.meaning(profile),
        sentences.what_clear_means(profile),
        reliability.standing(profile),
    ]
    return {
        "stamp": found.stamp,
        "basis": sentences.basis(profile),
        "answers": [_answer(answer) for answer in sentences.answers(profile)],
        "cautions": list(filter(None, cautions)),
        "warnings": for_screen(profile.warnings),
        "notes": for_screen(profile.notes),
        "charts": charts.on_screen(profile, width),
        "tables": list(map(_plain, _tables(profile))),
        "methods": [*paragraphs, *references(paragraphs)],
        "commands": commands(opened.study, asked),
    }


def agreement(opened: Opened) -> dict[str, Any]:
    """How well the coders agree with each other, and the model with them."""
    with opened.coding() as coded:
        level, waiting = coded.scheme.level.name, _uncoded_waves(coded)
    where = [f"{column}!={name}" for column, name in waiting]
    profile = find(opened, Asked(coded=True, level=level, where=where)).profile
    assert profile.coding
    return {
        "coded_twice": profile.coding.coded_twice,
        "low_alpha": reliability.LOW_ALPHA,
        "tables": [_plain(t) for t in [*tables.agreement(profile), tables.accuracy(profile)] if t],
    }


def _uncoded_waves(coded: Coded) -> list[tuple[str, str]]:
    """Each as a column and its entry."""
    begun = {coded.history.texts[text].wave for text in coded.finals()}
    return [within for wave, within in coded.waves.items() if within and wave not in begun]


def _refuse_if_asked_about(opened: Opened, asked: Asked, uncoded: list[tuple[str, str]]) -> None:
    for wave in uncoded:
        if np.isin(pool_of(opened.source, wave), rows_asked(opened, asked)).any():
            raise InputError(
                f"No text of the wave “{wave[1]}” is coded yet, so its findings cannot be "
                "corrected. Draw and code more texts under “Coding”, or untick ",
                Setting("coded"),
                ".",
            )


def _answer(answer: sentences.Answer) -> dict[str, Any]:
    statements = [
        {
            **{part: getattr(said, part) for part in ("value", "claim", "detail", "doubts")},
            "groups": said.groups[0].labels if said.groups else {},
            "typical": [
                {
                    "label": own.label,
                    "groups": own.group.labels if own.group else {},
                    "phrases": [phrase.words for phrase in own.phrases],
                }
                for own in said.typical
            ],
        }
        for said in answer.statements
    ]
    return asdict(replace(answer, statements=[])) | {"statements": statements}


def _remnant(opened: Opened, asked: Asked) -> dict[str, Any] | None:
    """Where most texts went unread for their language, the rest is whatever slipped through."""
    source = opened.source
    statuses = source.statuses(rows_asked(opened, asked))
    unread = Counter({code: n for status, n in statuses.items() if (code := language_in(status))})
    if unread.total() <= (scored := statuses[Status.OK]):
        return None
    language, column = unread.most_common(1)[0][0], source.layout.ours[columns.STATUS]
    said = (
        f"The model has read {scored:,} of {scored + unread.total():,} texts, which cannot stand "
        f"for the others. Most of those are in {language_name(language)}. Choose “Score again”, "
        "where the preview says which model reads them."
    )
    condition = f"{source.data.column_names[column]}={Status.OK}"
    return {"said": said, "scored": scored, "condition": scored >= _ENOUGH_TO_STUDY and condition}


def _plain(table: tables.Table) -> dict[str, Any]:
    return vars(table) | {"rows": [list(map(vars, row)) for row in table.rows]}


def _tables(profile: Profile) -> list[tables.Table]:
    listed = [tables.group_sizes(profile), *tables.levels(profile)]
    listed += [
        *tables.comparisons(profile),
        *tables.explained(profile),
        *tables.directions(profile),
    ]
    for slopes in (profile.trend_slopes, profile.time_slopes):
        listed += tables.slopes(profile, slopes)
    if 0 < len(profile.periods) <= tables.MOST_PERIODS:
        listed += tables.periods(profile)
    return [table for table in [*listed, tables.accuracy(profile)] if table]
