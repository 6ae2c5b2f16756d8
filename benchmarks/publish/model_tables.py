"""The docs' tables on models: test figures, values, genres, languages and runtimes."""

import hashlib

from axiolens.models.folder import shipped_models
from axiolens.reports.reliability import WEAK_F1
from axiolens.taxonomy import schwartz
from axiolens.texts.language import language_name
from benchmarks.publish.markup import measured, method, short, span, table
from benchmarks.shared import RESULTS, main_figures, result

# Runs of commit ea51d8c, as scored against the task's labels: the file's hash, both F1 figures.
SCORED = {
    "15ee058ea266": (0.542, 0.529),
    "9fa89395122e": (0.505, 0.493),
    "81d05e49f96e": (0.524, 0.511),
    "3ef9dc97c4ae": (0.505, 0.490),
}
PUBLISHED = {"ensemble": "", "student": "", "label-graph": ".500", "nli": ".488"}


def on_test():
    """A figure belongs to the very file that was scored, so a retrained model has none."""
    rows = []
    for name, published in PUBLISHED.items():
        run = hashlib.sha256((RESULTS / name / "test-run.tsv").read_bytes()).hexdigest()[:12]
        figures = map(short, SCORED[run]) if run in SCORED else ["Not scored", ""]
        rows.append([f"`{name}`", *figures, published and f"{published}, in its paper"])
    rows.append(["The task's winner", "", "", ".561"])
    runs = sorted(file.parent.name for file in RESULTS.glob("*/test-run.tsv"))
    others = ", ".join(f"`{name}`" for name in runs if name not in PUBLISHED)
    header = ["Run", "Official F1 on test", "Mean F1", "Published official F1"]
    return f"{table(header, rows)}\n\nThese test runs have not been scored: {others}."


def values():
    models = shipped_models()

    def cell(model, name):
        f1 = main_figures(model)["per_value"][name]["f1"]
        return short(f1) + (", weak" if f1 < WEAK_F1 else "")

    rows = [
        [value.name, value.description.rstrip("."), *(cell(m, value.name) for m in models)]
        for value in schwartz().level().values
    ]
    return table(["Value", "Means", *(f"`{model}`" for model in models)], rows)


def false_alarms(agreement, written):
    tables = [f for genre, f in agreement.items() if genre.startswith("model-written") == written]
    flagged = sum(f["unlabelled_with_a_value"] for f in tables)
    return f"{flagged} of {sum(f['unlabelled'] for f in tables)}"


def genres():
    models = ("student", "default", "accurate")
    found = [
        result(name).get("agreement") or result(f"agreement-{name}")["agreement"] for name in models
    ]
    zhihu = [result(name)["validation"]["zhihu"] for name in models]
    rows = [
        [f"Zhihu, labelled by people ({zhihu[0]['arguments']})", *(short(f["map"]) for f in zhihu)]
    ]
    for genre, first in found[0].items():
        title = f"{genre.capitalize()} ({first['texts']})"
        rows.append([title, *(short(figures[genre]["map"]) for figures in found)])
    for kind, written in (("Other", False), ("Model-written", True)):
        counts = (false_alarms(figures, written) for figures in found)
        rows.append([f"{kind} texts with no label that get a value", *counts])
    return table(["mAP", *(f"`{name}`" for name in models)], rows)


def language_shift(model):
    found = result(f"language-shift-{model}")
    rows = [
        [
            language_name(code),
            "Yes" if f["reaches_the_targets"] else "No",
            f"{f['texts']:,}",
            short(f["correlation"]),
            short(f["largest_shift"], "+"),
            short(f["by_source"]["ntrex"]["correlation"]),
            short(verses["correlation"]) if (verses := f["by_source"].get("bible-wisdom")) else "",
            short((answers := f["by_source"]["short-answers"])["correlation"]),
            short(answers["largest_shift"], "+"),
        ]
        for code, f in found["languages"].items()
    ]
    header = ["Language", "Is scored", "Texts", "Correlation", "Largest shift"]
    header += [
        "Correlation on news alone",
        "On the Bible",
        "On short answers",
        "Their largest shift",
    ]
    zhihu = found["zhihu"]
    return (
        f"{table(header, sorted(rows))}\n\n"
        f"On the Zhihu validation split, the official F1 is {short(zhihu['originals'])} "
        f"from the Chinese originals and {short(zhihu['translations'])} from their translations.\n"
        f"The difference has the interval {span(zhihu['interval'], '+')}, and the two sets of "
        f"scores correlate {short(zhihu['correlation'])}.\n\n" + method(f"language-shift-{model}")
    )


def backbones():
    rows = [
        [name, *(short(f[key]) for key in ("f1", "mean_f1", "map", "correlation"))]
        for name, f in result("backbones")["backbones"].items()
    ]
    header = ["Backbone", "Official F1", "Mean F1", "mAP", "Correlation"]
    return measured("backbones", header, rows)


def runtimes():
    found = result("runtimes")
    rows = [
        [
            name,
            f"{f['arguments_a_second']:.0f}",
            f"{f['arguments_a_second'] / found['limit']:.0%}",
            f"{f['score_gap']:.4f}".removeprefix("0"),
        ]
        for name, f in found["graphs"].items()
    ]
    header = ["Arguments a second", "Share of the limit", "Mean gap to the float32 scores"]
    return (
        f"{table(['Graph', *header], rows)}\n\nThe limit is {found['limit']:.0f} arguments a "
        f"second, at {found['matrix_gops']:.0f} billion operations a second.\n\n"
        + method("runtimes")
    )
