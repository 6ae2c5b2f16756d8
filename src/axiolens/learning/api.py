"""`axiolens.learn`"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from axiolens.detection.detector import Detector
from axiolens.errors import InputError, Note, Setting
from axiolens.progress import Reporter

if TYPE_CHECKING:
    from axiolens.models.manifest import Manifest
    from axiolens.sources.table import Table

FrameOrPath = Any


def learn(
    *,
    output: str | os.PathLike[str],
    codebook: FrameOrPath = None,
    coded: FrameOrPath | Sequence[FrameOrPath] = None,
    encoder: str | os.PathLike[str] | None = None,
    text_column: str | None = None,
    labels: str | Sequence[str] = (),
    encoding: str | None = None,
    sheet: str | None = None,
) -> Detector:
    """Make a model for categories of your own, from a codebook, coded texts or both.

    Args:
        output: The model folder to write. Its README.md says how accurate the model is.
        codebook: A frame or file with the columns `name`, `description` and, if wanted,
            `examples`; or a taxonomy file.
        coded: One or more frames or files: sheets from `sample`, or tables of texts with a column
            of 0 and 1 for each category or a column `labels` of lists.
        encoder: "english", "multilingual", or the folder of a BERT sentence encoder. By default,
            the languages of the coded texts decide.
        text_column: The column of texts in your own tables, if axiolens cannot tell which it is.
        labels: Their columns of 0 and 1, or their one column of lists.
        encoding: The encoding of files that are not UTF-8.
        sheet: The sheet to read of each coded workbook.

    Returns:
        A `Detector` with the new model.
    """
    learn_from(
        codebook,
        [] if coded is None else coded if isinstance(coded, list | tuple) else [coded],
        Path(output),
        Reporter(),
        encoder=None if encoder is None else os.fspath(encoder),
        text_column=text_column,
        labels=[labels] if isinstance(labels, str) else labels,
        encoding=encoding,
        sheet=sheet,
    )
    return Detector(Path(output).absolute())


def learn_from(
    codebook: FrameOrPath,
    coded: Sequence[FrameOrPath],
    output: Path,
    reporter: Reporter,
    *,
    encoder: str | None,
    text_column: str | None,
    labels: Sequence[str],
    encoding: str | None,
    sheet: str | None,
    force: bool = False,
) -> "Manifest":
    """What the command and the function share."""
    from axiolens.datasets.codebook import as_codebook
    from axiolens.learning import learn as learning
    from axiolens.learning.coded import read_coded
    from axiolens.sources.dispatch import read_table
    from axiolens.sources.frames import from_frame
    from axiolens.sources.options import ReadOptions
    from axiolens.sources.table import Table

    def opened(given: FrameOrPath, number: int) -> "Table":
        if not isinstance(given, str | os.PathLike):
            return Table.of(from_frame(given), f"Coded frame {number}")
        expected = [*filter(None, [text_column]), *labels]
        return read_table(
            Path(given), ReadOptions(encoding=encoding, sheet=sheet), expected=expected
        )

    if codebook is None and not coded:
        raise InputError("Give a ", Setting("codebook"), ", ", Setting("coded"), " texts, or both.")
    notes: list[Note] = []
    taxonomy, texts = read_coded(
        [opened(given, number) for number, given in enumerate(coded, 1)],
        None if codebook is None else as_codebook(codebook, encoding),
        notes,
        text_column=text_column,
        labels=labels,
    )
    for note in notes:
        reporter.note(note)
    return learning.learn(taxonomy, texts, output, reporter, encoder=encoder, force=force)
