"""The layouts in which people and programs write who speaks. A new export is one more entry."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import regex

from axiolens.texts.names import ABBREVIATION, NAME, REMARK


class Proof(Enum):
    """What it takes to believe that a layout's matches are labels."""

    SIGNATURE = auto()
    """Nothing, since only a program writes so. Any name counts."""
    TIMES = auto()
    """Speakers, and times that pass, as they do not among headings such as "John 3:16"."""
    SPEAKERS = auto()
    """Someone has a role or an office, or the same people speak again and again."""
    TURNS = auto()
    """Speakers who take turns, as the entries of a sorted table do not."""
    PEOPLE = auto()
    """Prose and lists have this form too, so the speakers need roles, offices or full names."""


@dataclass(frozen=True, eq=False)
class Layout:
    name: str
    proof: Proof
    source: str
    sign: str = ""
    """A pattern that is part of every match and quick to find. It only saves time."""

    @cached_property
    def pattern(self) -> regex.Pattern[str]:
        """Matches a label, whose group `name` is the speaker. Without it, the match is nobody's."""
        return regex.compile(self.source, regex.MULTILINE)  # late, since all take a while


_A_TIME = r"\d[:.]\d|s -> "
_HALF_OF_DAY = r"(?: ?[AaPp]\.? ?[Mm]\b\.?)?"
CLOCK = rf"(?:\d{{1,2}}:\d\d?:\d\d?|\d{{1,3}}:\d\d)(?:[.,]\d{{1,3}})?{_HALF_OF_DAY}"
_CUE = rf"{CLOCK} ?--> ?{CLOCK}"
_SPAN = rf"{CLOCK}(?: ?(?:-->|[-\u2013]) ?{CLOCK})?"
_BRACKETED = rf"\[(?:{_SPAN}|[\d.]{{1,9}}s -> [\d.]{{1,9}}s)\]"
_TIME = rf"(?:{_BRACKETED}|\({_SPAN}\)|{_SPAN}|#\d\d:\d\d:\d\d-\d#)"
_DATE = r"\d{1,4}[./-] ?(?:\d\d?|\p{L}{3})[./-] ?\d{1,4}\.?"
_HOUR = rf"(?:[\p{{L}}.]{{1,6}} ?)?\d\d?[:.]\d\d(?:[:.]\d\d)?{_HALF_OF_DAY}(?: \p{{L}}{{2,11}}\.?)?"
_MOMENT = rf"(?:{_DATE}[,\u060c]? {_HOUR}|{_HOUR}, {_DATE})"
_QUESTION = r"[QT]\d\d?\. (?=[^\n:]{1,80}\) ?:)|\[\d{4,7}\] "  # as Hansard numbers them
_LEAD = rf"(?:[-*\u2022] |\d{{1,5}}[.)]?[ \t]|{_TIME}[ \t](?:- )?|{_QUESTION}){{0,3}}"
_ACCOUNT = r"(?P<name>[^\[\]\t\n:]{1,60}?)"  # as its owner typed it
_NAMED = rf"(?P<name>{NAME}(?: {REMARK}){{0,3}})"
_DESCRIBED = (
    rf"(?P<name>\?{{1,3}}|(?:\b{ABBREVIATION}|{REMARK}|[^\t\n:.?!()\[\]]|\.(?=\w)){{1,100}}?)"
)
_COLON = rf"(?:[ \t]{_TIME})? ?:(?![\d/])\s?"
_NAMED_IN_FULL = rf"(?P<name>{NAME}(?:, {NAME})?(?: {REMARK})?)"
_DAY = r"(?:\p{Lu}\p{Ll}+day|\d\d?/\d\d?(?:/\d{2,4})?)"
_OFFICE = r"(?P<name>The \p{Lu}[^\t\n:.?!()]{1,140}\s\(\p{Lu}[^()\n]{1,60}\))"


