"""Further waves of a study: their names, their settings, and how their columns match."""

from typing import Any

from axiolens.app.opened import Opened
from axiolens.app.record import Record, Setup, State
from axiolens.app.store import CHANGING, Study
from axiolens.errors import InputError
from axiolens.scored import columns
from axiolens.scored.factors import entries
from axiolens.taxonomy import name_key

MOST_WAVES = 50
SHARED = ("model", "per", "level", "any_language", "score_non_answers", "missing")
"""Scores can be compared only if every wave has these as the first has."""


def new_wave(study: Study) -> Study:
    with CHANGING:
        names, whole = names_of(study), study.read()
        if len(names) >= MOST_WAVES:
            raise InputError(f"A study takes up to {MOST_WAVES} waves.")
        free = (f"Wave {n}" for n in range(len(names) + 1, 2 * MOST_WAVES + 2))
        name = next(name for name in free if name not in names.values())
        study.change()  # to the present format: the earlier release would show wave 1 alone
        setup = Setup(interviewer=whole.setup.interviewer)
        return study.further.create(Record(name=name, wave=name, setup=setup, readable=True))


def awaited(study: Study) -> list[Study]:
    """What is being scored before the study can be shown: itself, or the waves that it had.

    Its codes may be of any of those. A wave that is new holds nothing up.
    """
    if (state := study.read().state) is not State.SCORED:
        return [study] if state is State.SCORING else []
    return [wave for wave, own in study.waves() if own.state is State.SCORING and own.texts]


def names_of(study: Study) -> dict[str, str]:
    """By each wave's id, the first one's included."""
    return {study.id: study.read().wave} | {wave.id: own.wave for wave, own in study.waves()}


def rename(wave: Study, name: str) -> None:
    with CHANGING:
        others = names_of(wave.whole or wave)
        if any(name_key(own) == name_key(name) for key, own in others.items() if key != wave.id):
            raise InputError(f"Another wave is called {name!r}. Choose another name.")
        wave.change(wave=name, **{"name": name} if wave.whole else {})


def with_shared(study: Study, setup: Setup) -> Setup:
    if not study.whole:
        return setup
    first = study.whole.read().setup
    return setup.model_copy(update={name: getattr(first, name) for name in SHARED})


def listed(study: Study) -> list[dict[str, Any]]:
    parts = [(study, study.read()), *study.waves()]
    return [
        {"id": part.id, "files": list(part.files())[:3]}
        | own.model_dump(mode="json", include={"wave", "state", "texts", "scored", "error"})
        for part, own in parts
    ]


def notes_of(study: Study) -> list[str]:
    parts = [study.read(), *(own for _, own in study.waves() if own.state is State.SCORED)]
    return [f"{own.wave}: {n}" if len(parts) > 1 else n for own in parts for n in own.notes]


def earlier_columns(opened: Opened) -> dict[str, list[str]]:
    """What a new wave's columns can be matched to."""
    source = opened.source
    questions = [source.data.column_names[column] for column in source.layout.texts[:1]]
    if columns.QUESTION in source.layout.ours:
        questions = list(entries(source.own(columns.QUESTION))[0])
    ours = {source.data.column_names[at] for at in source.layout.ours.values()}
    ours |= {within[0] for within in opened.waves.values() if within}
    others = [column["name"] for column in opened.columns if column["name"] not in ours]
    return {"questions": questions, "columns": others}


def matched(setup: Setup, texts: list[str], questions: list[str]) -> dict[str, str]:
    """The user's matches and, for the other text columns, the plain ones. "" is a new question."""
    known = {name_key(question): question for question in questions}
    usual = {name: known.get(name_key(name), "") for name in texts}
    if len(texts) == len(questions) == 1:
        usual = {texts[0]: questions[0]}
    renamed = usual | setup.renamed
    taken = [renamed[name] or name for name in texts]
    if twice := [name for name in taken if taken.count(name) > 1]:
        raise InputError(f"Two text columns are matched to {twice[0]!r}. Change one of them.")
    return renamed
