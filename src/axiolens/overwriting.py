"""The rule for an output that exists: a command replaces only what it wrote itself."""

from collections.abc import Callable, Iterable
from pathlib import Path

from axiolens.errors import AxiolensError, InputError, Setting, listing
from axiolens.files import is_clutter

_FORCE = Setting("force", True)


def check_file(
    output: Path,
    is_own: Callable[[Path], bool],
    *,
    force: bool,
    inputs: Iterable[Path | None] = (),
) -> None:
    """Refuse an output that would replace a user's file. Call this before any long work."""
    if not output.exists():
        return
    _refuse_inputs(output, inputs)
    if force or not output.stat().st_size:
        return
    try:
        if is_own(output):
            return
    except AxiolensError:
        pass  # what cannot be read is not ours
    raise InputError(
        f"{output} exists, and is not this command's own, unchanged output. "
        "Choose another name, or add ",
        _FORCE,
        " to replace it.",
    )


def check_folder(
    output: Path,
    own_entries: Callable[[Path], Iterable[str]],
    *,
    force: bool,
    inputs: Iterable[Path | None] = (),
) -> set[str]:
    """The same for a folder. Returns the entries that an earlier run wrote, which may go."""
    if not output.is_dir():
        check_file(output, lambda _: False, force=force, inputs=inputs)
        return set()
    _refuse_inputs(output, inputs)
    own = set(own_entries(output))
    others = sorted(e.name for e in output.iterdir() if e.name not in own and not is_clutter(e))
    if others and not force:
        raise InputError(
            f"{output} already exists, and holds {listing(others, 3)}, which this command did not "
            "write. Choose another output, or add ",
            _FORCE,
            " to write into it.",
        )
    return own


def _refuse_inputs(output: Path, inputs: Iterable[Path | None]) -> None:
    for path in inputs:
        if path and path.exists() and output.samefile(path):
            raise InputError(f"{output} is also an input. Choose another name for the output.")
