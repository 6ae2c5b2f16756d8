"""The names of the formats, and what a file's name and first bytes say about its own."""

from pathlib import Path

from axiolens.errors import InputError, Setting, listing, needs_extra

TEXT_TABLES = ("csv", "tsv", "jsonl", "json")
CODEBOOK_SHEET = "axiolens codebook"
WORKBOOKS = ("xlsx", "xls", "ods")
STATISTICS = ("sav", "por", "dta", "sas7bdat")
TABLES = (*TEXT_TABLES, *WORKBOOKS, "parquet", *STATISTICS)
DOCUMENTS = ("txt", "docx", "odt", "rtf", "pdf", "html", "srt", "vtt")
"""Formats in which a file is one text. Each has its reader in `documents.extracts`."""
OTHER_DOCUMENTS = ("doc", "pages", "wpd", "epub", "mht", "mhtml")
"""These cannot be read, but in a folder each has a row that says so."""
READABLE = (*TABLES, *DOCUMENTS, "zip", "lines")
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
_AS_DOCUMENTS = "export the sources as Word or text files, and name their folder"
_AS_A_TABLE = "save a row for each text as CSV"
_WAYS_OUT = {
    **dict.fromkeys(("qdpx", "qde"), f"In NVivo, MAXQDA or ATLAS.ti, {_AS_DOCUMENTS}."),
    **dict.fromkeys(("nvp", "nvpx"), f"In NVivo, {_AS_DOCUMENTS}."),
    **dict.fromkeys(("mqda", "mx20", "mx22", "mx24", "mex"), f"In MAXQDA, {_AS_DOCUMENTS}."),
    **dict.fromkeys(("atlproj", "atlasti"), f"In ATLAS.ti, {_AS_DOCUMENTS}."),
    **dict.fromkeys(("rds", "rdata", "rda"), "In R, save the data frame with write.csv()."),
    **dict.fromkeys(("xlsb", "numbers"), "In its spreadsheet program, export it as .xlsx."),
    **dict.fromkeys(("7z", "rar", "tar", "tgz", "bz2", "xz", "zst"), "Unpack it first."),
    "zip": "Only `detect` reads a zip file. Unpack it first.",
    "xml": f"From the program that made it, or with pandas.read_xml, {_AS_A_TABLE}.",
    "js": "If it is from an archive of X (Twitter), delete all that stands before the first [, "
    "and save it as .json.",
    "qsf": "It holds only the questionnaire. In Qualtrics, export the data as CSV or SPSS.",
}
"""What to do with a file of a program whose own format is not read."""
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


def unknown_format(path: Path, name: str, given: str | None) -> InputError:
    kind = given or format_of(path)
    if kind in _WAYS_OUT:
        return InputError(f"{name} is a .{kind} file, which is not read. {_WAYS_OUT[kind]}")
    if given:
        problem = f"There is no format {given!r}."
    elif kind:
        problem = f"{name} is a .{kind} file, which axiolens cannot read."
    else:
        problem = f"{name} has no extension to tell its format by."
    with path.open("rb") as file:
        if found := binary_kind(file.read(32)):
            problem += f" It begins like {found}."
    advice = f"{problem} Save it as one of {', '.join(READABLE)}, or say which it is with "
    return InputError(advice, Setting("input_format"), ".")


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
