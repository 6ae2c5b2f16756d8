"""The codes of format 1, which were kept by position in coding.json, as a history."""

from pathlib import Path

from pydantic import BaseModel

from axiolens.app.changes import (
    Known,
    Sample,
    Scheme,
    SetCode,
    SetCoder,
    SetSample,
    SetScheme,
    SetSettled,
)
from axiolens.app.history import History
from axiolens.app.record import Draw, load
from axiolens.app.store import HISTORY, Study
from axiolens.errors import InputError
from axiolens.files import atomic
from axiolens.sources.isolation import read_isolated
from axiolens.study.coding.codes import Mark
from axiolens.study.coding.sheets import read_codes
from axiolens.taxonomy import Taxonomy

OLD_CODES, OLD_SAMPLE = "coding.json", "sample.parquet"


class _Coder(BaseModel):
    name: str
    codes: dict[int, list[str]] = {}


class _Codes(BaseModel):
    format: int = 1
    draw: Draw
    coders: list[_Coder] = []
    settled: dict[int, dict[str, bool]] = {}


def migrate(study: Study, taxonomy: Taxonomy) -> None:
    """The old files stay as they are, and are not read again."""
    if (study.folder / HISTORY).exists() or not (study.folder / OLD_CODES).exists():
        return
    with atomic(study.folder / HISTORY, durable=True) as draft:
        _replay(study.folder, taxonomy, History(draft))
        study.change()  # to the present format, so that the earlier release adds no codes to it


def _replay(folder: Path, taxonomy: Taxonomy, history: History) -> None:
    old = load(_Codes, folder / OLD_CODES)
    level = taxonomy.level(old.draw.level)
    table = read_isolated(folder / OLD_SAMPLE, name=f"The study's file {OLD_SAMPLE}")
    lines = read_codes([table], level.names).coders[0].codes[: old.draw.size]
    texts = {position: Known(text=code.text) for position, code in enumerate(lines, 1)}
    named = {position for coder in old.coders for position in coder.codes} | set(old.settled)
    if not lines or not lines[0].ticket or not named <= set(texts):
        raise InputError(f"The study's files {OLD_CODES} and {OLD_SAMPLE} do not fit together.")
    draw = lines[0].ticket.draw
    sample = Sample(seed=draw.seed, by=list(draw.by), pools={"": draw.pool}, texts=list(texts))
    scheme = Scheme(level=level, directions=False)
    said = "Took over {} from an earlier version of axiolens"
    history.add(
        said.format("the sample"), [SetScheme(value=scheme), SetSample(value=sample)], texts
    )

    def mark(there: bool) -> Mark:
        return Mark.YES if there else Mark.NO

    for coder in old.coders:
        codes = [
            SetCode(coder=coder.name, text=at, value={n: mark(n in values) for n in level.names})
            for at, values in coder.codes.items()
        ]
        added = SetCoder(coder=coder.name, value=True)
        history.add(said.format(f"{coder.name}'s codes"), [added, *codes])
    settled = [
        SetSettled(text=at, category=name, value=mark(there))
        for at, values in old.settled.items()
        for name, there in values.items()
    ]
    history.add(said.format("the settlements"), settled)
