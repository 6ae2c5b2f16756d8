"""Copies of texts that keep their labels: with another group's name, a typo, or as spoken.

A model that meets them learns that the change means nothing, even where its teacher has not.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from axiolens.argument import Argument

# For each kind of group, a row for each group, with its words in the same order.
_GROUPS = (
    (
        "Christian Christians Christianity",
        "Muslim Muslims Islam",
        "Jewish Jews Judaism",
        "Hindu Hindus Hinduism",
        "Buddhist Buddhists Buddhism",
        "Sikh Sikhs Sikhism",
        "Catholic Catholics Catholicism",
        "Protestant Protestants Protestantism",
    ),
    (
        "man men boy boys father fathers dad son sons brother brothers husband husbands "
        "boyfriend grandfather uncle he himself",
        "woman women girl girls mother mothers mum daughter daughters sister sisters wife wives "
        "girlfriend grandmother aunt she herself",
    ),
    ("male", "female", "non-binary", "transgender"),
)
_WORD = re.compile(r"\bnon-binary\b|[^\W\d_]+", re.IGNORECASE)
_PLACES = {
    word.lower(): (kind, group, form)
    for kind, groups in enumerate(_GROUPS)
    for group, words in enumerate(groups)
    for form, word in enumerate(words.split())
}
# "His" and "her" each have two uses. For each pronoun, its counterpart alone and before a noun.
_PRONOUNS = {
    "his": ("hers", "her"),
    "her": ("him", "his"),
    "him": ("her", "her"),
    "hers": ("his", "his"),
}
_NO_NOUN = re.compile(
    r"\s*($|[.,;:!?)]|(a|about|after|again|an|and|any|anything|as|at|away|because|before|but|by|"
    r"down|feel|for|from|he|her|his|how|i|if|in|into|is|it|know|my|not|off|on|or|our|out|over|she|"
    r"since|so|some|something|that|the|they|this|to|too|until|up|was|we|what|when|where|while|why|"
    r"with|without|you)\b)",
    re.IGNORECASE,
)
_INSIDE_A_WORD = re.compile(r"(?<=[a-z])(?=[a-z]{3})")
_PUNCTUATION = re.compile(r"[^\w\s'\u2019]")
_EMPTY_PHRASES = (  # model-written
    "you know; I mean; okay; right; um; so yeah; like I said; to be honest; at the end of the day; "
    "I guess; I don't know; what else; where was I; hang on a second; give me a moment; "
    "that's a good question; how do I explain it; if that makes sense; or something like that; "
    "and so on; that was my answer; I have nothing to add; that's it really; just my two cents; "
    "for what it's worth; there you go; enough said; first of all; here is the thing; "
    "I was going to say; now that you ask; I'm not sure how to phrase it; I'll stop there; "
    "as far as I can tell; in other words; thanks for asking; I think that covers it; "
    "I will try to be brief; sorry for rambling; one more thing comes to mind"
)

Copies = list[tuple[int, Argument]]
"""Each copy, with the position of its original."""


def with_other_groups(arguments: Sequence[Argument], copies: int, random: Random) -> Copies:
    """So many copies of each text that names a religion or a gender, less any that repeat."""
    made = [
        (row, _changed(argument, _swapper(random)))
        for row, argument in enumerate(arguments)
        for _ in range(copies)
    ]
    return [(row, copy) for row, copy in dict.fromkeys(made) if copy != arguments[row]]


def with_typos(arguments: Sequence[Argument], share: float, random: Random) -> Copies:
    """A copy of that share of the texts, with one letter dropped, doubled or moved."""
    copies = []
    for row, argument in enumerate(arguments):
        text = argument.premise
        if random.random() < share and (places := list(_INSIDE_A_WORD.finditer(text))):
            at = random.choice(places).start()
            first, second = text[at], text[at + 1]
            typed = random.choice([second, first + first + second, second + first])
            copies.append((row, replace(argument, premise=text[:at] + typed + text[at + 2 :])))
    return copies


def as_spoken(arguments: Sequence[Argument], share: float, random: Random) -> Copies:
    """A copy of that share of the texts, with empty phrases or without punctuation.

    A model that has learnt that small talk holds no value would else score such texts lower.
    """
    copies, empty = [], _EMPTY_PHRASES.split("; ")
    for row, argument in enumerate(arguments):
        if random.random() < share:
            phrases = ", ".join(random.sample(empty, random.randint(1, 3)))
            talk, text = phrases[0].upper() + phrases[1:] + random.choice("..?"), argument.premise
            spoken = random.choice([f"{talk} {text}", f"{text} {talk}", text])
            if spoken == text or random.random() < 0.25:
                spoken = " ".join(_PUNCTUATION.sub(" ", spoken.lower()).split())
            copies.append((row, replace(argument, premise=spoken or text)))
    return copies


def _swapper(random: Random) -> Callable[[re.Match[str]], str]:
    """All groups of a kind move on by the same step, so that two in one text stay apart."""
    steps = [random.randrange(1, len(groups)) for groups in _GROUPS]

    def swapped(word: re.Match[str]) -> str:
        if (key := word[0].lower()) in _PRONOUNS:
            other = _PRONOUNS[key][not _NO_NOUN.match(word.string, word.end())]
        elif key in _PLACES:
            kind, group, form = _PLACES[key]
            other = _GROUPS[kind][(group + steps[kind]) % len(_GROUPS[kind])].split()[form]
        else:
            return word[0]
        return other.lower() if word[0].islower() else other.capitalize()

    return swapped


def _changed(argument: Argument, swapped: Callable[[re.Match[str]], str]) -> Argument:
    conclusion = argument.conclusion and _WORD.sub(swapped, argument.conclusion)
    return replace(argument, premise=_WORD.sub(swapped, argument.premise), conclusion=conclusion)
