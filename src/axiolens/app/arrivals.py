"""Uploads. They wait in a hidden study until the last is whole, so all are added or none."""

import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PurePosixPath

from fastapi import HTTPException

from axiolens.app import archive, waves
from axiolens.app.homes import Homes
from axiolens.app.record import Record, Setup, State
from axiolens.app.store import CHANGING, Store, Study, file_name
from axiolens.app.wording import counted
from axiolens.errors import InputError

_IDLE_SECONDS = 900


def begin(homes: Homes, store: Store, model: str) -> Study:
    with CHANGING:
        _delete_strays(store, lambda study, own: own.state is State.ARRIVING and _is_idle(study))
        homes.check_place(store, spare=1)  # its files may be meant for a study that is there
        return store.create(Record(name="Study", state=State.ARRIVING, setup=Setup(model=model)))


def add_piece(homes: Homes, arrival: Study, name: str, offset: int, piece: Path) -> None:
    """A large file comes in pieces, each of which goes on where the last has ended."""
    held = [path.stat().st_size for path in arrival.files().values()]
    homes.check_export(sum(held) + piece.stat().st_size, len(held) + (not offset))
    if not offset:
        arrival.add_files({name: piece})
        return
    target = arrival.place_for(name)
    if not target.is_file() or target.stat().st_size != offset:
        raise InputError(f"A part of {target.name} was lost on its way. Add it again.")
    with target.open("ab") as file, piece.open("rb") as more:
        shutil.copyfileobj(more, file)


def finish(homes: Homes, store: Store, arrival: Study, into: Study | None) -> Study:
    """The study that has the files now: a new one, the draft `into`, or a new wave of `into`."""
    files = arrival.files()
    export = archive.export_among(files)
    if into and export:
        raise InputError("That is a whole study. Open it from the list of studies.")
    if not into:
        _delete_strays(store, lambda _, own: own.state is State.DRAFT)
        homes.check_place(store, spare=1)  # the arrival gives way
    if export:
        return archive.unpack(export, store, homes)
    whole = into.whole or into if into else None
    held = [study.files() for study in (whole, *(w for w, _ in whole.waves()))] if whole else []
    homes.check_files([path.stat().st_size for own in (files, *held) for path in own.values()])
    record = Record(name=_title(list(files)), setup=arrival.read().setup)
    target = into or store.create(record)
    if into and into.read().state is State.SCORED:
        target = waves.new_wave(into)
    try:
        target.add_files(files)
    except BaseException:
        if target != into:
            target.delete()
        raise
    target.change(error=None, read_as={})
    return target


def _delete_strays(store: Store, which: Callable[[Study, Record], bool]) -> None:
    """No list shows them, so nobody else would."""
    for study in store.studies():
        with CHANGING, suppress(HTTPException, InputError, OSError):
            if (record := study.read()).is_stray and which(study, record):
                study.delete()


def _is_idle(arrival: Study) -> bool:
    last = max(path.stat().st_mtime for path in (arrival.folder, *arrival.files().values()))
    return time.time() - last > _IDLE_SECONDS


def _title(names: list[str]) -> str:
    first, *inside = PurePosixPath(names[0]).parts
    if len(names) > 1 and not inside:
        return f"{first[:150]} and {counted(len(names) - 1, 'more file')}"
    return file_name(first if inside else PurePosixPath(first).stem).strip() or "Study"
