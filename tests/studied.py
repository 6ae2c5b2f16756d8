"""Scored tables with made-up scores, and what tests of studies do with them."""

import numpy as np
import pandas as pd

from axiolens.taxonomy import schwartz

NAMES = schwartz().level("higher-order").names
VALUE = "Conservation"


def scored_frame(rows, seed=0, *, score=None, words=12, **columns):
    """`score` is for `VALUE`. The other values are noise."""
    random = np.random.default_rng(seed)
    scores = dict(zip(NAMES, random.beta(2, 4, (4, rows)).round(5), strict=True))
    if score is not None:
        scores[VALUE] = np.clip(score, 0, 1).round(5)
    letters = random.choice(list("abcdefghijklmnopqrstuvwxyz"), (rows, 30))
    ours = {
        "row": np.arange(rows) + 1,
        "status": "ok",
        "values": np.where(scores[VALUE] > 0.5, VALUE, ""),
        **scores,
        "words": words,
        "document": [f"{seed:012x}-{row + 1}" for row in range(rows)],
        "model": "mine@0123abcd",
    }
    return pd.DataFrame(columns | {"text": list(map("".join, letters))} | ours)


def as_released(frame):
    return frame.drop(columns=["words", "document", "model"])


def pick(found, measure="prevalence", value=VALUE, **cells):
    """The one row of the figures with these cells, where the other places are empty."""
    figures = found.figures
    wanted = dict.fromkeys(["group", "period", "adjusted_for"]) | cells
    for name, cell in (wanted | {"measure": measure, "value": value}).items():
        figures = figures[figures[name].isna() if cell is None else figures[name] == cell]
    assert len(figures) == 1, figures
    return figures.iloc[0]


def said(found):
    return "\n".join(found.notes)
