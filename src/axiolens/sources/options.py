"""What a user can say about how a file is to be read, and what inspecting it settles."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import PurePath
from typing import Literal

Quoting = Literal["doubled", "backslash", "none"]


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Whatever is None is found from the file.

    Args:
        format: One of `formats.READABLE`, in place of the file's extension.
        encoding: That of a text file which has no byte-order mark, if it is not UTF-8.
        encodings: The same for some files only: pairs of a name or a pattern and an encoding.
        sheet: A workbook's sheet, or the list in a JSON file that holds the rows.
        skip_rows: How many rows stand above the header, blank ones included.
        header_rows: How many rows the header has, with 0 for none.
        metadata: The path of a table about documents. The three above are then its own.
        totals: False if no row is a total or a footnote, whatever it looks like.
    """

    format: str | None = None
    encoding: str | None = None
    encodings: tuple[tuple[str, str], ...] = ()
    sheet: str | None = None
    skip_rows: int | None = None
    header_rows: int | None = None
    metadata: str | None = None
    totals: bool = True

    def encoding_of(self, file: PurePath) -> str | None:
        own = (encoding for pattern, encoding in self.encodings if is_named(file, pattern))
        return next(own, self.encoding)

    def describing(self, kind: str) -> "Description":
        """A description that holds what the user said, for a reader to complete."""
        return Description(
            kind=kind, **{f.name: getattr(self, f.name) for f in fields(ReadOptions)}
        )


@dataclass(frozen=True, kw_only=True)
class Description(ReadOptions):
    """How one file is read. Reading obeys it and guesses nothing, and JSON can hold it.

    Args:
        kind: The format that it is read as, or "folder" for a folder of documents.
        separator: What stands between the cells of a text table.
        quoting: How such a table writes a quote within a cell, if it quotes cells at all.
        row_names: Whether its header lacks a cell above the first column, as R writes it.
        text_columns: Empty until the columns have been chosen.
        conclusion_column: None if there is none.
        stance_column: None if there is none.
        whole_texts: Whether texts that are cut short are completed from another field.
    """

    kind: str
    separator: str = ","
    quoting: Quoting = "doubled"
    row_names: bool = False
    text_columns: tuple[str, ...] = ()
    conclusion_column: str | None = None
    stance_column: str | None = None
    whole_texts: bool = False


@dataclass(frozen=True, kw_only=True)
class ColumnNames:
    """The columns that the user named, with "" for none. The rest are looked for."""

    text: str | Sequence[str] | None = None
    conclusion: str | None = None
    stance: str | None = None

    @property
    def texts(self) -> list[str]:
        names = [self.text] if isinstance(self.text, str | int) else self.text or []
        return [str(name) for name in names if name != ""]

    @property
    def given(self) -> list[str]:
        return self.texts + [name for name in (self.conclusion, self.stance) if name]


def is_named(file: PurePath, pattern: str) -> bool:
    """By the end of its path, in which `*` stands for any part of a name."""
    parts = PurePath(pattern).parts
    return bool(parts) and (file.parts[-len(parts) :] == parts or file.match(pattern))
