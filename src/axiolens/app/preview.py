"""What scoring a draft would do: each file as it will be read, who speaks, and which model fits."""

from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from axiolens.app import waves
from axiolens.app.importing import job_of, sources_of, tables_of
from axiolens.app.readers import first_rows, read_first_rows
from axiolens.app.record import Setup
from axiolens.app.scorers import Scorers
from axiolens.app.store import Study
from axiolens.app.wording import about_files
from axiolens.detection import advice
from axiolens.errors import AxiolensError
from axiolens.files import scratch_folder
from axiolens.jobs.census import Census
from axiolens.jobs.inputs import Source
from axiolens.jobs.job import Job
from axiolens.sources.formats import DOCUMENTS, WORKBOOKS, format_of
from axiolens.sources.isolation import isolated
from axiolens.taxonomy import name_key
from axiolens.texts.language import language_name
from axiolens.texts.transcripts import Transcripts

_MOST_FILES, _MOST_SPEAKERS = 12, 40


def preview(
    study: Study, setup: Setup, scorers: Scorers, earlier: dict[str, list[str]] | None
) -> dict[str, Any]:
    """As much as can be read, with the problem that stands in the way of scoring, if one does.

    What it settles is kept with the study, for scoring to obey.

    Args:
        study: A draft.
        setup: As on screen.
        scorers: The models to choose from.
        earlier: For a further wave, the study's questions and other columns.
    """
    documents = sum(format_of(path) in DOCUMENTS for path in study.files().values())
    shown: dict[str, Any] = {"files": [], "notes": [], "problem": None, "earlier": earlier}
    shown |= {"documents": documents, "tables": tables_of(study)}
    sources: dict[str, Source] = {}
    settled: dict[str, Any] = {"read_as": {}, "notes": []}
    with scratch_folder() as scratch:
        try:
            sources = sources_of(study, setup)
            if earlier and setup.text_column is None:
                setup.text_column = _same_questions(sources, earlier["questions"]) or None
            job = job_of(study, setup, scorers.folder(setup.model), scratch)
            shown |= _as_read(job, sources) | _about_texts(job, setup, scorers, bool(earlier))
            if earlier:
                setup.renamed = waves.matched(setup, shown["text_column"], earlier["questions"])
        except AxiolensError as error:
            (detail,) = about_files([error], study.folder, scratch)
            shown["problem"] = {"detail": detail, "setting": error.setting}
            first = islice(sources.items(), _MOST_FILES)
            shown["files"] = [{"name": name} | _glance(source) for name, source in first]
            settled["readable"] = bool(study.read().readable) or _has_rows(shown["files"])
        else:
            shown["notes"] = settled["notes"] = about_files(job.inputs.notes, study.folder, scratch)
            read = {source.path: source.options for source in job.inputs.sources}
            paths = {name: own.path.absolute() for name, own in sources.items() if name}
            settled["read_as"] = {name: read[path] for name, path in paths.items() if path in read}
            settled["readable"] = True
    with study.as_draft():
        study.change(setup=setup, **settled)
    return shown | {"setup": setup.model_dump(), "inputs": len(sources)}


def _as_read(job: Job, sources: dict[str, Source]) -> dict[str, Any]:
    names, files = {own.path.absolute(): name for name, own in sources.items()}, []
    for source, scan in islice(zip(job.inputs.sources, job.inputs.scans, strict=True), _MOST_FILES):
        found = source.open()
        texts = [found.table.columns[column] for column in found.texts]
        name = names.get(source.path, next(iter(sources)))
        own = {"name": name, "title": source.name, "count": scan.rows, "text_column": texts}
        files.append(own | first_rows(found.table) | {"sheets": _sheets(source)})
    first = job.inputs.sources[0].open()
    columns = first.table.columns
    return {
        "files": files,
        "texts": job.rows,
        "text_column": files[0]["text_column"],
        "conclusion_column": "" if first.conclusion is None else columns[first.conclusion],
        "stance_column": "" if first.stance is None else columns[first.stance],
    }


def _about_texts(job: Job, setup: Setup, scorers: Scorers, model_is_fixed: bool) -> dict[str, Any]:
    census, model = Census.of(job), job.folder
    usual = scorers.folder(scorers.usual)
    seconds = census.words * scorers.seconds_per_word(census.passages)
    names = dict.fromkeys([*scorers.names, setup.model])
    times = {name: advice.seconds_for(scorers.folder(name), usual, seconds) for name in names}
    better = (
        None if model_is_fixed else advice.recommend(model, census.languages, times[setup.model])
    )
    reads = model.manifest.languages
    speakers = Transcripts.joined(scan.transcripts for scan in job.inputs.scans)
    return {
        "languages": [
            {"name": language_name(code), "texts": n, "read": setup.any_language or code in reads}
            for code, n in census.languages.most_common()
        ],
        "estimated": census.estimated,
        "seconds": times,
        "advice": better
        and {"model": better.model, "said": better.said, "here": better.model in scorers.names},
        "speakers": [speaker._asdict() for speaker in speakers.speakers[:_MOST_SPEAKERS]],
        "without_interviewer": speakers.without_interviewer,
    }


def _same_questions(sources: dict[str, Source], questions: list[str]) -> list[str]:
    known = set(map(name_key, questions))
    columns = _glance(next(iter(sources.values())))["columns"]
    return [column["name"] for column in columns if name_key(column["name"]) in known]


def _has_rows(files: list[dict[str, Any]]) -> bool:
    return any(file["rows"] or file["sheets"] for file in files)


def _glance(source: Source) -> dict[str, Any]:
    """What can be shown of a file by itself, whatever is wrong with it or with the others."""
    shown = {"title": source.name, "columns": [], "rows": [], "sheets": _sheets(source)}
    with suppress(AxiolensError):
        shown |= isolated(read_first_rows, source, files=[source.path])
    return shown


def _sheets(source: Source) -> list[str]:
    from axiolens.sources.workbooks import sheet_names

    book = Path(source.options.metadata or source.path)
    if book.is_file() and (source.options.format or format_of(book)) in WORKBOOKS:
        with suppress(AxiolensError):
            return isolated(sheet_names, book, files=[book])
    return []
