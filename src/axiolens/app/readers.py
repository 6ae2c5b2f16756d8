"""What the app has another process read. That one need not import the server to do so."""

from itertools import islice
from pathlib import Path
from typing import Any

from axiolens.app.wording import excerpt
from axiolens.jobs.inputs import Source
from axiolens.scored.table import open_scored
from axiolens.sources.cells import cell_text
from axiolens.sources.dispatch import files_of, read_table
from axiolens.sources.table import Table

_ROWS, _CHARACTERS = 8, 300


def read_first_rows(source: Source) -> dict[str, Any]:
    (first, *_), _ = files_of(source.path, source.options)
    return first_rows(read_table(first, source.options, name=source.name))


def first_rows(table: Table) -> dict[str, Any]:
    labels, rows = table.labels, islice(table.rows(), _ROWS)
    return {
        "columns": [{"name": name, "label": labels.get(name, "")} for name in table.columns],
        "rows": [[excerpt(cell_text(cell), _CHARACTERS) for cell in row] for row in rows],
    }


def check_scores(path: Path) -> None:
    _ = open_scored(path).scores
