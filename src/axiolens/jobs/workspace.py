"""The folder beside an output in which an unfinished job keeps its work."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock, Timeout

from axiolens import stamps
from axiolens.errors import InputError
from axiolens.files import atomic, is_clutter, is_draft
from axiolens.jobs.job import Job
from axiolens.progress import Reporter

_STAMP, _LOCK = "job.json", "lock"
SCORES, SHARDS, COUNTS = "scores.sqlite", "shards", "counts"


@contextmanager
def workspace(output: Path, job: Job, reporter: Reporter) -> Iterator[Path]:
    """Yield a folder that holds only work which is valid for this job, and remove it on success.

    Saved scores are filed under their text, so they outlive a change of input or options.
    """
    folder = output.resolve().with_name(f"{output.resolve().name}.resume")
    if folder.exists() and not (folder.is_dir() and all(map(_is_ours, folder.iterdir()))):
        raise InputError(f"{folder} is in the way. Move it, or choose another output.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / _LOCK).acquire(blocking=False)
    except Timeout as error:
        raise InputError(f"Another run is writing {output}. Wait for it to end.") from error
    with lock:
        now = _stamp(job)
        before = json.loads((folder / _STAMP).read_bytes()) if (folder / _STAMP).exists() else now
        changed = stamps.changed(before, now)
        stale = {"model", "version of axiolens"} & set(changed)
        if changed:
            rest = "Starting again." if stale else "The output is made afresh."
            reporter.note(f"The {' and '.join(changed)} changed since the unfinished run. {rest}")
        elif (folder / _STAMP).exists():
            reporter.note("Going on with the unfinished run.")
        for entry in folder.iterdir():
            kept = entry.name in (_LOCK, _STAMP) or (entry.name.startswith(SCORES) and not stale)
            if entry.is_dir() and changed:
                shutil.rmtree(entry)
            elif entry.is_file() and not kept:
                entry.unlink()
        with atomic(folder / _STAMP) as draft:
            draft.write_text(json.dumps(now), encoding="utf-8")
        yield folder
    shutil.rmtree(folder)


def _is_ours(entry: Path) -> bool:
    if entry.name == _STAMP:
        return entry.read_bytes().startswith(b'{"version of axiolens"')
    named = entry.name in (SHARDS, COUNTS) or entry.name.startswith(SCORES)
    stamped = named and entry.with_name(_STAMP).exists()
    return stamped or entry.name == _LOCK or is_draft(entry) or is_clutter(entry)


def _stamp(job: Job) -> stamps.Stamp:
    parts = {
        "version of axiolens": version("axiolens"),
        "model": job.folder.hash,
        "options": {key: value for key, value in asdict(job.settings).items() if key != "model"},
        "input": job.inputs.digest,
    }
    return stamps.stamp(parts)
