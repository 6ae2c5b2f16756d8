"""SRT and WebVTT subtitles: the words, once each, with a line for each speaker's turn."""

import html
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

import webvtt
from webvtt.errors import MalformedCaptionError, MalformedFileError

from axiolens.sources.documents.document import Cause, Document, too_large, unreadable

MAX_CUES = 200_000
_TIMES = re.compile(r"(?m)^ *+\d[\d:.,]{3,15} *+--> *+\d[\d:.,]{3,15}")
_STANDARD_TIMES = {"vtt": "00:00.000 --> 00:01.000", "srt": "00:00:00,000 --> 00:00:01,000"}
_FILLED_CUE = re.compile(r"\d *-->.{0,200}\n ?\n?(?<!\n\n)[^\S\n]*\S")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_MARKUP = re.compile(
    r"<rt>[^<]*|</?(?:[cibuvs]|font|lang|ruby|rt)(?:[.\s][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}"
    r"|\[(?:music|applause|laughter|silence|inaudible|blank_audio)\]|[\u266a\u266b]"
    r"|(?<!:)//",  # around what noScribe takes for an overlap
    re.IGNORECASE,
)
_NAMED = re.compile(r"([^:\n]{1,60}):[ \xa0]+")
_NEW_SPEAKER = re.compile(r">>+ *|- *(?=[A-Z])|(?=[A-Z][\w.' -]{0,40}: )")
_LONGEST_OVERLAP = 100  # words


class _Cue(NamedTuple):
    speaker: str | None
    lines: list[list[str]]
    """The words of each."""

    @property
    def words(self) -> list[str]:
        return [word for line in self.lines for word in line]


def read_subtitles(source: str, name: str) -> Document:
    if source.count("-->") > MAX_CUES:
        raise too_large(name, f"{MAX_CUES:,} cues")
    source = re.sub(r"\r\r?\n|\r", "\n", source).strip()
    source = re.sub(r"(?<=\d)[^\S\n]++$", "", source, flags=re.MULTILINE)  # after a cue's number
    if not source:
        return Document("")
    kind = "vtt" if source.startswith("WEBVTT") else "srt"
    # The times are not used, and some programs write them as no standard allows.
    source = _TIMES.sub(_STANDARD_TIMES[kind], source)
    try:
        captions = webvtt.WebVTT.from_buffer(io.StringIO(source), format=kind).captions
    except (MalformedFileError, MalformedCaptionError) as error:
        problem = f"{name} is damaged or is not SRT or WebVTT. Export it again."
        raise unreadable(Cause.DAMAGED, problem) from error
    filled = [caption.raw_text for caption in captions if caption.raw_text.strip()]
    if kind == "srt":  # the parser escapes its entities and unknown tags, which we read ourselves
        filled = list(map(html.unescape, filled))
    cues = _without_repeats(list(_cues(filled)))
    text = "\n".join(_turns(cues))
    if (lost := len(_FILLED_CUE.findall(source)) - len(filled)) > 0:
        return Document(text, notes=(f"{name}: {lost:,} damaged cue(s) could not be read.",))
    return Document(text)


def _cues(captions: list[str]) -> Iterator[_Cue]:
    """A speaker is a voice tag or, as Zoom has it, a name that begins nearly every cue."""
    names = Counter(named[1] for caption in captions if (named := _NAMED.match(caption)))
    all_named = 2 * names.total() > len(captions) and len(names) < names.total()
    for caption in captions:
        parts = [None, *_VOICE.split(caption)]
        if len(parts) == 2 and all_named and (named := _NAMED.match(caption)):
            parts = [named[1], caption[named.end() :]]
        for speaker, said in zip(parts[::2], parts[1::2], strict=True):
            lines = html.unescape(_MARKUP.sub("", said or "")).split("\n")
            if words := [line.split() for line in lines if line.strip()]:
                name = re.sub(r"[][:\s]+", " ", html.unescape(_MARKUP.sub("", speaker or "")))
                yield _Cue(name[:60].strip() or None, words)


def _without_repeats(cues: list[_Cue]) -> list[_Cue]:
    """Rolling captions show each line again above the next. In others, a repeat was spoken."""
    overlaps = [_overlap(before, cue) for before, cue in pairwise(cues)]
    growing = any(0 < n < len(cue.words) for n, cue in zip(overlaps, cues[1:], strict=True))
    if not growing or 3 * sum(map(bool, overlaps)) < len(cues):
        return cues
    for cue, overlap in zip(cues[1:], overlaps, strict=True):
        for line in cue.lines:
            line[:], overlap = line[overlap:], max(0, overlap - len(line))
    return cues


def _overlap(before: _Cue, cue: _Cue) -> int:
    """How many words end one cue and begin the next: whole lines, or at least three."""
    if cue.speaker not in (None, before.speaker):
        return 0
    old, new = before.words, cue.words
    whole_lines = set(accumulate(map(len, reversed(before.lines))))
    for count in range(min(len(old), len(new), _LONGEST_OVERLAP), 0, -1):
        if old[-count:] == new[:count] and (count > 2 or count in whole_lines):
            return count
    return 0


def _turns(cues: list[_Cue]) -> Iterator[str]:
    """Brackets show that a label is one, whatever the name and however seldom it stands."""
    turn: list[str] = []
    speaker = None
    for cue in cues:
        for line in map(" ".join, filter(None, cue.lines)):
            mark = None if cue.speaker else _NEW_SPEAKER.match(line)
            if mark or cue.speaker not in (None, speaker):
                if turn:
                    yield " ".join(turn)
                speaker = None if mark else cue.speaker
                turn = [f"[{speaker}]:"] if speaker else []
            if said := line[mark.end() :] if mark else line:
                turn.append(said)
    if turn:
        yield " ".join(turn)
