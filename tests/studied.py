"""Scored tables with made-up scores, and what tests of studies do with them."""

import numpy as np
import pandas as pd

from axiolens.scored.released import released_model
from axiolens.scored.sidecar import Sidecar, sidecar_path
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


def with_model(frame, folder, **about):
    """The path of the frame as a file, whose sidecar says this about its model."""
    model = released_model("default").model_copy(update={"hash": "0123abcd"} | about)
    ours = {name: name for name in ("words", "document", "model")}
    fields = {"axiolens": "0", "level": "higher-order", "thresholds": {}, "options": {}}
    sidecar = Sidecar(
        **fields, model=model, text_columns=["text"], score_columns=NAMES, columns=ours
    )
    frame.to_parquet(path := folder / "scored.parquet")
    sidecar_path(path).write_bytes(sidecar.to_bytes())
    return path


def as_released(frame):
    return frame.drop(columns=["words", "document", "model"])


def pick(found, measure="prevalence", value=VALUE, **cells):
    """The one row of the figures with these cells, where the other places are empty."""
    figures = found.figures
    figures = figures if isinstance(figures, pd.DataFrame) else figures.to_pandas()
    wanted = dict.fromkeys(["group", "period", "adjusted_for"]) | cells
    for name, cell in (wanted | {"measure": measure, "value": value}).items():
        figures = figures[figures[name].isna() if cell is None else figures[name] == cell]
    assert len(figures) == 1, figures
    return figures.iloc[0]


def said(found):
    return "\n".join(found.notes)
