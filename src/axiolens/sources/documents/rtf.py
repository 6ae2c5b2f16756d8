"""Rich Text Format: the body with its tables, then its text boxes and notes.

It is walked here, since striprtf gives hidden and deleted text, and tells neither cells nor type.
"""

import re
from codecs import lookup
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from axiolens.sources.documents.document import Cause, Document, check_tags, too_large, unreadable
from axiolens.sources.documents.runs import BREAK, Run, text_of

MAX_BYTES = 200_000_000
_SIGNATURE = b"{\\rtf"
_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?"
    rb"|(?P<text>(?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}])++)|\\(?P<sign>.)|(?P<brace>[{}])",
    re.DOTALL,
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n]")
_FONT = re.compile(rb"\\f(\d{1,10})\b[^;{}]{0,80}?\\fcharset(\d{1,3})")
_CODE_PAGES = {128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258}
_CODE_PAGES |= {177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}
_CHARACTERS = {
    **dict.fromkeys(("par", "line", "sect", "page", "row", "nestrow", "\n", "\r"), "\n"),
    **dict.fromkeys(("tab", "cell", "nestcell"), "\t"),
    **dict.fromkeys(("~", "emspace", "enspace", "qmspace"), " "),
    **{"lquote": "\u2018", "rquote": "\u2019", "ldblquote": "\u201c", "rdblquote": "\u201d"},
    **{"endash": "\u2013", "emdash": "\u2014", "bullet": "\u2022", "_": "-"},
}
_NOT_TEXT = re.compile(
    "(?:font|color|file|rev)tbl|stylesheet|info|pict|(?:header|footer)[lrf]?|fldinst|objdata|"
    "annotation|list(?:override)?table|shprslt|sp|xe|tc|nonesttables"
)
_SWITCHES = {"b": "bold", "i": "italic", "v": "hidden", "deleted": "deleted"}
_CONTENTS = re.compile(rb"\s*\{\\\*\\fldinst\W(?:\\\w+|[{\s])*+TOC\b")


class _State(NamedTuple):
    """What a group's braces save and restore."""

    codec: str = "cp1252"
    fallback: int = 1
    """How many bytes follow a Unicode character for programs that do not know it."""
    bold: bool = False
    italic: bool = False
    hidden: bool = False
    deleted: bool = False
    skipped: bool = False
    unknown: bool = False
    aside: bool = False
    numbering: bool = False


def is_rtf(path: Path) -> bool:
    with path.open("rb") as file:
        return _SIGNATURE in file.read(20)


def read_rtf(path: Path, name: str) -> Document:
    if path.stat().st_size > MAX_BYTES:
        raise too_large(name, f"{MAX_BYTES // 10**6} MB")
    data = path.read_bytes()
    check_tags(name, data.count(b"{") + data.count(b"\\") // 4)
    if not is_rtf(path) or not (runs := _runs(data)):
        raise unreadable(Cause.DAMAGED, f"{name} is damaged or is not RTF. Save it again.")
    # A character beyond the basic plane comes as two halves.
    text = text_of(runs).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = re.sub(r"\t\t+", "\t", text)
    return Document.scanned(name) if not text and b"\\pict" in data else Document(text)


def _runs(data: bytes) -> list[Run] | None:
    """None if the file ends before its outermost group does."""
    page = re.search(rb"\\ansicpg(\d{1,5})", data[:200])
    usual = _codec(int(page[1]) if page else 1252)
    fonts = {int(font): _CODE_PAGES.get(int(charset)) for font, charset in _FONT.findall(data)}
    body: list[Run] = []
    asides: list[Run] = []
    state, outer, at, skip = _State(usual), [], data.index(_SIGNATURE), 0
    while token := _TOKEN.search(data, at):
        at, text = token.end(), ""
        word = (token["word"] or token["sign"] or b"").decode("latin-1")
        number = int(token["number"] or 1)
        if token["brace"] == b"{":
            outer.append(state)
        elif token["brace"]:
            if state.aside and not outer[-1].aside:
                asides.append(BREAK)
            state, skip = outer.pop(), 0
            if not outer:
                return [*body, BREAK, *asides]
        elif token["text"] and not (state.skipped or state.unknown):
            written = _ESCAPE.sub(_unescaped, token["text"])
            text, skip = written[skip:].decode(state.codec, "replace"), max(0, skip - len(written))
        elif word == "u":
            text, skip = chr(number % 2**16), state.fallback
        elif word == "bin":
            at += max(0, number)
        elif word == "f":
            state = state._replace(codec=_codec(own) if (own := fonts.get(number)) else usual)
        elif word == "field" and _CONTENTS.match(data, at):
            state = state._replace(skipped=True)
        elif word:
            text, state = _CHARACTERS.get(word, ""), _after(word, number, state)
        is_mark = state.numbering and not re.search(r"[A-Z\t]", text)  # a bullet or a number
        if text and not any((state.skipped, state.unknown, state.hidden, state.deleted, is_mark)):
            (asides if state.aside else body).append(Run(text, state.bold, state.italic))
    return None


def _after(word: str, number: int, state: _State) -> _State:
    changes: dict[str, Any] = {}
    if word in _SWITCHES:
        changes = {_SWITCHES[word]: number != 0}
    elif word == "plain":
        changes = dict.fromkeys(_SWITCHES.values(), False)
    elif word == "uc":
        changes = {"fallback": max(0, number)}
    elif word == "*":
        changes = {"unknown": True}
    elif word in ("footnote", "shptxt"):
        changes = {"aside": True, "unknown": False}
    elif word in ("listtext", "pntext"):
        changes = {"numbering": True}
    elif _NOT_TEXT.fullmatch(word):
        changes = {"skipped": True}
    return state._replace(**changes) if changes else state


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return bytes([int(escape[1], 16)]) if escape[1] else escape[2] or b""


def _codec(page: int) -> str:
    with suppress(LookupError):
        return lookup("mac-roman" if page == 10_000 else f"cp{page}").name
    return "cp1252"
