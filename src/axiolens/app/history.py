"""A study's codes as a file that only grows, so that nothing is overwritten and all can be undone.

Use it through `Opened.coding`, which holds the lock and reads what has been added.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from fastapi import HTTPException
from pydantic import ValidationError

from axiolens.app.changes import (
    Change,
    Entry,
    Key,
    Known,
    Sample,
    Scheme,
    SetCode,
    SetCoder,
    SetSample,
    SetScheme,
    SetSettled,
)
from axiolens.errors import InputError, problems
from axiolens.files import sync

Kind = TypeVar("Kind", bound=Entry)
LARGEST = 200_000_000
"""In bytes, which is room for about 250,000 codes."""


class History:
    def __init__(self, path: Path) -> None:
        self._path, self._read_to = path, 0
        self.changes: list[Change] = []
        self.texts: dict[int, Known] = {}
        self.replaced: list[list[Entry]] = []
        """For each change, the entries that would restore what it replaced."""
        self.undone: set[int] = set()
        self.basis = 0
        """The last change of the scheme. A screen from before it may not save."""
        self._held: dict[Key, Entry] = {}

    @property
    def scheme(self) -> Scheme | None:
        return self.now(SetScheme()).value

    @property
    def sample(self) -> Sample | None:
        return self.now(SetSample()).value

    @property
    def coders(self) -> list[str]:
        return [entry.coder for entry in self.all(SetCoder)]

    def codes_of(self, coder: str) -> dict[int, SetCode]:
        return {entry.text: entry for entry in self.all(SetCode) if entry.coder == coder}

    def all(self, kind: type[Kind]) -> list[Kind]:
        return [entry for entry in self._held.values() if type(entry) is kind]

    def now(self, like: Kind) -> Kind:
        """The entry that holds for the same thing, which has no value if none does."""
        held = self._held.get(like.key)
        return held if isinstance(held, type(like)) else removal(like)

    def removal_of_all(self) -> list[Entry]:
        return list(map(removal, self._held.values()))

    def catch_up(self) -> None:
        """A last line without its end was cut off by a crash, and was never confirmed."""
        if not self._path.exists() or self._path.stat().st_size == self._read_to:
            return
        with self._path.open("rb") as file:
            file.seek(self._read_to)
            for line in (line for line in file if line.endswith(b"\n")):
                try:
                    self._apply(Change.model_validate_json(line))
                except (ValidationError, LookupError) as error:
                    why = problems(error) if isinstance(error, ValidationError) else "unknown text"
                    raise InputError(
                        f"The study's file {self._path.name} is damaged in line "
                        f"{len(self.changes) + 1:,} ({why})."
                    ) from error
                self._read_to += len(line)

    def add(
        self,
        said: str,
        entries: Iterable[Entry],
        texts: Mapping[int, Known] | None = None,
        *,
        coder: str | None = None,
        undoes: int | None = None,
    ) -> int | None:
        """Make a change, which is on disk when this returns its number. None if nothing changes."""
        last = {entry.key: entry for entry in entries}.values()
        new = [entry for entry in last if entry.value != self.now(entry).value]
        if not new:
            return None
        change = Change(said=said, coder=coder, undoes=undoes, texts=dict(texts or {}), entries=new)
        line = change.model_dump_json(exclude_none=True).encode() + b"\n"
        if self._read_to + len(line) > LARGEST:
            raise InputError(f"The history of codes is at its limit of {LARGEST / 1e6:g} MB.")
        with self._path.open("ab") as file:
            file.truncate(self._read_to)
            file.write(line)
        sync(self._path)
        if not self._read_to:
            sync(self._path.parent)
        self.catch_up()
        return len(self.changes)

    def undo(self, number: int) -> int:
        """Take back what no later change has touched, and say how many entries that leaves."""
        if not 0 < number <= len(self.changes) or number in self.undone:
            raise stale("That change has been taken back already.")
        change, replaced = self.changes[number - 1], self.replaced[number - 1]
        pairs = zip(change.entries, replaced, strict=True)
        back: list[Entry] = [old for new, old in pairs if self.now(new).value == new.value]
        kept = len(replaced) - len(back)
        whole = any(isinstance(entry, SetScheme | SetSample) for entry in replaced)
        if not back or (kept and whole) or self._scheme_after(number) != self.scheme:
            raise InputError("Later changes have replaced that one. Take those back first.")
        self._check_fits(back)
        self.add(f"Took back: {change.said}", back, coder=change.coder, undoes=number)
        return kept

    def last_by(self, coder: str) -> int | None:
        """The change that this coder's Undo takes back."""
        for number in range(len(self.changes), self.basis, -1):
            change = self.changes[number - 1]
            own = change.coder == coder and not change.undoes and number not in self.undone
            if own and all(self.now(entry).value == entry.value for entry in change.entries):
                return number
        return None

    def _scheme_after(self, number: int) -> Scheme | None:
        entries = (entry for change in self.changes[:number] for entry in change.entries)
        return [None, *(entry.value for entry in entries if isinstance(entry, SetScheme))][-1]

    def _check_fits(self, entries: list[Entry]) -> None:
        """No code may be left without its coder, its scheme or its place in the sample."""
        after = self._held | {entry.key: entry for entry in entries}
        held = [entry for entry in after.values() if entry.value is not None]
        coders = {entry.coder for entry in held if isinstance(entry, SetCoder)}
        drawn = {t for e in held if isinstance(e, SetSample) and e.value for t in e.value.texts}
        asked = any(isinstance(entry, SetScheme) for entry in held)
        for entry in held:
            if isinstance(entry, SetCode) and entry.coder not in coders:
                raise InputError(f"That would leave codes without their coder, {entry.coder}.")
            astray = isinstance(entry, SetCode) and not (entry.chosen or entry.text in drawn)
            if astray or not asked:
                raise InputError("Later changes build on that one. Take those back first.")

    def _apply(self, change: Change) -> None:
        self.texts |= change.texts
        for entry in change.entries:
            named = entry.value.texts if isinstance(entry, SetSample) and entry.value else []
            named = [entry.text] if isinstance(entry, SetCode | SetSettled) else named
            if not all(text in self.texts for text in named):
                raise LookupError
        if change.undoes:
            self.undone.discard(self.changes[change.undoes - 1].undoes or 0)
            self.undone.add(change.undoes)
        self.changes.append(change)
        self.replaced.append([self.now(entry) for entry in change.entries])
        for entry in change.entries:
            if entry.value is None:
                self._held.pop(entry.key, None)
            else:
                self._held[entry.key] = entry
            if isinstance(entry, SetScheme):
                self.basis = len(self.changes)


def removal(entry: Kind) -> Kind:
    blank: Kind = entry.model_copy(update={"value": None})  # type: ignore[assignment]
    return blank


def stale(why: str) -> HTTPException:
    """For a screen that shows what is no longer so."""
    return HTTPException(409, f"{why} Reload the page.")
