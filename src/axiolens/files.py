"""Writing a file or folder whole or not at all, and telling files apart."""

import hashlib
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic(target: Path, drafts: Path | None = None) -> Iterator[Path]:
    """Yield a path to write a file or folder to; it becomes `target` if the block succeeds.

    The draft lies beside `target`, or in the folder `drafts` on the same disk.
    """
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = (drafts or target.parent) / f".{target.name}.{secrets.token_hex(4)}.part"
    try:
        yield draft
        draft.replace(target)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        draft.unlink(missing_ok=True)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
