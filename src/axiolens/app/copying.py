"""A copy of a study with its waves and its codes."""

import shutil
from pathlib import Path

from axiolens.app.migration import OLD_CODES, OLD_SAMPLE
from axiolens.app.record import Record, State
from axiolens.app.store import CHANGING, FILES, HISTORY, SCORED, Store, Study
from axiolens.files import sync
from axiolens.scored.sidecar import sidecar_path

SCORES = (SCORED, sidecar_path(Path(SCORED)).name)
CODES = (HISTORY, OLD_CODES, OLD_SAMPLE)


def copy_study(study: Study, store: Store, *, with_scores: bool) -> Study:
    """Without scores it is a draft, whose further waves are scored as soon as it has been."""
    record = study.read()
    copy = store.create(Record(name=record.name, state=State.ARRIVING))
    try:
        scored = with_scores and record.state is State.SCORED
        for wave, own in study.waves():
            state = State.DRAFT if own.state is State.DRAFT else State.SCORING
            if scored:
                state = State.SCORED if own.state is State.SCORED else State.DRAFT
            _fill(copy.further.create(own, wave.folder.name), wave, own, state)
        _fill(copy, study, record, State.SCORED if scored else State.DRAFT)
    except BaseException:
        copy.delete()
        raise
    return copy


def _fill(copy: Study, study: Study, record: Record, state: State) -> None:
    for name in (*(f"{FILES}/{n}" for n in study.files()), *SCORES * (state is State.SCORED)):
        _copy(study.folder / name, copy.folder / name)
    with CHANGING:
        for name in (name for name in CODES if (study.folder / name).is_file()):
            _copy(study.folder / name, copy.folder / name)
    copy.change(**dict(record) | {"state": state, "readable": True})


def _copy(file: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, target)
    sync(target)
    sync(target.parent)
