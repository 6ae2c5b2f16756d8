"""Where a transcript's turns begin.

The text must first prove that it is a transcript in some layout. Every line of that shape then
starts a turn, whoever it names.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

import regex

from axiolens.texts import names
from axiolens.texts.language import english_words
from axiolens.texts.tidying import Tidied
from axiolens.texts.turn_layouts import CLOCK, LAYOUTS, OVERLAP, Layout, Proof

PLAIN, RESUMED = "plain", "//"
"""The labels of what is not in bold or italic type, and of the end of an overlap."""
_LONGEST_MEAN_TURN = 3_000  # characters
_CUT_LINE = regex.compile(r"(?r).{50}[\p{Ll},]\n\Z")
_LINE = regex.compile(r".+")
_CAPITALS = regex.compile(r" \p{Lu}{3}")  # as in "Mr. ROE", which prose does not write
_ONLY_NAMES = regex.compile(rf"(?m)(?:{names.NAME}(?: {names.REMARK})?(?:, | and |$)){{1,50}}$")
_PHRASE = regex.compile(r"\p{Lu}\p{Ll}*(?: \p{Ll}+)+")
_CLOCK = regex.compile(CLOCK)
_NOTICE = "\u200e"  # begins what WhatsApp on an iPhone writes under a member's name


class Label(NamedTuple):
    start: int
    end: int
    name: str
    """As it is written. What is nobody's, such as a program's notice, has none."""
    inline: bool = False
    interrupts: bool = False

    @property
    def key(self) -> str:
        return names.key(self.name)


def labels_of(tidied: Tidied, known: Collection[str] = ()) -> tuple[list[Label], bool]:
    """A transcript's labels, or none for any other text; and whether they are accounts' names.

    Args:
        tidied: The text, with its tabs and line breaks.
        known: The keys of names that the user says are speakers.
    """
    text = tidied.text
    signs = {sign for sign in {layout.sign for layout in LAYOUTS} if re.search(sign, text)}
    found = {x: list(_matches(x, tidied)) if x.sign in signs else [] for x in LAYOUTS}
    proven = {layout: _proven(layout, found[layout], text, known) for layout in LAYOUTS}
    best = max(
        LAYOUTS, key=lambda x: (x.proof is Proof.SIGNATURE and len(proven[x]) > 2, len(proven[x]))
    )
    labels = proven[best]
    accounts = bool(labels) and best.proof in (Proof.SIGNATURE, Proof.TIMES)
    if labels and not accounts:
        labels = _joined(labels, _in_other_layouts(labels, found, best))
        labels = _joined(list(_overlaps(text, {label.key for label in labels})), labels)
    if len({label.key for label in labels}) < 2:
        labels = _joined(labels, _by_type(tidied, labels))
    return labels, accounts


def _matches(layout: Layout, tidied: Tidied) -> Iterator[Label]:
    text, may_be_inline = tidied.text, "inline" in layout.pattern.groupindex
    for match in layout.pattern.finditer(text):
        (start, end), name = match.span(), (match["name"] or "").replace("\n", " ")
        if layout.proof is Proof.SIGNATURE:
            said = tidied.origin(end, end)[0]
            if tidied.original[said - 1 : said] == _NOTICE and (line := _LINE.match(text, end)):
                end = line.end()
        yield Label(start, end, name, may_be_inline and match["inline"] is not None)


def _proven(layout: Layout, found: list[Label], text: str, known: Collection[str]) -> list[Label]:
    """A layout's labels, if they show that the text is a conversation."""
    named = [label for label in found if label.name]
    if layout.proof is Proof.SIGNATURE or not named:
        phrases = {label.name for label in named if _PHRASE.fullmatch(label.name)}
        if len(named) < min(len(found), 2 * len(phrases)):
            return []  # such as a diary, whose other entries would be dropped as notices
        is_monologue = len(named) == len(found) == 1 and named[0].start == 0
        return found if is_monologue or len(named) >= max(2, len(found) / 4) else []
    if layout.proof is Proof.PEOPLE:
        named = _outside_prose(named, text, known)
    counts = Counter(label.key for label in named)
    sure = [x for x in named if _is_sure(x, counts[x.key], layout.proof) or x.key in known]
    if not sure:
        return []
    # Above the first real turn stands a heading, with lines such as "Date of birth: ...".
    first = next((label for label in sure if counts[label.key] > 1), sure[0]).start
    others = [x for x in named if x.start > first and _fits(x, counts[x.key], layout.proof, text)]
    labels = sorted({*sure, *others})
    if not _is_conversation(labels, layout.proof, text, known):
        return []
    return sorted([*labels, *(label for label in found if not label.name)])


