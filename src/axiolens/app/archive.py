"""A whole study as one zip file, and back."""

import shutil
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from fastapi import HTTPException

from axiolens.app import codebooks
from axiolens.app.commands import ALL_WAVES, CODEBOOK_FILE, FINAL_CODES, commands
from axiolens.app.copying import CODES, SCORES, copy_study
from axiolens.app.downloads import table_file
from axiolens.app.history import History
from axiolens.app.homes import Homes
from axiolens.app.opened import Opened
from axiolens.app.readers import check_scores
from axiolens.app.record import State
from axiolens.app.sheets import final_codes
from axiolens.app.store import CHANGING, FILES, HISTORY, RECORD, SCORED, Store, Study
from axiolens.errors import InputError
from axiolens.files import scratch_folder
from axiolens.scored.sidecar import sidecar_path
from axiolens.sources.archives import ZIP_DAMAGE
from axiolens.sources.isolation import isolated
from axiolens.sources.table import Table
from axiolens.sources.writing import write_table

_ABOUT = """\
This is a study from axiolens. Drop the zip file, or this folder, on the app to open it again.
In this folder, these commands repeat it:

"""


def pack(study: Study, opened: Opened | None, path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        if opened:
            _add_for_commands(archive, opened)
        for part in (study, *(wave for wave, _ in study.waves())):
            inside = part.folder.relative_to(study.folder)
            with CHANGING:
                record = part.read()
                archive.writestr((inside / RECORD).as_posix(), record.stored())
                for name in (name for name in CODES if (part.folder / name).exists()):
                    archive.write(part.folder / name, name)
            scores = SCORES if record.state is State.SCORED else ()
            for name in (*scores, *(f"{FILES}/{name}" for name in part.files())):
                archive.write(part.folder / name, inside / name)
        archive.writestr("README.txt", _ABOUT + "\n".join(commands(study)) + "\n")


def _add_for_commands(archive: zipfile.ZipFile, opened: Opened) -> None:
    with opened.coding() as coded:
        codes = final_codes(coded, coded.source) if coded.finals() else None
        level = coded.scheme.level if codebooks.has_one(coded) else None
    if level:
        archive.writestr(CODEBOOK_FILE, table_file(codebooks.as_table(level), "csv"))
    if codes:
        archive.writestr(FINAL_CODES, table_file(codes, "csv"))
    if len(opened.waves) > 1 and opened.source.sidecar:
        with scratch_folder() as scratch:
            write_table(Table.of(opened.source.data), scratch / ALL_WAVES, "parquet")
            archive.write(scratch / ALL_WAVES, ALL_WAVES)
        archive.writestr(sidecar_path(Path(ALL_WAVES)).name, opened.source.sidecar.to_bytes())


def export_among(files: Mapping[str, Path]) -> Path | None:
    """The zip file or the folder, if these are an export. It may lie within further folders."""
    first, *others = files.values()
    if not others and first.suffix.lower() == ".zip":
        try:
            with zipfile.ZipFile(first) as archive:
                return first if _record_among(archive.namelist()) else None
        except (*ZIP_DAMAGE, ValueError) as error:
            raise InputError(
                f"{first.name} is damaged or incomplete, or is no zip file. Get a new copy of it."
            ) from error
    return files[record].parent if (record := _record_among(list(files))) else None


def unpack(export: Path, store: Store, homes: Homes) -> Study:
    """Make a new study of an export."""
    with scratch_folder() as scratch:
        given = Study(export if export.is_dir() else _unzipped(export, scratch, homes))
        parts = [given, *(wave for wave, _ in given.waves())]
        homes.check_files([path.stat().st_size for p in parts for path in p.files().values()])
        History(given.folder / HISTORY).catch_up()
        for part in parts:
            if part.read().state is State.SCORED and (damaged := _damage(part)):
                part.change(
                    state=State.DRAFT,
                    error=f"The export's file {damaged} is damaged or missing. Score the texts "
                    "again: the codes are kept.",
                )
        if (name := given.read().name) in _names_in(store):  # or the wrong twin may be deleted
            given.change(name=f"{name[:185]} (imported)", created=datetime.now(UTC))
        return copy_study(given, store, with_scores=True)


def _names_in(store: Store) -> Iterator[str]:
    for study in store.studies():
        with suppress(HTTPException, InputError):
            if not (record := study.read()).is_stray:
                yield record.name


def _record_among(names: list[str]) -> str | None:
    """A user's own file of that name has none of a study's other parts beside it."""
    paths = {PurePosixPath(name.replace("\\", "/")): name for name in names}
    for record in sorted((p for p in paths if p.name == RECORD), key=lambda p: len(p.parts)):
        beside = {record.with_name(name) for name in (FILES, SCORED, *CODES)}
        if any(beside & {path, *path.parents} for path in paths):
            return paths[record]
    return None


def _unzipped(path: Path, scratch: Path, homes: Homes) -> Path:
    """zipfile keeps every file inside the folder, and stops each at the size that it declares."""
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        homes.check_export(size := sum(member.file_size for member in members), len(members))
        if 2 * size > shutil.disk_usage(scratch).free:
            raise InputError(f"Opening it takes {2 * size / 1e9:.1f} GB, which the disk lacks.")
        record = _record_among(archive.namelist())
        for member in members:
            found, member.filename = member.filename, member.filename.replace("\\", "/")
            try:
                extracted = Path(archive.extract(member, scratch))
            except (*ZIP_DAMAGE, RuntimeError, ValueError, FileExistsError) as error:
                if found != record and _can_do_without(member.filename):
                    for rest in _remains(scratch, member.filename):
                        rest.unlink()
                    continue
                raise InputError(
                    f"{path.name} is damaged in its file {found[:200]}. Get a new copy of it."
                ) from error
            if found == record:
                folder = extracted.parent
    return folder


def _can_do_without(name: str) -> bool:
    """Scores can be made again. The user's files and the codes cannot."""
    path = PurePosixPath(name)
    return FILES not in path.parts and path.name not in (RECORD, *CODES)


def _remains(scratch: Path, name: str) -> Iterator[Path]:
    ending = PurePosixPath(name).parts
    return (p for p in scratch.rglob("*") if p.is_file() and p.parts[-len(ending) :] == ending)


def _damage(study: Study) -> str | None:
    for name in SCORES:
        if not (study.folder / name).is_file():
            return name
    with suppress(InputError, OSError):
        return isolated(check_scores, study.folder / SCORED, files=[study.folder / SCORED])
    return SCORED
