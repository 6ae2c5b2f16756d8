"""The codes as the screens show them."""

from typing import Any

from axiolens.app import coding, sampling
from axiolens.app.changes import SetCode, SetSettled
from axiolens.app.close_reading import about_values
from axiolens.app.coded import Coded
from axiolens.app.sheets import described, taxonomy_of
from axiolens.app.wording import excerpt, spans
from axiolens.errors import InputError
from axiolens.study.coding.codebook import codebook, guidance
from axiolens.study.coding.codes import Text

PAGE = 100


def overview(coded: Coded) -> dict[str, Any]:
    """It holds nobody's codes, since a coder's screen asks for it too."""
    history, scheme, sample = coded.history, coded.history.scheme, coded.history.sample
    known = {"draw": None, "changes": len(history.changes), "basis": history.basis}
    if not scheme:
        return known
    taxonomy, gaps = taxonomy_of(coded), coded.gaps()
    book, values = codebook(taxonomy, scheme.level), about_values(taxonomy, scheme.level)
    more = {name: cells for name, cells in book.items() if name not in ("value", "definition")}
    finals = coded.finals().values() if len(history.coders) > 1 else []
    draw = sample and {"size": len(sample.texts), "seed": sample.seed, "by": sample.by}
    return known | {
        "draw": draw and draw | {"level": scheme.level.name},
        "for_all_waves": sampling.size_for_all_waves(coded),
        "coders": [{"name": name} | progress(coded, name) for name in history.coders],
        "gaps": spans(gaps, "text") if gaps else None,
        "disputed": sum(bool(final.disputed) for final in finals),
        "unsettled": sum(bool(final.unsettled) for final in finals),
        "directions": scheme.directions,
        "noun": scheme.noun,
        "guidance": guidance(directions=scheme.directions, own=scheme.is_codebook),
        "codebook": [
            value | {"more": {name: cells[i] for name, cells in more.items()}}
            for i, value in enumerate(values)
        ],
    }


def progress(coded: Coded, coder: str) -> dict[str, Any]:
    """`next` is past the sample's size if the coder has finished."""
    waiting, size = coding.waiting(coded, coder), len(coded.drawn)
    last = max(set(range(size + 1)) - set(waiting))
    blank = [position for position in waiting if position < last]
    return {
        "coded": size - len(waiting),
        "next": waiting[0] if waiting else size + 1,
        "last": last,
        "blank": spans(blank, "text") if blank else None,
        "undo": coded.history.last_by(coder),
    }


def text_shown(coded: Coded, text: int) -> dict[str, Any]:
    return {"id": text} | as_shown(coded.places()[text].text)


def as_shown(own: Text) -> dict[str, Any]:
    """What a coder may see: no score, no group and no one else's code."""
    context = {"stance": own.stance, "conclusion": own.conclusion}
    return {
        "text": own.words,
        "question": own.wording or own.question,
        "context": {name: cell for name, cell in context.items() if cell},
    }


def to_code(coded: Coded, coder: str, position: int) -> dict[str, Any]:
    if not 1 <= position <= len(coded.drawn):
        raise InputError(f"The sample has {len(coded.drawn):,} texts.")
    text = coded.drawn[position - 1]
    own = coding.codes_of(coded.history, coder).get(text)
    marks = own.value if own else None
    unasked = [name for name in coded.scheme.level.names if marks and name not in marks]
    known = {"position": position, "marks": coding.ticked(marks), "unasked": unasked}
    return text_shown(coded, text) | known | {"basis": coded.history.basis}


def review(coded: Coded, coder: str, page: int) -> dict[str, Any]:
    """One coder's texts up to their last code, with the blank ones among them."""
    own, positions = coding.codes_of(coded.history, coder), coded.positions()
    reached = coded.drawn[: progress(coded, coder)["last"]]
    texts = list(dict.fromkeys([*reached, *own]))
    lines = [
        {
            "id": text,
            "position": positions.get(text),
            "text": excerpt(coded.history.texts[text].text.words),
            "code": coding.in_words(own[text].value, coded.scheme) if text in own else None,
        }
        for text in texts[(page - 1) * PAGE : page * PAGE]
    ]
    return {"texts": lines, "all": list(own), "page": page, "pages": -(-len(texts) // PAGE)}


def disputes(coded: Coded) -> list[dict[str, Any]]:
    positions = coded.positions()
    return [
        text_shown(coded, text)
        | {
            "position": positions.get(text),
            "disputes": {name: final.votes(name) for name in final.disputed},
            "settled": final.settled,
        }
        for text, final in coded.finals().items()
        if final.disputed
    ]


def changes(coded: Coded, page: int) -> dict[str, Any]:
    """The newest first. A change of one text shows that text, with its code before and after."""
    history, lines = coded.history, []
    for number in range(len(history.changes), 0, -1)[(page - 1) * PAGE : page * PAGE]:
        change, replaced = history.changes[number - 1], history.replaced[number - 1]
        line = {"number": number, "time": change.time.isoformat(), "said": change.said}
        if len(replaced) == 1 and isinstance(new := change.entries[0], SetCode | SetSettled):
            text = excerpt(history.texts[new.text].text.words)
            before, after = (described(entry, history.scheme) for entry in (replaced[0], new))
            line |= {"text": text, "before": before, "after": after}
        lines.append(line | {"undone": number in history.undone})
    return {"changes": lines, "page": page, "pages": -(-len(history.changes) // PAGE)}
