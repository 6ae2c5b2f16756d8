"""The shared task's files: arguments, labels and runs, joined by id."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from axiolens.argument import Argument
from axiolens.datasets.labelled import LabelledArguments, parse_flag
from axiolens.errors import InputError, listing, suggestion
from axiolens.sources.cells import cell_text
from axiolens.sources.columns import ID, TextColumns
from axiolens.sources.dispatch import read_table
from axiolens.taxonomy import Taxonomy, name_key


@dataclass(frozen=True)
class Labels:
    """A label file or a run: one row of 0s and 1s for each id."""

    source: str
    ids: list[str]
    names: list[str]
    flags: NDArray[np.bool_]

    def aligned(
        self, ids: Sequence[str], names: Sequence[str], *, reference: str
    ) -> NDArray[np.bool_]:
        """The flags in the order of `ids` and `names`. A column left out counts as 0."""
        rows = positions(self.ids, ids, source=self.source, reference=reference)
        wanted = {name_key(name): column for column, name in enumerate(names)}
        flags = np.zeros((len(ids), len(names)), dtype=bool)
        for column, name in enumerate(self.names):
            if name_key(name) not in wanted:
                raise InputError(
                    f"{self.source} has a column {name!r} that {reference} does not know. "
                    + suggestion(name, names)
                )
            flags[:, wanted[name_key(name)]] = self.flags[rows, column]
        return flags


def positions(
    have: Sequence[str], want: Sequence[str], *, source: str, reference: str
) -> list[int]:
    """Where each wanted id is. The two lists must hold the same ids."""
    where = {id_: row for row, id_ in enumerate(have)}
    faults = []
    if missing := [id_ for id_ in want if id_ not in where]:
        faults.append(f"{len(missing):,} missing ({listing(missing, 5)})")
    if unknown := sorted(where.keys() - set(want)):
        faults.append(f"{len(unknown):,} unknown ({listing(unknown, 5)})")
    if faults:
        raise InputError(
            f"The ids in {source} do not match those in {reference}: {' and '.join(faults)}. "
            "Check that both files are of the same split."
        )
    return [where[id_] for id_ in want]


def read_labels(path: Path) -> Labels:
    table = read_table(path, expected=[ID])
    id_column = table.index(ID)
    columns = [i for i, name in enumerate(table.columns) if i != id_column and name.strip()]
    names = [table.columns[column].strip() for column in columns]
    _refuse_repeats(table.name, "columns", names)
    ids, flags = [], []
    for row in table.rows():
        ids.append(cell_text(row[id_column]).strip())
        flags.append([parse_flag(row[column]) for column in columns])
        if None in flags[-1]:
            column = columns[flags[-1].index(None)]
            raise InputError(
                f"{table.name}, id {ids[-1]!r}: column {table.columns[column]!r} holds "
                f"{cell_text(row[column])[:40]!r}, not 0 or 1. `detect --layout run` writes runs."
            )
    if not ids:
        raise InputError(f"{table.name} has a header but no rows.")
    _refuse_repeats(table.name, "ids", ids)
    return Labels(table.name, ids, names, np.array(flags, dtype=bool))


def read_arguments(path: Path) -> dict[str, Argument]:
    table = read_table(path, expected=[ID])
    id_column, columns = table.index(ID), TextColumns.find(table)
    ids = [cell_text(row[id_column]).strip() for row in table.rows()]
    _refuse_repeats(table.name, "ids", ids)
    return dict(zip(ids, columns.all_arguments(), strict=True))


def read_split(folder: Path, split: str, taxonomy: Taxonomy) -> LabelledArguments:
    """One split's arguments with their labels, at the finer level too if that file is there."""
    files = [folder / f"arguments-{split}.tsv"]
    arguments = read_arguments(files[0])
    sources = {taxonomy.main: folder / f"labels-{split}.tsv"}
    if taxonomy.fine and (fine := folder / f"level1-labels-{split}.tsv").exists():
        sources[taxonomy.fine.name] = fine
    labels = {}
    for level, path in sources.items():
        found, names = read_labels(path), taxonomy.level(level).names
        present = set(map(name_key, found.names))
        if absent := [name for name in names if name_key(name) not in present]:
            raise InputError(f"{path} has no column for {listing(absent)}. Check the taxonomy.")
        labels[level] = found.aligned(list(arguments), names, reference=str(files[0]))
        files.append(path)
    texts = list(arguments.values())
    return LabelledArguments(list(arguments), texts, labels, topics(texts), files)


def topics(arguments: Sequence[Argument]) -> list[str]:
    """What to split and resample by: the conclusion, or the text itself where there is none."""
    return [" ".join((a.conclusion or a.premise).casefold().split()) for a in arguments]


def _refuse_repeats(source: str, kind: str, names: list[str]) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"{source} repeats these {kind}: {listing(repeated)}. Keep one of each.")
