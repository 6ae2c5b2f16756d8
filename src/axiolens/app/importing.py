"""From a study's files and its setup to a job. Only another process ever opens those files."""

from dataclasses import replace
from pathlib import Path

from axiolens.app.record import Setup
from axiolens.app.store import FILES, Study
from axiolens.errors import InputError, Setting
from axiolens.jobs.inputs import Source
from axiolens.jobs.job import Job, Settings
from axiolens.models.folder import ModelFolder
from axiolens.sources.documents.folders import expand
from axiolens.sources.formats import DOCUMENTS, TABLES, format_of
from axiolens.sources.options import ColumnNames, ReadOptions


def tables_of(study: Study) -> list[str]:
    return [name for name, path in study.files().items() if format_of(path) in TABLES]


def fitted(study: Study, setup: Setup, *, guess: bool) -> Setup:
    """Without what was said of files that are gone. One table among documents is about them."""
    files, tables = study.files(), tables_of(study)
    metadata = setup.metadata if setup.metadata in files else None
    if (
        guess
        and not metadata
        and len(tables) == 1
        and sum(format_of(p) in DOCUMENTS for p in files.values()) > 1
    ):
        metadata = tables[0]
    own = {name: reading for name, reading in setup.files.items() if name in files}
    return setup.model_copy(update={"metadata": metadata, "files": own})


def sources_of(study: Study, setup: Setup) -> dict[str, Source]:
    """Each table by its name, or else the folder of documents under the name ""."""
    files, root = study.files(), study.folder / FILES
    if not files:
        raise InputError("This study has no file yet. Add one.")
    texts = setup.text_column
    names = ColumnNames(
        text=texts[0] if texts and len(texts) == 1 else texts,
        conclusion=setup.conclusion_column,
        stance=setup.stance_column,
    )
    paths = list(files.values())
    if len(paths) > 1 and not all(format_of(path) == "zip" for path in paths):
        paths = [root] if setup.metadata else expand(root, FILES, lambda _: False)[0]
    if paths == [root]:
        own = ((name, r.encoding) for name, r in setup.files.items() if r.encoding)
        about = str(files[setup.metadata]) if setup.metadata in files else None
        options = replace(_options(setup), encodings=tuple(own), metadata=about)
        return {"": Source(root, FILES, options, names)}
    return {
        name: Source(
            path,
            f"{FILES}/{name}" if len(files) > 1 else path.name,
            _options(setup, name),
            names,
        )
        for name, path in files.items()
        if path in paths
    }


def job_of(
    study: Study, setup: Setup, model: ModelFolder, scratch: Path, *, as_previewed: bool = False
) -> Job:
    """The job reads from `scratch` until it ends."""
    if setup.text_column == []:
        raise InputError("Tick at least one of the ", Setting("text_column"), ".")
    sources, stored = sources_of(study, setup), study.read().read_as if as_previewed else {}
    first = next(iter(sources.values()))
    settings = Settings(
        model=setup.model,
        level=setup.level,
        per=setup.per,
        evidence="passages" if setup.per == "text" else None,
        directions=bool(model.manifest.directions),
        any_language=setup.any_language,
        missing=tuple(setup.missing),
        score_non_answers=setup.score_non_answers,
        interviewers=tuple(setup.interviewer),
        columns=first.names,
        reading=replace(first.options, metadata=setup.metadata and f"{FILES}/{setup.metadata}"),
    )
    given = [replace(own, options=stored.get(name, own.options)) for name, own in sources.items()]
    job = Job(given, settings, folder=model, scratch=scratch, isolate=True)
    if not job.rows:
        raise InputError(f"{first.name} has no rows.")
    if left := [name for name in study.files() if "" not in sources and name not in sources]:
        job.inputs.notes.append(f"Read the tables, and left out {', '.join(left[:5])}.")
    return job


def _options(setup: Setup, file: str = "") -> ReadOptions:
    reading = setup.files.get(file, setup)
    return ReadOptions(
        format=reading.input_format,
        encoding=reading.encoding,
        sheet=reading.sheet,
        skip_rows=reading.skip_rows,
        header_rows=reading.header_rows,
        totals=not setup.no_totals,
    )
