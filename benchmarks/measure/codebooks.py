"""`learn` beside other ways to a model for a codebook, by the number of coded texts.

    python -m benchmarks.measure.codebooks METHOD ... [--minutes CPU_MINUTES]

The methods are learn, tf-idf, own-labels, zero-shot and setfit. Finished cells are kept, so a run
goes on where the last stopped: first one draw of each cell, then the other four. Time is CPU time
on one thread, from the coded table to the model, without Python's start and its imports.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import numpy as np

from axiolens import Detector
from axiolens.learning.api import learn_from
from axiolens.learning.features import FeatureMap
from axiolens.learning.validation import fit_on
from axiolens.progress import Reporter
from benchmarks.measure.codebook_sets import COMMONEST, coded_set, embedded, encoder
from benchmarks.shared import RESULTS, record, result

QUIET = Reporter(quiet=True)
SIZES, DRAWS = (100, 300, 1000), 5
SETFIT_STEPS, SETFIT_PAIRS = 250, 16  # its 20 rounds of pairs for 100 texts, and no more for more


def detected(model, data):
    detector = Detector(model, any_language=True, score_non_answers=True, threads=1)
    found = detector.detect_many(data.texts[row] for row in data.test)
    return np.array([[name in one.values for name in data.categories] for one in found])


def learn(data, rows, folder):
    codebook = folder / "codebook.csv"
    codebook.write_text("\n".join(["name", *data.categories]), encoding="utf-8")
    coded = [data.write(rows, folder / "coded.csv")] if len(rows) else []
    unset = dict.fromkeys(["encoder", "text_column", "encoding", "sheet"])
    learn_from(codebook, coded, folder / "model", QUIET, labels=[], **unset)
    return lambda: detected(folder / "model", data)


def learn_on_cached(data, rows, _):
    """The same without the encoder's work, for the draws that are not timed."""
    coded, texts = data.coded(rows)
    features = FeatureMap.of(encoder(), data.codebook.level(), texts)
    classifier = fit_on(coded, features(texts), np.arange(len(coded)))
    test = features(embedded(data.name).take(data.test))
    return lambda: classifier.found(classifier.scores(test))


def own_labels(data, rows, folder):
    """Without the export to ONNX, which takes as long for any number of texts."""
    from axiolens.training.recipe import read_recipe
    from axiolens.training.train import train

    recipe = read_recipe("own-labels", ["export.format=safetensors"])
    train(recipe, data.write(rows, folder / "coded.csv"), folder / "model", QUIET)
    return lambda: detected(folder / "model", data)


def zero_shot(data, _, folder):
    from axiolens.training.recipe import read_recipe
    from axiolens.training.train import train

    values = [
        f'[[values]]\nname = "{name}"\nhypothesis = "This text is about {name}."'
        for name in data.categories
    ]
    (folder / "values.toml").write_text("\n".join(values), encoding="utf-8")
    recipe = read_recipe("zero-shot", [f"taxonomy={json.dumps(str(folder / 'values.toml'))}"])
    train(recipe, None, folder / "model", QUIET)
    return lambda: detected(folder / "model", data)


def logistic(data, rows, vectors_of):
    """With balanced classes, without which it would find few rare categories."""
    from sklearn.linear_model import LogisticRegression

    def fitted(labels):
        return LogisticRegression(class_weight="balanced", max_iter=1000).fit(vectors, labels)

    vectors, gold = vectors_of([data.texts[row] for row in rows]), data.gold[rows]
    if data.exclusive:
        heads = [fitted(gold.argmax(1))]
    else:
        heads = [fitted(column) if column.any() else None for column in gold.T]

    def predict():
        new = vectors_of([data.texts[row] for row in data.test])
        if data.exclusive:
            return heads[0].predict(new)[:, None] == np.arange(gold.shape[1])
        return np.array([h.predict(new) if h else np.zeros(len(data.test), bool) for h in heads]).T

    return predict


def tf_idf(data, rows, _):
    from sklearn.feature_extraction.text import TfidfVectorizer

    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True)
    return logistic(data, rows, grams.fit([data.texts[row] for row in rows]).transform)