def _is_sure(label: Label, count: int, proof: Proof) -> bool:
    """Whether a label speaks for the text's being a transcript."""
    name = label.name
    if names.is_heading(name):
        return False
    if label.inline or proof is Proof.PEOPLE:
        official = names.is_official(name) and not label.inline
        return count > 1 or official or names.is_role(name) or _is_answer(label)
    return names.is_name(name) or (count > 1 and names.may_be_name(name))


def _fits(label: Label, count: int, proof: Proof, text: str) -> bool:
    """Whether a label starts a turn, once the text is known to be a transcript."""
    if label.inline:
        return False
    if names.is_heading(label.name):  # or somebody's initials, as PS may be
        return count > 2
    if proof is Proof.TIMES:
        return not names.is_clause(label.name) and label.name[-1] not in "?!,"
    return names.may_be_name(label.name) and not _continues(label, text)


def _is_answer(label: Label) -> bool:
    return bool(regex.fullmatch(r"a\d*", label.key))


def _continues(label: Label, text: str) -> bool:
    """Whether its line carries on a sentence that was too long for the line above."""
    return bool(_CUT_LINE.search(text[max(0, label.start - 52) : label.start]))


def _outside_prose(found: list[Label], text: str, known: Collection[str]) -> list[Label]:
    """Without lines such as "Well - I think" and "London.", and with one label for one turn."""
    counts = Counter(label.key for label in found)
    if not any(names.is_role(label.name) for label in found):  # "A." then numbers a list
        found = [label for label in found if not _is_answer(label)]

    def rank(label: Label) -> tuple[bool, int]:
        plain = label.key in known or names.is_role(label.name) or names.is_official(label.name)
        return plain or _is_answer(label), counts[label.key]

    kept: list[Label] = []
    for label in found:
        is_word = counts[label.key] == 1 and label.key in english_words()
        if not rank(label)[0] and (is_word or names.is_clause(label.name)):
            continue
        if not kept or kept[-1].end < label.start:
            kept.append(label)
        elif rank(label) > rank(kept[-1]) and rank(kept[-1]) == (False, 1):  # below a heading
            kept[-1] = label
        elif rank(label)[0]:
            kept.append(label)
    return kept


def _is_conversation(labels: list[Label], proof: Proof, text: str, known: Collection[str]) -> bool:
    counts = Counter(label.key for label in labels)
    if all(_ONLY_NAMES.match(text, label.end) for label in labels):  # as minutes begin
        return False
    if len(counts) > 1 and _officials_debate(labels, text):
        return True
    if len(labels) < (3 if proof in (Proof.PEOPLE, Proof.TURNS) else 2):
        return False
    if len(counts) > 1 and any(x.key in known or names.is_role(x.name) for x in labels):
        return True
    if len(labels) < 3:
        return False
    returning = [label for label in labels if counts[label.key] > 1]
    if proof is Proof.PEOPLE:
        returning = [x for x in returning if " " in x.key or (x.name.isupper() and len(x.key) > 1)]
        if len({label.key for label in returning}) < 2:
            return False
    elif proof is Proof.TURNS:
        if 2 * sum(a.key != b.key for a, b in pairwise(labels)) <= len(labels):
            return False
    elif proof is Proof.TIMES:
        times = [_time(text[label.start : label.end]) for label in labels]
        if 4 * sum(after < before for before, after in pairwise(times)) >= len(times):
            return False
        if returning:  # in a meeting, most may speak only once
            returning = [x for x in labels if counts[x.key] > 1 or " " in x.key]
    return (
        2 * len(returning) >= len(labels)
        and (len(counts) > 1 or all(names.is_name(x.name) and not x.inline for x in labels))
        and labels[0].start < len(text) / 2
        and len(text) / len(labels) < _LONGEST_MEAN_TURN
    )


