"""The names of the formats, and what a file's name and first bytes say about its own."""

from pathlib import Path

from axiolens.errors import InputError, listing, needs_extra

TEXT_TABLES = ("csv", "tsv", "jsonl", "json")
CODEBOOK_SHEET = "axiolens codebook"
WORKBOOKS = ("xlsx", "xls", "ods")
TABLES = (*TEXT_TABLES, *WORKBOOKS, "parquet", "sav", "dta")
DOCUMENTS = ("txt", "docx", "pdf", "html", "srt", "vtt")
"""Formats in which a file is one text. Each has its reader in `documents.extracts`."""
OTHER_DOCUMENTS = ("doc", "rtf", "odt", "pages", "wpd", "epub", "mht", "mhtml")
"""These cannot be read, but in a folder each has a row that says so."""
READABLE = (*TABLES, *DOCUMENTS, "lines")
WRITABLE = ("csv", "tsv", "jsonl", "xlsx", "parquet", "sav", "dta")

_OTHER_SUFFIXES = {
    "tab": "tsv",
    "ndjson": "jsonl",
    "pq": "parquet",
    "md": "txt",
    "docm": "docx",
    "htm": "html",
    "xhtml": "html",
    "xlsm": "xlsx",
    "zsav": "sav",
}
GZIP = b"\x1f\x8b"
_SIGNATURES = {
    b"PK\x03\x04": "a zip archive, as xlsx, ods and docx files are",
    b"\xd0\xcf\x11\xe0": "an older Office file, such as xls or doc",
    b"%PDF-": "a PDF document",
    b"{\\rtf": "an RTF document",
    b"PAR1\x15": "a Parquet file",
    b"ARROW1": "an Arrow or Feather file",
    b"$FL2@": "an SPSS file (sav)",
    b"$FL3@": "an SPSS file (sav)",
    b"<stata_dta>": "a Stata file (dta)",
    b"SQLite format 3": "an SQLite database",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"\xfd7zXZ": "an xz archive",
    b"\x28\xb5\x2f\xfd": "a Zstandard archive",
    GZIP: "a gzip archive",
}


def format_of(path: Path) -> str:
    """What the extension says, under a closing `.gz`."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix.removeprefix(".")
    return _OTHER_SUFFIXES.get(suffix, suffix)


def binary_kind(head: bytes) -> str | None:
    """In words, the kind of file that begins with these bytes, if it is a known one."""
    return next((kind for start, kind in _SIGNATURES.items() if head.startswith(start)), None)


def unreadable(path: Path, name: str, kind: str) -> InputError:
    """The error for a file that the library for its format has refused."""
    with path.open("rb") as file:
        head = file.read(32)
    if not head:
        return InputError(f"{name} is empty.")
    if head.startswith(GZIP):
        return InputError(f"{name} is packed with gzip, which only text may be. Unpack it.")
    looks = f" It begins like {found}." if (found := binary_kind(head)) else ""
    return InputError(
        f"{name} is damaged, has a password or is not {kind}.{looks} Save it again, or as CSV."
    )


def output_format(path: Path, allowed: tuple[str, ...] = WRITABLE) -> str:
    """The format that an output's extension asks for. Call this before any long work."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write, such as out.{allowed[0]}.")
    kind = format_of(path)
    if kind not in allowed or path.suffix.lower() in (".xlsm", ".zsav", ".gz"):
        endings = listing(f".{name}" for name in allowed)
        raise InputError(
            f"Cannot tell which format to write {path} in. End it in one of {endings}."
        )
    if kind in ("sav", "dta"):
        with needs_extra("spss", "Writing SPSS and Stata files"):
            import pandas  # noqa: F401
    return kind
