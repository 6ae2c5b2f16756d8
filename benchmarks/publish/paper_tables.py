"""The tables in the pages on the two papers' methods."""

from statistics import mean

from benchmarks.publish.markup import lead, measured, method, short, span, table
from benchmarks.shared import result, seeds

# Each row's title, and the official F1 that Hemati et al. give for it on test.
TABLE_1 = {
    "table-1-cls": ("[CLS] classifier", 0.4898),
    "table-1-labels": ("Labels in the input", 0.4630),
    "table-1-paper": ("Paper's graph", 0.4934),
    "table-1-paper-adversarial": ("Paper's graph, adversarial", 0.5000),
    "table-1-mended": ("Mended graph", None),
    "table-1-mended-adversarial": ("Mended graph, adversarial", None),
}
ABLATIONS = {
    "nli-small": "Label-aware NLI",
    "nli-small-classifier": "Classifier on the same texts",
    "nli-small-classifier-all": "Classifier on all texts",
    "nli-small-new-head": "NLI with a new head",
    "nli-small-embedder": "NLI on all-MiniLM-L6-v2",
}
OWN_VALUES = {
    "always": "Every text has every value",
    "zero-shot": "The bare backbone",
    "held-out": "Trained on the other 15",
    "seen": "Trained on all 20",
}
ZERO_SHOT = {
    "built-in": "`zero-shot`, with the built-in hypotheses",
    "described": "`zero-shot`, with only names and descriptions",
}
MEASURES = ("f1", "mean_f1", "map")


def table_1():
    rows = []
    for name, (title, published) in TABLE_1.items():
        runs = [result(seed)["validation"]["premise"] for seed in seeds(name)]
        f1, *rest = (short(mean(run[key] for run in runs)) for key in MEASURES)
        each = ", ".join(short(run["f1"]) for run in runs)
        rows.append([title, f"{f1} ({each})", *rest, short(published) if published else ""])
    ours = ["Official F1 on validation (each seed)", "Mean F1", "mAP"]
    return table(["", *ours, "The paper's official F1, on test"], rows)


def table_1_leads():
    rows = [
        [
            " *against* ".join(TABLE_1[name][0] for name in pair.split(":")),
            *(lead(figures[key]) for key in MEASURES),
        ]
        for pair, figures in result("table-1")["leads"].items()
    ]
    return table(["Lead", "Official F1", "Mean F1", "mAP"], rows)


def ablations():
    rows, leads = [], result("nli-ablations")["leads"]
    for name, title in ABLATIONS.items():
        found = result(name)
        figures = (short(found["validation"]["premise"][key]) for key in MEASURES)
        over_first = lead(leads[name]["f1"]) if name in leads else ""
        rows.append([title, f"{found['recipe']['data']['limit']:,}", *figures, over_first])
    header = ["", "Texts", "Official F1", "Mean F1", "mAP", "Lead in official F1 (95%)"]
    return table(header, rows)


def own_values():
    rows = [
        [OWN_VALUES[name], *(short(figures[key]) for key in MEASURES)]
        for name, figures in result("own-values")["held_out"].items()
    ]
    return measured("own-values", ["On the five values", "Official F1", "Mean F1", "mAP"], rows)


def zero_shot():
    titles = {"always": "Every text has every value", **ZERO_SHOT}
    found = result("zero-shot")
    rows = [
        [
            titles[name],
            f"{short(f['f1'])} ({span(f['interval']['f1'])})",
            *(short(f["mean_f1"]), short(f["map"]), f"{f['right']:.0%}"),
        ]
        for name, f in found["systems"].items()
    ]
    header = ["Official F1 (95%)", "Mean F1", "mAP", "Finds that are right"]
    return measured("zero-shot", [f"On {found['texts']:,} validation arguments", *header], rows)


def nli_speed():
    found = result("nli-speed")
    rate, pipeline = found["axiolens"]["onnx-int8"], max(found["pipeline"].values())
    return (
        f"It scores {rate:.1f} arguments a second, and the transformers zero-shot pipeline "
        f"{pipeline:.1f} with the same weights.\n{method('nli-speed')}"
    )
