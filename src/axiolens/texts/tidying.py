"""A text without its markup, and the way back to the characters that its author wrote."""

import html
import html.entities
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from operator import attrgetter, itemgetter
from typing import NamedTuple

import regex

from axiolens.texts.language import ENGLISH

_INLINE = (
    "a abbr b big cite code del em font i img ins kbd mark q s small span strike strong sub sup tt "
    "u wbr"
)
_BLOCKS = (
    "article aside blockquote body br caption center dd div dl dt figcaption figure footer h1 h2 "
    "h3 h4 h5 h6 head header hr html li main meta nav o:p ol p pre section table tbody td tfoot "
    "th thead title tr ul"
)
_QUOTES = {
    **dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u02bc\u00b4", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u201f\u2033", '"'),
}

# Two or more characters that UTF-8 becomes in a wrong encoding, or Windows' quotes as Latin-1.
_GARBLED = regex.compile(
    r"[a-zA-Z]?(?:[\xc2-\xf4\u201a\u221a\xac][^\x00-\x7f]|[\x80-\x9f])[^\x00-\x7f]{0,999}+[a-zA-Z]?"
)
_ENTITY = regex.compile(r"&(?:amp;){0,3}(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]\w{1,31});")
# Angle brackets are a tag only around HTML's own names or attributes, so "a <b and c> d" is text.
_TAG = regex.compile(
    r"<!--(?:(?!<!--).)*?-->|<(script|style)\b(?:(?!<\1\b).)*?</\1>|<!doctype[^<>]*+>"
    r"|</?(?P<name>[a-z][\w:-]*+)(?P<attributes>\s(?=[^<>=]*+=)[^<>]*+)?\s*+/?>",
    regex.IGNORECASE | regex.DOTALL,
)
_UNUSUAL = regex.compile(r"[^\n -^a-~]")
_CHARACTER = regex.compile(
    r"(?P<apostrophe>(?<=\p{L})(?:\ufffd{1,3}|`)(?=(?:s|t|d|m|ll|re|ve)\b))"
    r"|(?P<invisible>[\p{Cs}\ufffd\ufeff\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060]+)"
    r"|(?P<control>[\x00-\x08\x0e-\x1f\x7f-\x9f]|_x000[9AD]_)"
    rf"|[{''.join(_QUOTES)}]|\p{{NFKC_QC=N}}|.\p{{NFKC_QC=M}}{{1,8}}"
)
_ADDRESS = r"(?:https?://|www\.)[^\s<>\"]*[^\s<>\".,;:!?')\]]"
_MARKDOWN = regex.compile(
    r"!\[[^\[\]\n]*+\]\([^\s()]*+\)|\[(?=[^\[\]\n]*+\]\(https?://)|\]\(https?://[^\s()]*+\)"
    r"|\*{2,3}+|~~|^[ \t]*+(?:>[ >]*+|#{1,6} )"
    r"|^\*(?=[^\s*][^*\n]*+\*\r?$)|\*(?=\r?$)(?<=^\*[^\s*][^*\n]*\*)",
    regex.MULTILINE,
)
_SIGN_OF_LINK = regex.compile(r"[@/]|\.\w")
_LINK = regex.compile(
    rf"(?i:{_ADDRESS})|\bpic\.twitter\.com/\w+|(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]+)+"
    r"|(?:\bRT\s+)?(?<!\w)@[A-Za-z_]\w*+:?|(?<![\w/])/?u/[\w-]{3,}"
    r"|\A\s*+[\w.-]+\.(?:com|org|net|gov|edu|io|ly|be|co\.uk)(?:/\S*+)?\s*+\Z"
)
# What a transcriber or a transcribing program adds to the words that were said.
_ASIDE = regex.compile(
    r"[\[(] ?(?:(?:all|both|audience|long|short) )?(?:laugh(?:s|ter|ing)?|chuckl(?:es?|ing)|sighs?"
    r"|coughs?|applause|pause|cross-?talk|inaudible|unintelligible|indiscernible|unclear)"
    r"(?: and applause)?(?: [\d:]{4,8})?\.? ?[\])]"
    r"|\[(?:music|silence)\]|#\d\d:\d\d:\d\d-\d#"
    r"|<This message was edited>|<attached: [^<>\n]{1,200}>|^\S{1,200} \(file attached\)",
    regex.IGNORECASE | regex.MULTILINE,
)
_SIGNS_OF_ASIDE = ("(", "[", "#", "<T", "<a")
_SPACING = regex.compile(r"\A\s+|\s{2,}|[^\S \n]|\s\Z")
_CASELESS = regex.compile(r"\p{Lo}")
_LINE_BREAK = regex.compile("[\n\r\x0b\x0c\u2028\u2029]")


class _Edit(NamedTuple):
    start: int
    end: int
    old_start: int
    old_end: int


