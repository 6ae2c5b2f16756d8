"""What can be done to coders, their codes and their disputes. Each is one change of the history."""

from collections.abc import Mapping, Sequence

from axiolens.app.changes import Scheme, SetCode, SetCoder, SetSettled
from axiolens.app.coded import SETTLED, Coded
from axiolens.app.history import History, removal, stale
from axiolens.app.store import file_name
from axiolens.app.wording import counted, spans
from axiolens.errors import InputError, Setting, listing
from axiolens.study.coding.codes import Codes, Mark, Marks
from axiolens.study.findings import MODEL

MOST_CODERS, LONGEST_NAME = 30, 40
Ticked = dict[str, Mark]
"""The marks other than no, as the screens have them."""


def new_coder(history: History, name: str) -> SetCoder:
    """A coder's name is also that of their sheet."""
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME or file_name(f"{name}.x") != f"{name}.x" or name[0] == ".":
        raise InputError(
            f"Give the coder a name of up to {LONGEST_NAME} characters, without any of "
            '/ \\ : * ? " < > |.'
        )
    if name.casefold() in (MODEL, SETTLED, *map(str.casefold, history.coders)):
        raise InputError(f"The name {name!r} is taken. Choose another.")
    if len(history.coders) >= MOST_CODERS:
        raise InputError(f"A study takes up to {MOST_CODERS} coders.")
    return SetCoder(coder=name, value=True)


def known_or_new(history: History, name: str) -> SetCoder:
    known = [own for own in history.coders if own.casefold() == " ".join(name.split()).casefold()]
    return SetCoder(coder=known[0], value=True) if known else new_coder(history, name)


def add_coder(coded: Coded, name: str) -> None:
    assert coded.scheme
    added = new_coder(coded.history, name)
    coded.history.add(f"Added the coder {added.coder}", [added])


def remove_coder(history: History, name: str) -> None:
    codes = codes_of(history, name).values()
    said = f"Removed the coder {name}, with {counted(len(codes), 'code')}"
    history.add(said, [SetCoder(coder=name), *map(removal, codes)])


def codes_of(history: History, coder: str) -> dict[int, SetCode]:
    if coder not in history.coders:
        raise InputError(f"This study has no coder {coder!r}.")
    return history.codes_of(coder)


def waiting(coded: Coded, coder: str) -> list[int]:
    """The positions of the texts that the coder has not been asked everything about."""
    own, names = codes_of(coded.history, coder), set(coded.scheme.level.names)
    done = {text for text, code in own.items() if code.value and names <= code.value.keys()}
    return [position for position, text in enumerate(coded.drawn, 1) if text not in done]


def ticked(marks: Marks | None) -> Ticked | None:
    return None if marks is None else {n: mark for n, mark in marks.items() if mark is not Mark.NO}


def in_words(marks: Marks | None, scheme: Scheme | None) -> str:
    if (there := ticked(marks)) is None:
        return "no code"
    named = (f"{name} (opposed)" if mark is Mark.OPPOSED else name for name, mark in there.items())
    return "; ".join(named) or f"no {scheme.noun if scheme else 'value'}"


def marks_for(scheme: Scheme, there: Mapping[str, Mark]) -> dict[str, Mark]:
    """An answer to every category of the scheme."""
    if unknown := set(there) - set(scheme.level.names):
        raise InputError(f"The codebook has no {scheme.noun} {listing(sorted(unknown))}.")
    return {name: as_asked(scheme, there.get(name, Mark.NO)) for name in scheme.level.names}


def as_asked(scheme: Scheme, mark: Mark) -> Mark:
    if mark is Mark.NO or not scheme.directions:
        return mark if mark is Mark.NO else Mark.YES
    return Mark.APPEAL if mark is Mark.YES else mark


def check_basis(history: History, basis: int) -> None:
    if basis != history.basis:
        raise stale("The sample or the codebook has changed elsewhere, so this was not saved.")


def set_code(coded: Coded, coder: str, text: int, there: Ticked) -> None:
    """Nobody may skip a text, since the texts that are left would be no random sample."""
    positions, own = coded.positions(), codes_of(coded.history, coder)
    if text not in positions:
        raise stale("That text is no longer in the sample, so its code was not saved.")
    last = max((positions.get(t, 0) for t, code in own.items() if not code.chosen), default=0)
    if text not in own and positions[text] > max([last, *waiting(coded, coder)[:1]]):
        raise stale("An earlier text has no code yet.")
    marks, chosen = marks_for(coded.scheme, there), text in own and own[text].chosen
    said = f"{coder} {'changed' if text in own else 'coded'} text {positions[text]:,}"
    code = SetCode(coder=coder, text=text, value=marks, chosen=chosen)
    coded.history.add(said, [code], coder=coder)


def clear_codes(history: History, coder: str, texts: Sequence[int]) -> None:
    codes = _among(history, coder, texts)
    history.add(f"Cleared {counted(len(codes), 'code')} of {coder}", map(removal, codes))


def move_codes(history: History, coder: str, texts: Sequence[int], to: str) -> None:
    """The other coder may be new. None of their own codes is replaced."""
    codes, taker = _among(history, coder, texts), known_or_new(history, to)
    if taker.coder == coder:
        raise InputError(f"These codes are {coder}'s already.")
    own = history.codes_of(taker.coder)
    if clashes := sum(c.text in own and own[c.text].value != c.value for c in codes):
        raise InputError(
            f"{taker.coder} has coded {clashes:,} of these texts otherwise. Leave those out, or "
            f"first clear {taker.coder}'s codes for them."
        )
    moved = [code.model_copy(update={"coder": taker.coder}) for code in codes]
    said = f"Moved {counted(len(codes), 'code')} from {coder} to {taker.coder}"
    history.add(said, [taker, *map(removal, codes), *moved])


def settle(coded: Coded, text: int, category: str, mark: Mark | None, seen: Mark | None) -> None:
    """None opens the question again."""
    final = coded.finals().get(text)
    if not final or category not in final.disputed:
        raise stale("The coders no longer differ on that.")
    if final.settled.get(category) not in (seen, mark):
        raise stale("That has been settled otherwise in another tab.")
    entry = SetSettled(text=text, category=category, value=mark and as_asked(coded.scheme, mark))
    place = f"text {at:,}" if (at := coded.positions().get(text)) else "a chosen text"
    coded.history.add(f"{'Settled' if mark else 'Reopened'} {category} in {place}", [entry])


def to_correct_by(coded: Coded) -> Codes:
    """The codes, unless they are no random sample of this table."""
    codes = coded.codes()
    if not codes.coders:
        raise InputError(Setting("coded"), " needs coded texts. Code some under “Coding”.")
    if gaps := coded.gaps():
        raise InputError(
            f"Nobody has coded {spans(gaps, 'text')}, though later texts are coded. Code "
            f"{'them' if len(gaps) > 1 else 'it'} under “Coding”: skipping would bias the result."
        )
    if lost := sum(f.code.at is None and not f.code.chosen for f in coded.finals().values()):
        raise InputError(
            f"{lost:,} of the coded texts are not among the texts that were scored this time, so "
            "the sample does not stand for them. Score the study as before, or draw a new sample."
        )
    return codes


def _among(history: History, coder: str, texts: Sequence[int]) -> list[SetCode]:
    own = codes_of(history, coder)
    if not texts or not set(texts) <= set(own):
        raise stale("Those codes have changed in another tab.")
    return [own[text] for text in dict.fromkeys(texts)]
