"""A zip file, which is read as the folder that it holds."""

import errno
import lzma
import unicodedata
import zipfile
import zlib
from collections import Counter
from contextlib import suppress
from pathlib import Path

from axiolens.errors import InputError
from axiolens.sources.formats import unreadable
from axiolens.sources.limits import Budget, TooLargeError

MAX_FILES = 100_000
_UNIX, _UTF8_FLAG = (3, 19), 0x800
ZIP_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    NotImplementedError,
    UnicodeError,
)


def unpack(path: Path, name: str, folder: Path) -> None:
    """zipfile keeps every file inside the folder, and stops each at the size that it declares."""
    try:
        with zipfile.ZipFile(path) as archive:
            files = [entry for entry in archive.infolist() if not entry.is_dir()]
            for entry in files:
                entry.filename = _own_name(entry)
            _check(files, path, name)
            folder.mkdir(parents=True)
            for entry in files:
                archive.extract(entry, folder)
    except (*ZIP_DAMAGE, OSError) as error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EACCES):
            raise
        raise unreadable(path, name, "a zip file") from error


def _own_name(entry: zipfile.ZipInfo) -> str:
    """macOS and Linux write UTF-8 without the flag that says so, and older Windows tools `\\`."""
    name = entry.filename
    if entry.create_system in _UNIX and not entry.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return unicodedata.normalize("NFC", name).replace("\\", "/")


def _check(files: list[zipfile.ZipInfo], path: Path, name: str) -> None:
    if len(files) > MAX_FILES:
        raise TooLargeError(f"{name} holds more than the limit of {MAX_FILES:,} files. Unpack it.")
    Budget(path, name, "Unpack it first.").check(sum(entry.file_size for entry in files))
    if any(entry.flag_bits & 1 for entry in files):
        raise InputError(f"{name} has a password. Unpack it first.")
    for twice, count in Counter(entry.filename.casefold() for entry in files).most_common(1):
        if count > 1:
            raise InputError(f"{name} holds {twice!r} twice. Unpack it, and rename one.")
