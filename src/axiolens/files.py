"""Writing a file or folder whole or not at all, and telling files apart."""

import gc
import hashlib
import os
import secrets
import shutil
import stat
import sys
import tempfile
import traceback
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path


@contextmanager
def atomic(target: Path, drafts: Path | None = None, *, durable: bool = False) -> Iterator[Path]:
    """Yield a path to write a file to. It becomes `target` if the block succeeds.

    The draft lies beside `target`, or in the folder `drafts` on the same disk. A file that is
    replaced passes on its permissions. A `durable` one outlives a power cut that follows.
    """
    target = target.resolve()
    before = target.stat() if target.exists() else None
    with _draft_for(target, drafts) as draft:
        if before:
            draft.touch(0o600)  # the file may be private, so its draft is too
        yield draft
        if durable:
            sync(draft)
        if before:
            _take_permissions(draft, before)
        draft.replace(target)
    if durable:
        sync(target.parent)


def sync(path: Path) -> None:
    """Wait until a file's bytes, or a folder's names, are on the disk."""
    if sys.platform == "win32" and path.is_dir():
        return  # Windows opens no folder
    handle = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        if sys.platform == "darwin":  # whose fsync stops at the drive's cache
            import fcntl

            with suppress(OSError):  # a network drive may not know it
                fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
        os.fsync(handle)
    finally:
        os.close(handle)


@contextmanager
def atomic_folder(target: Path, replacing: Collection[str] = ()) -> Iterator[Path]:
    """Yield an empty folder to fill. It is published as `target` if the block succeeds."""
    with _draft_for(target.resolve(), None) as draft:
        draft.mkdir()
        if target.is_dir():
            _take_permissions(draft, target.stat())
        yield draft
        publish_folder(draft, target, replacing)


def publish_folder(draft: Path, target: Path, replacing: Collection[str] = ()) -> None:
    """Move a finished folder into place.

    Of what `target` holds, the entries named in `replacing` or in `draft` go, and the rest stays.
    """
    target = target.resolve()
    if not target.is_dir():
        target.unlink(missing_ok=True)
        draft.rename(target)
        return
    # Windows renames nothing onto a folder, and a mount point cannot be renamed anywhere.
    entries = sorted(draft.iterdir())
    for name in {*replacing, *(entry.name for entry in entries)}:
        remove(target / name)
    for entry in entries:
        shutil.move(entry, target / entry.name)
    draft.rmdir()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private temporary folder, which is gone after the block however that ends."""
    with tempfile.TemporaryDirectory(prefix="axiolens-") as folder, _closing_on_error():
        yield Path(folder)


def cache_folder() -> Path:
    """Where assembled models and teachers' scores are kept. All of it can be made again."""
    named = os.environ.get("AXIOLENS_CACHE")
    return Path(named).expanduser() if named else user_cache_path("axiolens", appauthor=False)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def is_draft(path: Path) -> bool:
    """A process that is killed outright leaves its draft behind."""
    return path.match(".*.????????.part")


def is_clutter(path: Path) -> bool:
    """What a file manager leaves in a folder that it has shown."""
    return path.name in (".DS_Store", "Thumbs.db", "desktop.ini")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def _draft_for(target: Path, drafts: Path | None) -> Iterator[Path]:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = (drafts or target.parent) / f".{target.name}.{secrets.token_hex(4)}.part"
    try:
        with _closing_on_error():
            yield draft
    finally:
        remove(draft)


@contextmanager
def _closing_on_error() -> Iterator[None]:
    """A traceback keeps half-read and half-written files open, and Windows deletes no open file."""
    try:
        yield
    except BaseException as error:
        # On a full disk, closing them fails once more, which is no news.
        report, sys.unraisablehook = sys.unraisablehook, lambda _: None
        cause: BaseException | None = error
        while cause:
            traceback.clear_frames(cause.__traceback__)
            cause = cause.__context__
        gc.collect()
        sys.unraisablehook = report
        raise


def _take_permissions(path: Path, before: os.stat_result) -> None:
    if hasattr(os, "chown"):
        for owner in (-1, before.st_uid):  # only root may give a file away
            with suppress(OSError):
                os.chown(path, owner, before.st_gid)
    with suppress(OSError):  # some network drives have no permissions
        path.chmod(stat.S_IMODE(before.st_mode))