def _officials_debate(labels: list[Label], text: str) -> bool:
    officials = [label for label in labels if names.is_official(label.name)]
    if all(_CAPITALS.search(label.name) for label in officials):
        return len(officials) > 1
    if all(text[x.start : x.end].rstrip().endswith(".") and "(" not in x.name for x in officials):
        # A line of prose may begin "Mr. Roe." too, but at a hearing the chair speaks again.
        return len(officials) > 3 and len({label.key for label in labels}) < len(labels)
    return len(officials) > 2


def _time(label: str) -> tuple[int, ...]:
    parts = regex.findall(r"(?<![.,]\d*)\d+", _CLOCK.findall(label)[0])
    return len(parts), *map(int, parts)


def _in_other_layouts(
    labels: list[Label], found: dict[Layout, list[Label]], best: Layout
) -> list[Label]:
    """Typists slip from "Ann:" to "Ann -", and courts write "MR. LEE:" between "Q." and "A."."""
    speakers = {label.key for label in labels if len(label.key) > 1} | {"q"}
    if "q" in {label.key for label in labels}:
        speakers.add("a")
    return sorted(
        label
        for layout, matches in found.items()
        if layout is not best and layout.proof in (Proof.SPEAKERS, Proof.PEOPLE)
        for label in matches
        if label.start > labels[0].start and not label.inline
        if (label.key in speakers and not names.is_official(label.name))
        or (layout.proof is Proof.SPEAKERS and names.is_official(label.name))
    )


def _overlaps(text: str, speakers: Collection[str]) -> Iterator[Label]:
    for overlap in OVERLAP.finditer(text):
        if overlap["bracket"] and names.key(overlap["name"]) not in speakers:
            continue
        yield Label(overlap.start(), overlap.start("said"), overlap["name"], interrupts=True)
        yield Label(overlap.end("said"), overlap.end(), RESUMED)


def _by_type(tidied: Tidied, labels: list[Label]) -> list[Label]:
    """Where questions are told from answers only by bold or italic type, as Markdown marks it."""
    if "*" not in tidied.original:
        return []
    lines = list(_LINE.finditer(tidied.text))
    types = [_type_of(tidied, *line.span()) for line in lines]
    asking = Counter(kind for kind, line in zip(types, lines, strict=True) if "?" in line[0])
    kind = max(("bold", "italic"), key=asking.__getitem__)
    if asking[kind] < max(2, types.count(kind) / 3) or PLAIN not in types:
        return []
    labelled = {label.start for label in labels}
    speakers = [kind if found == kind else PLAIN for found in types]
    return [
        Label(line.start(), line.start(), speaker)
        for line, speaker, before in zip(lines, speakers, [None, *speakers], strict=False)
        if speaker != before and line.start() not in labelled
    ]


def _type_of(tidied: Tidied, start: int, end: int) -> str:
    start, end = tidied.origin(start, end)
    before, after = tidied.original[max(0, start - 2) : start], tidied.original[end : end + 2]
    if before == after == "**":
        return "bold"
    return "italic" if before[-1:] == after[:1] == "*" else PLAIN


def _joined(labels: list[Label], more: list[Label]) -> list[Label]:
    """With those of `more` that overlap no other label."""
    kept: list[Label] = []
    own = set(labels)
    for label in sorted([*labels, *more], key=lambda x: (x.start, x not in own, x.end)):
        if not kept or kept[-1].end <= label.start:
            kept.append(label)
        elif label in own and kept[-1] not in own:
            kept[-1] = label
    return kept