def setfit(data, rows, _):
    """Tunstall et al. (2022), written out here, on the encoder that `learn` uses."""
    import torch

    from axiolens.learning.encoder import ENCODERS
    from axiolens.networks.backbone import Backbone

    backbone = Backbone.fetch(ENCODERS["english"].base_model, ENCODERS["english"].revision)
    network, tokenizer, random = backbone.encoder(), backbone.tokenizer, np.random.default_rng(0)
    tokenizer.enable_padding()
    tokenizer.enable_truncation(128)
    torch.manual_seed(0)

    def embed(texts):
        order, parts = np.argsort(list(map(len, texts))), []
        for start in range(0, len(texts), 16):  # by length, which saves padding
            encoded = tokenizer.encode_batch([texts[i] for i in order[start : start + 16]])
            mask = torch.tensor([one.attention_mask for one in encoded])
            with torch.autocast("cpu", torch.bfloat16):
                states = network(torch.tensor([one.ids for one in encoded]), mask)[0]
            parts.append(torch.nn.functional.normalize((states.float() * mask[..., None]).sum(1)))
        return torch.cat(parts)[np.argsort(order)]

    alike = data.gold[rows] @ data.gold[rows].T
    kinds = [np.argwhere(np.triu(alike == same, 1)) for same in (False, True)]
    wanted = torch.arange(2.0).repeat_interleave(SETFIT_PAIRS // 2)
    optimiser = torch.optim.AdamW(network.train().parameters(), 2e-5, fused=True)
    for step in range(SETFIT_STEPS):
        rise, fall = (step + 1) / (0.1 * SETFIT_STEPS), (1 - step / SETFIT_STEPS) / 0.9
        optimiser.param_groups[0]["lr"] = 2e-5 * min(rise, fall)
        pairs = np.vstack([random.choice(kind, SETFIT_PAIRS // 2) for kind in kinds])
        vectors = embed([data.texts[row] for row in rows[pairs.ravel()]])
        ((vectors[::2] * vectors[1::2]).sum(1) - wanted).square().mean().backward()
        optimiser.step()
        optimiser.zero_grad()
    network.eval().requires_grad_(False)
    return logistic(data, rows, lambda texts: embed(texts).numpy())


METHODS = {
    "learn": learn,
    "tf-idf": tf_idf,
    "own-labels": own_labels,
    "zero-shot": zero_shot,
    "setfit": setfit,
}


def cells_of(method):
    """Draws and sizes. No texts and all texts each allow one draw."""
    if method == "zero-shot":
        return [(0, 0)]
    once = {"learn": [0, None], "setfit": []}.get(method, [None])
    return [(d, n) for d in range(DRAWS) for n in [*SIZES, *(once if d == 0 else [])]]


def kept(method):
    name = f"codebooks-{method}"
    return result(name)["cells"] if (RESULTS / name).exists() else []


def measure(method, name, draw, size):
    data = coded_set(name)
    rows = data.draw(draw, size)
    if any((c["set"], c["draw"], c["coded"]) == (name, draw, len(rows)) for c in kept(method)):
        return
    with tempfile.TemporaryDirectory() as folder:
        started = time.process_time()
        cached = method == "learn" and (draw > 0 or size is None)
        predict = (learn_on_cached if cached else METHODS[method])(data, rows, Path(folder))
        fitted = time.process_time()
        cell = {"set": name, "coded": len(rows), "draw": draw, **data.f1(predict())}
    if not cached:
        cell |= {"fit_seconds": fitted - started, "score_seconds": time.process_time() - fitted}
    record(f"codebooks-{method}", {"cells": [*kept(method), cell]})
    print(method, cell, flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("methods", nargs="+", choices=METHODS)
    parser.add_argument("--minutes", type=float, default=float("inf"))
    asked = parser.parse_args()
    if {"own-labels", "zero-shot", "setfit"} & set(asked.methods):
        import axiolens.training.train
    import axiolens.learning.learn  # noqa: F401 (so that no cell pays for the imports)

    cells = [(draw, size, method) for method in asked.methods for draw, size in cells_of(method)]
    for draw, size, method in sorted(cells, key=lambda c: (c[0], c[1] is None, c[1] or 0)):
        for name in COMMONEST:
            if time.process_time() < 60 * asked.minutes:
                measure(method, name, draw, size)