@dataclass(slots=True)
class Tidied:
    original: str
    text: str
    """Words stand one space apart, or one line break."""
    had_marks: bool = False
    """Whether links, handles or a transcriber's asides were taken out."""
    _steps: list[list[_Edit]] = field(default_factory=list)
    """For each step that made any, the edits that moved characters."""

    def origin(self, start: int, end: int) -> tuple[int, int]:
        """Where `text[start:end]` stands in the original."""
        for edits in reversed(self._steps):
            if before := bisect_right(edits, start, key=attrgetter("start")):
                edit = edits[before - 1]
                start = edit.old_start if start < edit.end else start + edit.old_end - edit.end
            if before := bisect_left(edits, end, key=attrgetter("start")):
                edit = edits[before - 1]
                end = edit.old_end + max(0, end - edit.end)
        return start, max(start, end)

    def replace(
        self, pattern: regex.Pattern[str], replacement: Callable[[regex.Match[str]], str]
    ) -> None:
        if changes := [(x.start(), x.end(), replacement(x)) for x in pattern.finditer(self.text)]:
            self.splice(changes)

    def remove(self, pattern: regex.Pattern[str]) -> None:
        self.replace(pattern, lambda _: "")

    def splice(self, changes: list[tuple[int, int, str]]) -> None:
        """Put new text between each start and end. A change within an earlier one is ignored."""
        parts, edits, done, shift = [], [], 0, 0
        for start, end, new in sorted(changes, key=itemgetter(0)):
            if start < done:
                continue
            parts += [self.text[done:start], new]
            if len(new) != end - start:
                edits.append(_Edit(start + shift, start + shift + len(new), start, end))
                shift += len(new) - (end - start)
            done = end
        self.text = "".join([*parts, self.text[done:]])
        if edits:
            self._steps.append(edits)


def tidy(text: str) -> Tidied:
    """Mend any string's garbled characters, and take out its markup, asides and extra spacing."""
    tidied = in_plain_characters(text)
    drop_marks(tidied)
    even_spacing(tidied)
    return tidied


def in_plain_characters(text: str) -> Tidied:
    """A text without garbled characters, entities, tags and Markdown's marks."""
    tidied = Tidied(text, text)
    if not text.isascii():
        tidied.replace(_GARBLED, _ungarbled)
    if "&" in text:
        tidied.replace(_ENTITY, lambda entity: _unescaped(entity[1]))
    if "<" in tidied.text:
        tidied.replace(_TAG, _without_tag)
    if _UNUSUAL.search(tidied.text):  # this and the like only save time
        tidied.replace(_CHARACTER, _plain_character)
    tidied.remove(_MARKDOWN)
    return tidied


def drop_marks(tidied: Tidied) -> None:
    """Take out links, handles and a transcriber's asides."""
    with_marks = tidied.text
    if any(sign in with_marks for sign in _SIGNS_OF_ASIDE):
        tidied.remove(_ASIDE)
    if _SIGN_OF_LINK.search(tidied.text):
        tidied.remove(_LINK)
    tidied.had_marks = tidied.text != with_marks


def even_spacing(tidied: Tidied, *, keep_tabs: bool = False) -> None:
    def one_space(match: regex.Match[str]) -> str:
        if match.start() == 0 or match.end() == len(match.string):
            return ""
        if _LINE_BREAK.search(match[0]):
            return "\n"
        return "\t" if keep_tabs and ("\t" in match[0] or len(match[0]) > 2) else " "

    tidied.replace(_SPACING, one_space)


def in_small_letters(text: str, language: str | None) -> str:
    """A sentence that was typed in capitals, as it would usually be written, at the same length.

    A model that tells the cases apart reads such words badly. One word may be an abbreviation.
    """
    if not text.isupper() or " " not in text:
        return text
    capitals = r"(?<=[.!?] )\w"
    if language == ENGLISH:
        capitals += r"|\bi\b"
    elif _CASELESS.search(text):  # amid Korean or Hebrew, "NATO" is no sentence in capitals
        return text
    usual = regex.sub(capitals, lambda letter: letter[0].upper(), text.capitalize())
    return usual if len(usual) == len(text) else text


def without_capitals(text: str) -> str:
    """A text in small letters, but for abbreviations, at the same length."""

    def small(word: str) -> str:
        abbreviation = word.isupper() and 2 <= len(word) <= 4
        return word if abbreviation or len(word.lower()) != len(word) else word.lower()

    lowered: str = regex.sub(r"\p{L}+", lambda word: small(word[0]), text)
    return lowered


def _ungarbled(match: regex.Match[str]) -> str:
    import ftfy

    # A closing quote's last byte has no character in Windows' encoding, and is often lost.
    return ftfy.fix_encoding(regex.sub("\u00e2\u20ac(?![^\x00-\x7f])", '"', match[0]))


def _unescaped(name: str) -> str:
    known = name.startswith("#") or f"{name};" in html.entities.html5
    return html.unescape(f"&{name};") if known else f"&{name};"


def _without_tag(tag: regex.Match[str]) -> str:
    name = (tag["name"] or "").lower()
    if name in _INLINE.split():
        return ""
    return "\n" if not name or tag["attributes"] or name in _BLOCKS.split() else tag[0]


def _plain_character(match: regex.Match[str]) -> str:
    if match["apostrophe"]:
        return "'"
    if match["invisible"]:
        return ""
    if match["control"]:
        return " "
    return unicodedata.normalize("NFKC", _QUOTES.get(match[0], match[0]))
