"""Which text a coder gets next while they teach a codebook's model, and saving its code."""

from typing import Any

from axiolens.app import coding, sampling
from axiolens.app.changes import SetCode
from axiolens.app.coded import Coded
from axiolens.app.coding_views import as_shown
from axiolens.app.history import stale
from axiolens.app.record import Draw

_AT_A_TIME = 50  # texts, by which the sample grows when a coder reaches its end


def to_ask_again(coded: Coded, coder: str) -> int | None:
    """The row of a text that the coder has coded before the codebook grew."""
    names, positions = set(coded.scheme.level.names), coded.positions()
    own = coding.codes_of(coded.history, coder)
    open_ = [text for text, code in own.items() if not names <= (code.value or {}).keys()]
    in_order = sorted(open_, key=lambda text: positions.get(text, len(positions) + 1))
    return next((at for text in in_order if (at := coded.places()[text].at) is not None), None)


def next_drawn(coded: Coded, coder: str) -> int | None:
    """The row of the coder's next text in the random sample."""
    most = min(int(coded.source.ok.sum()), sampling.LARGEST_SAMPLE)
    while not (waiting := coding.waiting(coded, coder)) and len(coded.drawn) < most:
        before = coded.history.sample
        same = before.model_dump(include={"seed", "by"}) if before else {}
        sampling.draw_sample(coded, Draw(size=min(len(coded.drawn) + _AT_A_TIME, most), **same))
    return coded.places()[coded.drawn[waiting[0] - 1]].at if waiting else None


def shown(coded: Coded, coder: str, row: int) -> dict[str, Any]:
    """Nothing of what the model thinks of the text, which would sway the coder."""
    (text,), new = coded.numbered([row])
    own = None if new else coding.codes_of(coded.history, coder).get(text)
    marks = own.value if own else None
    unasked = [n for n in coded.scheme.level.names if marks is not None and n not in marks]
    about = as_shown(new[text].text if new else coded.places()[text].text)
    return about | {"row": row, "marks": coding.ticked(marks), "unasked": unasked}


def save(
    coded: Coded, coder: str, row: int, there: coding.Ticked, seen: coding.Ticked | None
) -> None:
    """A text is drawn if it is the coder's next in the sample, and otherwise chosen."""
    if not 0 <= row < len(coded.source.data) or not coded.source.ok[row]:
        raise stale("This study has no such text.")
    (text,), new = coded.numbered([row])
    own = coding.codes_of(coded.history, coder).get(text)
    if own and coding.ticked(own.value) not in (seen, there):
        raise stale("This text was coded meanwhile in another tab, so this was not saved.")
    is_next = coding.waiting(coded, coder)[:1] == [coded.positions().get(text)]
    if (own and not own.chosen) or (not own and is_next):
        coding.set_code(coded, coder, text, there)
        return
    code = SetCode(coder=coder, text=text, value=coding.marks_for(coded.scheme, there), chosen=True)
    said = f"{coder} {'changed' if own else 'coded'} a chosen text"
    coded.history.add(said, [code], new, coder=coder)
