"""Scoring a study by its codebook's model, which lies in the study's folder."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

from axiolens.app import codebooks
from axiolens.app.changes import Scheme, SetScheme
from axiolens.app.codebook_learning import Fitted, encoder_for, encoder_named, taught
from axiolens.app.coded import Coded
from axiolens.app.copying import CODES, copy_study
from axiolens.app.history import History
from axiolens.app.opened import Opened
from axiolens.app.record import Asked, State
from axiolens.app.scorers import LEARNT
from axiolens.app.store import CHANGING, HISTORY, Store, Study
from axiolens.files import atomic
from axiolens.learning import learn
from axiolens.learning.coded import CodedTexts
from axiolens.learning.validation import LEAST_MEASURED
from axiolens.models.folder import ModelFolder

_STAMP = "codebook.stamp"


def start_study(opened: Opened, store: Store, scheme: Scheme) -> Study:
    """A new study of the same files, so that the first keeps its scores and its codes."""
    name, spoken = encoder_for(opened.source)
    encoder, none = encoder_named(name), CodedTexts.of([], scheme.level.names)
    learnt = learn.fit(encoder, codebooks.taxonomy_of(scheme.level), none, encoder.embed([]))
    study = copy_study(opened.study, store, with_scores=False)
    try:
        for file in CODES:
            (study.folder / file).unlink(missing_ok=True)
        History(study.folder / HISTORY).add("Wrote the codebook", [SetScheme(value=scheme)])
        title, now = f"{study.read().name[:185]} (codebook)", datetime.now(UTC)
        asked = study.read().asked.model_copy(update={"level": None, "centre": False})
        study.change(name=title, created=now, error=None, asked=asked)
        _use(study, learnt, learn.languages_of(encoder, spoken), 1, corrected=False)
    except BaseException:
        study.delete()
        raise
    return study


def update(opened: Opened, fitted: Fitted, languages: tuple[str, ...]) -> None:
    """Save the model, and mark the waves as waiting. The caller starts the scoring."""
    with opened.coding() as coded:
        drawn = [final for final in coded.finals().values() if not final.code.chosen]
        corrected = len(drawn) >= LEAST_MEASURED and not coded.gaps()
        _use(opened.study, fitted.learnt, languages, fitted.version, corrected=corrected)
        for wave, own in opened.study.waves():
            if own.state is State.SCORED:
                wave.change(state=State.SCORING)


def is_current(opened: Opened, coded: Coded) -> bool:
    """Whether the study's scores come from the codebook and the codes as they are now."""
    stamp, sidecar = opened.study.folder / _STAMP, opened.source.sidecar
    now = f"{taught(coded)} {sidecar and sidecar.model.hash}"
    return stamp.is_file() and stamp.read_text(encoding="utf-8") == now


def pack_model(fitted: Fitted, languages: tuple[str, ...], scratch: Path) -> Path:
    learn.save(fitted.learnt, languages, scratch / LEARNT)
    return Path(shutil.make_archive(str(scratch / "model"), "zip", scratch, LEARNT))


def _use(
    study: Study, learnt: learn.Learnt, languages: tuple[str, ...], version: int, *, corrected: bool
) -> None:
    with CHANGING:
        learn.save(learnt, languages, study.folder / LEARNT, force=True)
        with atomic(study.folder / _STAMP) as draft:
            model = ModelFolder.open(study.folder / LEARNT)
            draft.write_text(f"{version} {model.hash}", encoding="utf-8")
        record = study.read()
        setup = record.setup.model_copy(update={"model": f"{study.id}/{LEARNT}", "level": None})
        asked: Asked = record.asked.model_copy(update={"coded": corrected, "precision": None})
        study.change(setup=setup, asked=asked)
