"""SPSS's missing codes, which are empty cells in a study's scores, for a download to SPSS."""

from collections import defaultdict
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from axiolens.app.importing import sources_of
from axiolens.app.opened import Opened
from axiolens.files import scratch_folder
from axiolens.jobs.inputs import Inputs
from axiolens.scored import columns
from axiolens.scored.table import ScoredTable
from axiolens.sources.arrays import MISSING, metadata, with_metadata
from axiolens.sources.isolation import isolated
from axiolens.sources.table import Table
from axiolens.taxonomy import name_key

_HAS_CODES, _CODES_OF = b"has codes", b"codes of"


def source_for(opened: Opened, kind: str) -> ScoredTable:
    """For SPSS, the codes are further columns, which so follow their rows into any download."""
    source, data = opened.source, opened.source.data
    declaring = [at for at, field in enumerate(data.schema) if metadata(field, MISSING)]
    if kind != "sav" or not declaring:
        return source
    stored = _in_the_files(opened)
    for at in declaring:
        if own := stored.get(name_key((field := data.field(at)).name)):
            rows = pc.index_in(source.own(columns.DOCUMENT), pa.array(own.keys()))
            beside = with_metadata(pa.field(f"\0{at}", pa.string()), _CODES_OF, str(at))
            data = data.set_column(at, with_metadata(field, _HAS_CODES, str(at)), data[at])
            data = data.append_column(beside, pa.array(own.values()).take(rows))
    return replace(source, data=data)


def as_table(data: pa.Table) -> Table:
    """With those further columns as the missing codes of their own."""
    tags = [metadata(field, _CODES_OF) for field in data.schema]
    table = Table.of(data.select([at for at, tag in enumerate(tags) if not tag]))
    for at, field in enumerate(table.schema):
        if (tag := metadata(field, _HAS_CODES)) and tag in tags:
            table.missing_codes[at] = data[tags.index(tag)].chunks
    return table


def _in_the_files(opened: Opened) -> dict[str, dict[str, str]]:
    """By the study's name of a column, and by document."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for part, record in opened.parts:
        setup, sources = record.setup, list(sources_of(part, record.setup).values())
        with scratch_folder() as scratch:
            files = [source.path for source in sources]
            inputs = isolated(Inputs.scan, sources, setup.interviewer, scratch, files=files)
        for scan in inputs.scans:
            for at, chunks in scan.missing_codes.items():
                name, codes = scan.schema.field(at).name, pa.chunked_array(chunks).to_pylist()
                own = {f"{scan.fingerprint}-{row}": c for row, c in enumerate(codes, 1) if c}
                found[name_key(setup.renamed.get(name) or name)] |= own
    return found