LAYOUTS = (
    Layout(
        "WhatsApp, whose own notices have no name",
        Proof.SIGNATURE,
        rf"^\[?{_MOMENT}(?:\]| [-\u2013]|:) (?:(?P<name>[^\n:\"]{{1,60}}):(?:\s|\Z)|.*)",
        _A_TIME,
    ),
    Layout("Telegram", Proof.SIGNATURE, rf"^{_ACCOUNT}, \[{_MOMENT}\]:?\n", _A_TIME),
    Layout("Discord", Proof.SIGNATURE, rf"^\[{_MOMENT}\] {_ACCOUNT}\n", _A_TIME),
    Layout(
        "Teams' chat",
        Proof.SIGNATURE,
        rf"^\[(?:{_DAY},? )?\d\d?:\d\d{_HALF_OF_DAY}\] {_NAMED_IN_FULL}\n",
        _A_TIME,
    ),
    Layout("IRC", Proof.SIGNATURE, rf"^{_TIME} <[ @+]?{_ACCOUNT}> ", _A_TIME),
    Layout(
        "Zoom's chat",
        Proof.SIGNATURE,
        rf"^(?:{_DATE} )?{CLOCK}"
        rf"(?:\sFrom {_ACCOUNT}(?: [Tt]o [^:\n]{{1,60}})? ?:\s|\t{_ACCOUNT}:\t)",
        _A_TIME,
    ),
    Layout(
        "Zoom's captions, WhisperX and subtitles",
        Proof.SIGNATURE,
        rf"^(?:{_TIME} )?\[(?!\^?\d{{1,4}}\]){_ACCOUNT}\](?: {_TIME}\n|: (?!\S*[/#]\S*$))",
    ),
    Layout("Teams until 2023", Proof.SPEAKERS, rf"^{_CUE}\n{_ACCOUNT}\n(?!{_CUE})", _A_TIME),
    Layout(
        "Teams, Otter and Slack", Proof.TIMES, rf"^{_ACCOUNT}(?<!\d{{4}},)[ \t]{_TIME}\n", _A_TIME
    ),
    Layout("Word's transcription", Proof.TIMES, rf"^{_TIME}[ \t]{_ACCOUNT}\n", _A_TIME),
    Layout("a name above its time", Proof.TIMES, rf"^{_NAMED}\n{_TIME}\s(?:- )?", _A_TIME),
    Layout(
        "a colon, as in f4 and noScribe",
        Proof.SPEAKERS,
        rf"(?:^{_LEAD}(?:{_OFFICE}|{_DESCRIBED})|(?<=[.?!\"] )(?:{_TIME} )?(?P<inline>){_NAMED})"
        + _COLON,
        ":",
    ),
    Layout(
        "a table",
        Proof.TURNS,
        r"^(?:[^\t\n]{1,20}\t){0,3}(?i:speaker(?:\t[\w ]{1,20})+)\n"
        rf"|^{_LEAD}{_ACCOUNT}:?\t(?:{_TIME}\t){{0,2}}(?=[^\t\n\p{{L}}]*+\p{{L}})",
        "\t",
    ),
    Layout(
        "a line, as in Hansard",
        Proof.PEOPLE,
        rf"^(?:{_OFFICE}|(?P<name>{NAME}(?:\s\(\p{{Lu}}[^()\n]{{1,80}}\)){{1,3}})|{_NAMED})\n",
    ),
    Layout("brackets", Proof.PEOPLE, rf"^{_LEAD}[\[(<]{_NAMED}[\])>]\s"),
    Layout("a time before the words", Proof.PEOPLE, rf"^{_NAMED}[ \t]{_TIME}[ \t]", _A_TIME),
    Layout("a dash", Proof.PEOPLE, rf"^{_LEAD}{_NAMED}\.? ?[-\u2013\u2014]\s"),
    Layout(
        "a full stop, as in Congress and in court",
        Proof.PEOPLE,
        rf"^{_LEAD}(?:(?P<name>[QA]\d*+)(?:[.)]\s|[ \t](?=\p{{Lu}}))"
        rf"|(?<!.{{40}}[\p{{Ll}},]\n(?={ABBREVIATION})){_NAMED}(?<!\b(?i:mrs?|ms|dr))\.\s)",
    ),
)

OVERLAP = regex.compile(
    rf"// ?{_NAMED}{_COLON}(?P<said>(?:[^/\n]|/(?!/))*+)(?://)?"
    rf"|(?P<bracket>\(){_NAMED}{_COLON}(?P<said>[^()\n]*+)\)"
)
"""As noScribe and f4 put one speaker's words within another's turn."""


def _any(*patterns: str) -> regex.Pattern[str]:
    return regex.compile("|".join(patterns), regex.MULTILINE)


PAGE_MARKS = _any(
    r"(?:\A.{0,200}\s+)?^Transcribed with noScribe.*(?:\s+(?:Audio file:|\(.*\|).*){0,2}",
    r"^Transcribed by https://otter\.ai|^SUMMARY KEYWORDS\n.*\nSPEAKERS\n.*",
    r"^\d\d? \w{3,9} \d{4} ?: Column \w{1,8}$",
    r"^\[Congressional Record .*(?:\n\[.*\]){1,3}(?:\nFrom the Congressional Record .*)?",
    r"\[\[Page \w+\]\]|\{time\} \d{4}",
    r"^(?:\p{Lu}\S{1,30} ){2,4}(?:started|stopped) transcription$",
)
"""What a program prints around and between the turns. It is unmistakable in any text."""
TIMES = _any(rf"^{_TIME}$", rf"(?:{_BRACKETED}|{_CUE})(?: -(?= ))?")
"""These are never words."""
TRANSCRIBERS_MARKS = _any(
    rf"\(?\b\d\d?:\d\d:\d\d(?:[.,]\d{{1,3}})?\b\)?|\({_SPAN}\)|//+|^\d\d?\.\d\d ?[ap]m$",
    r"\((?:\.{1,3}|\d\d?(?:\.\d)?|\d{6}|\d+ (?:seconds?|minutes?) pause)\)",
    r"^.{1,60} (?:started|stopped) transcription$",
    rf"^{NAME}(?: {REMARK})? (?:joined|left) the meeting$",
    r"\[Interruption\.\]|^.{1,60} rose ?\u2014$|^Question put.{0,40}$",
)
"""Times, overlaps, pauses and proceedings, which outside a transcript may be something else."""
CHAT_NOTICES = _any(
    r"^<[^<>\n]{1,60}>$|^\S{1,200}\.\w{3,4} \([^()\n]{1,30}\)$",  # an attachment, in any language
    r"^(?:Missed (?:group )?(?:voice|video) call|location: \S+|POLL:|Live location shared)$",
    r"^OPTION: .*\)$|^ ?(?:(?:like|heart|laugh|surprised|sad|angry) \d+ ?)+$",
    # These quote somebody else.
    r'^(?:Replying to ".*"|Reacted to ".*" with .{1,9}|Removed an? .{1,9} reaction from ".*")$',
)
"""What a chat program writes under a member's name."""
