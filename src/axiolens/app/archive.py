"""A whole study as one zip file, and back."""

import shutil
import zipfile
from collections.abc import Callable
from pathlib import Path

from axiolens.app.commands import FINAL_CODES, commands
from axiolens.app.downloads import table_file
from axiolens.app.durable import flush
from axiolens.app.migration import OLD_CODES, OLD_SAMPLE
from axiolens.app.opened import Opened
from axiolens.app.record import Record, State, load
from axiolens.app.sheets import final_codes
from axiolens.app.store import CHANGING, FILES, HISTORY, RECORD, SCORED, Store, Study
from axiolens.errors import InputError
from axiolens.files import scratch_folder
from axiolens.scored.sidecar import sidecar_path

_SCORES = (SCORED, sidecar_path(Path(SCORED)).name)
_RESULTS = (*_SCORES, HISTORY, OLD_CODES, OLD_SAMPLE)
_ABOUT = """\
This is a study from axiolens. Drop the zip file on the app to open it again.
In this folder, these commands repeat it:

"""


def pack(study: Study, opened: Opened | None, path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, file in study.files().items():
            archive.write(file, f"{FILES}/{name}")
        if opened:
            with opened.coding() as coded:
                codes = final_codes(coded) if coded.finals() else None
            if codes:
                archive.writestr(FINAL_CODES, table_file(codes, "csv"))
        with CHANGING:
            record = study.read()
            for name in (RECORD, HISTORY, *(_SCORES if opened else ())):
                if (study.folder / name).exists():
                    archive.write(study.folder / name, name)
        lines = commands(study, record.asked)
        archive.writestr("README.txt", _ABOUT + "\n".join(lines) + "\n")


def unpack(path: Path, store: Store, check_size: Callable[[int, int], None]) -> Study:
    """Make a new study of an export.

    Args:
        path: The zip file.
        store: Where the study goes.
        check_size: Is told how many bytes and files it would have, and may refuse.
    """
    try:
        with zipfile.ZipFile(path) as archive, scratch_folder() as scratch:
            members = [member for member in archive.infolist() if not member.is_dir()]
            check_size(sum(member.file_size for member in members), len(members))
            return _restore(archive, store, scratch)
    except InputError:
        raise
    except (zipfile.BadZipFile, KeyError, RuntimeError, ValueError, EOFError) as error:
        raise InputError(
            "This zip file is not a study that axiolens exported. If it holds your texts, unpack "
            "it and drop the folder."
        ) from error


def _restore(archive: zipfile.ZipFile, store: Store, scratch: Path) -> Study:
    def extracted(name: str, target: Path) -> Path:
        with archive.open(name) as content, target.open("wb") as file:
            shutil.copyfileobj(content, file)
        flush(target)
        return target

    names, record = archive.namelist(), load(Record, extracted(RECORD, scratch / RECORD))
    study = store.create(record.model_copy(update={"state": State.DRAFT}))
    try:
        for name in names:
            if name.startswith(f"{FILES}/") and not name.endswith("/"):
                study.add_file(name.removeprefix(f"{FILES}/"), extracted(name, scratch / "file"))
        if record.state is State.SCORED:
            for name in set(_RESULTS) & set(names):
                extracted(name, study.folder / name)
            study.change(state=State.SCORED)
    except BaseException:
        study.delete()
        raise
    return study
