"""Where a job's table goes, and what it may replace there."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from axiolens.errors import InputError
from axiolens.files import sha256
from axiolens.jobs.settings import Settings
from axiolens.models.folder import ModelFolder
from axiolens.overwriting import check_file
from axiolens.scored import columns as scored
from axiolens.scored.sidecar import read_sidecar
from axiolens.sources.dispatch import read_table
from axiolens.sources.formats import format_of, output_format
from axiolens.sources.writing import unguarded
from axiolens.taxonomy import name_key, schwartz

_RUN_IDS = (["Argument ID"], ["Text-ID", "Sentence-ID"])
_GOLD_LABELS = re.compile(r"(level1-)?labels\b|.*gold", re.IGNORECASE)


@dataclass(frozen=True)
class Output:
    """A file, a folder of shards or standard output.

    Args:
        path: None is standard output.
        as_json: Whether standard output gets JSON Lines.
        ray: The address of a cluster, which writes a folder of shards.
        force: Replace what is not an earlier output.
    """

    path: Path | None = None
    as_json: bool = False
    ray: str | None = None
    force: bool = False

    def format(self, settings: Settings) -> str:
        if self.path:
            return "parquet" if self.ray else output_format(self.path)
        return "jsonl" if self.as_json else "csv" if settings.layout == "scores" else "tsv"

    def check(
        self, inputs: Sequence[Path], settings: Settings, columns: Sequence[str] | None = None
    ) -> None:
        """Refuse an output that would take the place of something of the user's.

        Args:
            inputs: The files and folders to be scored.
            settings: Of the job.
            columns: Those of the inputs, once they are known.
        """
        if self.path is None:
            if self.ray:
                raise InputError("--ray writes a folder of Parquet shards. Name it with -o.")
            return
        if not self.ray:
            metadata = [Path(settings.reading.metadata)] if settings.reading.metadata else []
            is_own = partial(_is_from_detect, model=settings.model, inputs=columns)
            check_file(self.path, is_own, force=self.force, inputs=[*inputs, *metadata])
        for path in inputs:
            zipped = (settings.reading.format or format_of(path)) == "zip" and path.is_file()
            if zipped and self.ray not in (None, "local"):
                raise InputError(
                    f"{path} would be unpacked on this computer, where the cluster's nodes cannot "
                    "read it. Unpack it into a folder that they share, and name that folder."
                )
            if self.path.resolve().parent.is_relative_to(path.resolve()):
                raise InputError(
                    f"{self.path} would become a part of the input {path}. Write it elsewhere."
                )


def _is_from_detect(path: Path, model: str, inputs: Sequence[str] | None) -> bool:
    """A scored table that still has its sidecar's hash or, with no hash to go by, our layout."""
    sidecar = read_sidecar(path)
    if sidecar and sidecar.table_hash:
        return sidecar.table_hash == sha256(path)
    taxonomy = (sidecar.model if sidecar else ModelFolder.open(model).manifest).taxonomy
    values = {name for level in (*taxonomy.levels, *schwartz().levels) for name in level.names}
    columns = read_table(path).columns
    if [column for column in columns if column not in values] in _RUN_IDS:
        return not _GOLD_LABELS.match(path.name)  # gold labels have a run's very layout
    bare = [re.sub(f"^({scored.PREFIX})+", "", column) for column in columns]
    if bare[-1:] == [scored.LANGUAGE]:  # ours is never the last
        return False
    while bare and bare[-1] in (*values, *scored.LATER_COLUMNS):
        bare.pop()
    # A column before ours that no input has was put there by somebody.
    theirs = {name_key(unguarded(column)) for column in columns[: len(bare)][:-3]}
    known = map(name_key, [*(inputs or ()), scored.QUESTION, scored.TEXT])
    added = inputs is not None and not theirs <= set(known)
    return bare[-3:] == [scored.ROW, scored.STATUS, scored.VALUES] and not added
