"""A study's sample, and what its coders have made of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa

from axiolens import study as studying
from axiolens.app.opened import Opened
from axiolens.app.record import Coder, Codes, Draw, flush, load, save
from axiolens.app.store import CHANGING, CODES, SAMPLE, Study, file_name
from axiolens.errors import InputError, Setting, listing
from axiolens.files import atomic
from axiolens.sources.dispatch import read_table
from axiolens.sources.table import Table
from axiolens.sources.writing import write_table
from axiolens.study.coding.cells import NO_VALUE, TEXT, WORDING
from axiolens.study.findings import MODEL
from axiolens.study.levels import choose_level
from axiolens.taxonomy import Level

SETTLED = "settled"
LARGEST_SAMPLE, MOST_CODERS, LONGEST_NAME = 10_000, 30, 40


def codes_of(study: Study) -> Codes | None:
    with CHANGING:
        return load(Codes, study.folder / CODES) if (study.folder / CODES).exists() else None


def drawn(study: Study) -> Codes:
    if not (codes := codes_of(study)):
        raise InputError("This study has no sample yet. Draw one under “Coding”.")
    return codes


@contextmanager
def changing(study: Study) -> Iterator[Codes]:
    """The codes, which are on disk when the block ends."""
    with CHANGING:
        yield (codes := drawn(study))
        save(codes, study.folder / CODES)


def level_of(opened: Opened, codes: Codes) -> Level:
    return choose_level(opened.source, codes.draw.level)


def sample_of(opened: Opened, codes: Codes) -> pa.Table:
    """The blank sheet. It is stored, so that no later version can draw other texts."""
    sheet: pa.Table = opened.kept.get(
        ("sample", codes.draw.model_dump_json()),
        lambda: read_table(opened.study.folder / SAMPLE, name="The sample").read_all(),
    )
    return sheet.slice(0, codes.draw.size)


def fresh_sheet(opened: Opened, draw: Draw) -> pa.Table:
    if draw.size > LARGEST_SAMPLE:
        raise InputError(Setting("size"), f" can be at most {LARGEST_SAMPLE:,}.")
    return studying.sample(opened.source, draw.size, by=draw.by, seed=draw.seed, level=draw.level)


def store_sample(study: Study, sheet: pa.Table, codes: Codes) -> None:
    """The sheet goes first. It begins with the one before it, so the old codes still fit it."""
    with atomic(study.folder / SAMPLE) as draft:
        write_table(Table.of(sheet), draft, "parquet")
        flush(draft)
    save(codes, study.folder / CODES)


def draw_sample(opened: Opened, draw: Draw) -> None:
    """Draw the sample, or make it larger."""
    draw.level = choose_level(opened.source, draw.level).name
    sheet = fresh_sheet(opened, draw)
    with CHANGING:
        codes = codes_of(opened.study)
        if codes and draw.size <= codes.draw.size:
            raise InputError(f"The sample has {codes.draw.size:,} texts, and can only grow.")
        if codes:
            check_continues(sheet, sample_of(opened, codes))
        codes = codes.model_copy(update={"draw": draw}) if codes else Codes(draw=draw)
        store_sample(opened.study, sheet, codes)


def check_continues(larger: pa.Table, sheet: pa.Table) -> None:
    if larger.slice(0, len(sheet)).to_pydict() != sheet.to_pydict():
        raise InputError("That draw does not begin with this study's sample. Discard it first.")


def discard_sample(study: Study) -> None:
    with CHANGING:
        for name in (CODES, SAMPLE):
            (study.folder / name).unlink(missing_ok=True)
        study.change(
            asked=study.read().asked.model_copy(update={"coded": False, "precision": None})
        )


def add_coder(codes: Codes, name: str) -> Coder:
    """A coder's name is also that of their sheet."""
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME or file_name(f"{name}.x") != f"{name}.x" or name[0] == ".":
        raise InputError(
            f"Give the coder a name of up to {LONGEST_NAME} characters, without any of "
            '/ \\ : * ? " < > |.'
        )
    if name.casefold() in (MODEL, SETTLED, *(coder.name.casefold() for coder in codes.coders)):
        raise InputError(f"The name {name!r} is taken. Choose another.")
    if len(codes.coders) >= MOST_CODERS:
        raise InputError(f"A study takes up to {MOST_CODERS} coders.")
    codes.coders.append(coder := Coder(name=name))
    return coder


def coder_named(codes: Codes, name: str) -> Coder:
    for coder in codes.coders:
        if coder.name == name:
            return coder
    raise InputError(f"This study has no coder {name!r}.")


def next_for(coder: Coder) -> int:
    """Past the sample's size if the coder has finished."""
    return max(coder.codes, default=0) + 1


def check_position(codes: Codes, position: int) -> None:
    if not 1 <= position <= codes.draw.size:
        raise InputError(f"The sample has {codes.draw.size:,} texts.")


def set_code(coder: Coder, position: int, values: list[str] | None, level: Level) -> None:
    """Nobody may skip a text, since the texts that are left would be no random sample."""
    if unknown := set(values or ()) - set(level.names):
        raise InputError(f"The codebook has no value {listing(sorted(unknown))}.")
    if values is None and position < next_for(coder) - 1:
        raise InputError("Later texts have been coded since. Change this code instead.")
    if position > next_for(coder):
        raise InputError("An earlier text has no code yet. Reload the page.")
    if values is None:
        coder.codes.pop(position, None)
    else:
        coder.codes[position] = [name for name in level.names if name in values]


def text_at(opened: Opened, codes: Codes, position: int) -> dict[str, Any]:
    """What a coder may see: no score, no group and no one else's code."""
    check_position(codes, position)
    sheet = sample_of(opened, codes)
    line, names = sheet.slice(position - 1, 1).to_pylist()[0], sheet.column_names
    first_value = names.index(NO_VALUE) - len(level_of(opened, codes).values)
    context = names[names.index(TEXT) + 1 : first_value]
    return {
        "position": position,
        "text": line[TEXT],
        "question": line.get(WORDING) or line.get("question"),
        "context": {name: line[name] for name in context if line[name]},
    }


def disputes(codes: Codes) -> dict[int, dict[str, dict[str, list[str]]]]:
    """For each text and each value on which its coders differ, who said yes and who said no."""
    found: dict[int, dict[str, dict[str, list[str]]]] = {}
    for position in sorted({position for coder in codes.coders for position in coder.codes}):
        said = {c.name: c.codes[position] for c in codes.coders if position in c.codes}
        for value in dict.fromkeys(value for values in said.values() for value in values):
            if no := [name for name, values in said.items() if value not in values]:
                yes = [name for name in said if name not in no]
                found.setdefault(position, {})[value] = {"yes": yes, "no": no}
    return found


def settle(codes: Codes, position: int, value: str, there: bool | None) -> None:
    """None opens the question again."""
    if value not in disputes(codes).get(position, {}):
        raise InputError("The coders no longer differ on that. Reload the page.")
    if there is None:
        codes.settled.get(position, {}).pop(value, None)
    else:
        codes.settled.setdefault(position, {})[value] = there


def standing_settlements(codes: Codes) -> dict[int, dict[str, bool]]:
    """A settlement lapses when the coders come to agree."""
    return {
        position: {v: there for v, there in codes.settled.get(position, {}).items() if v in values}
        for position, values in disputes(codes).items()
    }
