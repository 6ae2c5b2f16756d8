"""What a user can say about how a file is to be read."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Whatever is None is found from the file.

    Args:
        format: One of `formats.READABLE`, in place of the file's extension.
        encoding: That of a text file which is not UTF-8 and has no byte-order mark.
        sheet: A workbook's sheet.
        header_rows: How many rows the header has, with 0 for none.
        metadata: The path of a table about documents. `sheet` and `header_rows` are then its own.
    """

    format: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    header_rows: int | None = None
    metadata: str | None = None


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
