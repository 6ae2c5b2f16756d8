"""The tables in the pages on the two papers' methods."""

from statistics import mean

from benchmarks.publish.markup import lead, measured, short, span, table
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


def leads(name):
    titles = ABLATIONS | {run: title for run, (title, _) in TABLE_1.items()}
    found = result(name)
    rows = [
        [" *against* ".join(map(titles.get, run.split(":"))), *(lead(f[key]) for key in MEASURES)]
        for run, f in found["leads"].items()
    ]
    paired_apart = all(":" in run for run in found["leads"])
    corner = "Lead" if paired_apart else f"Lead over `{found['baseline']}`"
    return table([corner, "Official F1", "Mean F1", "mAP"], rows)


def ablations():
    rows = []
    for name, title in ABLATIONS.items():
        found = result(name)
        recipe, figures = found["recipe"], found["validation"]["premise"]
        budget = [f"{recipe['data']['limit']:,}", round(found["training"]["seconds"] / 60)]
        rows.append([title, f"`{name}`", *budget, *(short(figures[key]) for key in MEASURES)])
    header = ["Results folder", "Texts", "Core-minutes", "Official F1", "Mean F1", "mAP"]
    return table(["", *header], rows)


def own_values():
    found = result("own-values")
    rows = [
        [title, OWN_VALUES[name], *(short(figures[key]) for key in MEASURES)]
        for part, title in (("all", "All 20"), ("held_out", "The five"))
        for name, figures in found[part].items()
    ]
    return measured("own-values", ["Values", "Model", "Official F1", "Mean F1", "mAP"], rows)


def zero_shot():
    titles = {"always": "Every text has every value", **ZERO_SHOT}
    found = result("zero-shot")
    rows = [
        [
            titles[name],
            f"{short(f['f1'])} ({span(f['interval']['f1'])})",
            lead(f["over_always"]) if "over_always" in f else "",
            *(short(f["mean_f1"]), short(f["map"])),
            *(f"{f['values_a_text']:.1f}", f"{f['right']:.0%}"),
        ]
        for name, f in found["systems"].items()
    ]
    header = ["Official F1 (95%)", "Its lead over the first row", "Mean F1", "mAP"]
    header += ["Values found in a text", "Of those, right"]
    return measured("zero-shot", [f"On {found['texts']:,} validation arguments", *header], rows)


def nli_speed():
    found = result("nli-speed")
    best = max(found["pipeline"].values())
    rates = {
        **{f"`export.format={kind}`": rate for kind, rate in found["axiolens"].items()},
        **{f"The pipeline, in batches of {size}": rate for size, rate in found["pipeline"].items()},
    }
    rows = [[title, f"{rate:.2f}", f"{rate / best:.2f}"] for title, rate in rates.items()]
    return measured("nli-speed", ["", "Arguments a second", "Times the faster pipeline"], rows)
