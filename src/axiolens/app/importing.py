"""From a study's files and its setup to a job, and to a preview of what that job will read."""

from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from axiolens.app.record import Setup
from axiolens.app.store import FILES, Study
from axiolens.app.wording import as_control, for_screen
from axiolens.errors import AxiolensError, InputError, Setting
from axiolens.jobs.job import Job, Settings
from axiolens.models.folder import ModelFolder
from axiolens.sources.cells import cell_text
from axiolens.sources.dispatch import files_of, read_table
from axiolens.sources.formats import DOCUMENTS, TABLES, WORKBOOKS, format_of
from axiolens.sources.options import ColumnNames, ReadOptions
from axiolens.sources.table import Table

_ROWS, _CHARACTERS = 8, 300


def input_of(study: Study) -> tuple[Path, str]:
    """The one file or the folder of them all, and what messages call it."""
    files = list(study.files().values())
    if not files:
        raise InputError("This study has no file yet. Add one.")
    return (files[0], files[0].name) if len(files) == 1 else (study.folder / FILES, FILES)


def first_setup(study: Study, model: str) -> Setup:
    """Nothing is carried over from other files. One table among documents is about them."""
    tables = _tables(study)
    documents = sum(format_of(path) in DOCUMENTS for path in study.files().values())
    return Setup(model=model, metadata=tables[0] if len(tables) == 1 and documents > 1 else None)


def job_of(study: Study, setup: Setup, model: ModelFolder) -> Job:
    if setup.text_column == []:
        raise InputError("Tick at least one of the ", Setting("text_column"), ".")
    texts = setup.text_column
    settings = Settings(
        model=setup.model,
        level=setup.level,
        per=setup.per,
        evidence="passages" if setup.per == "text" else None,
        any_language=setup.any_language,
        missing=tuple(setup.missing),
        score_non_answers=setup.score_non_answers,
        columns=ColumnNames(
            text=texts[0] if texts and len(texts) == 1 else texts,
            conclusion=setup.conclusion_column,
            stance=setup.stance_column,
        ),
        reading=_reading(study, setup),
    )
    path, name = input_of(study)
    job = Job([path], settings, name, model)
    if not job.rows:
        raise InputError(f"{name} has no rows.")
    return job


def preview(study: Study, setup: Setup, model: ModelFolder) -> dict[str, Any]:
    """As much as can be read, with the problem that stands in the way of scoring, if one does."""
    shown: dict[str, Any] = {"columns": [], "rows": [], "notes": [], "problem": None}
    try:
        job = job_of(study, setup, model)
    except AxiolensError as error:
        shown["problem"] = {"detail": error.worded(as_control), "setting": error.setting}
        with suppress(AxiolensError):
            shown |= _first_rows(_first_table(study, setup))
    else:
        found = job.inputs.sources[0].open()
        names = found.table.columns
        shown |= _first_rows(found.table) | {
            "notes": for_screen(job.inputs.notes),
            "texts": job.rows,
            "text_column": [names[column] for column in found.texts],
            "conclusion_column": "" if found.conclusion is None else names[found.conclusion],
            "stance_column": "" if found.stance is None else names[found.stance],
        }
    return shown | _kinds(study, setup)


def _reading(study: Study, setup: Setup) -> ReadOptions:
    metadata = study.files().get(setup.metadata) if setup.metadata else None
    return ReadOptions(
        format=setup.input_format,
        encoding=setup.encoding,
        sheet=setup.sheet,
        header_rows=setup.header_rows,
        metadata=str(metadata) if metadata else None,
    )


def _tables(study: Study) -> list[str]:
    return [name for name, path in study.files().items() if format_of(path) in TABLES]


def _first_table(study: Study, setup: Setup) -> Table:
    path, name = input_of(study)
    (first, *_), _ = files_of(path, _reading(study, setup))
    return read_table(first, _reading(study, setup), name=name)


def _first_rows(table: Table) -> dict[str, Any]:
    def shortened(cell: object) -> str:
        text = cell_text(cell)
        return text if len(text) <= _CHARACTERS else text[:_CHARACTERS] + "…"

    labels = table.labels
    return {
        "columns": [{"name": name, "label": labels.get(name, "")} for name in table.columns],
        "rows": [list(map(shortened, row)) for row in islice(table.rows(), _ROWS)],
    }


def _kinds(study: Study, setup: Setup) -> dict[str, Any]:
    """What decides which controls are of use."""
    from axiolens.sources.workbooks import sheet_names

    kinds = {path: setup.input_format or format_of(path) for path in study.files().values()}
    books = [path for path, kind in kinds.items() if kind in WORKBOOKS]
    return {
        "sheets": sheet_names(books[0]) if books else [],
        "documents": sum(kind in DOCUMENTS for kind in kinds.values()),
        "tables": _tables(study),
    }
