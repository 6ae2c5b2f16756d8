"""The tables on the shipped models: accuracy, behaviour and languages."""

import hashlib
import tomllib

from axiolens.reports.reliability import WEAK_F1
from axiolens.taxonomy import schwartz
from axiolens.texts.language import language_name
from benchmarks.publish.markup import measured, method, short, span, table
from benchmarks.shared import RESULTS, main_figures, result

SHIPPED = ("default", "accurate", "multilingual")
PUBLISHED = {
    "accurate": ".561, by the task's winner with twelve models",
    "label-graph": ".500, in its paper",
    "label-graph-paper": ".450, in its paper's row for BERT",
    "nli": ".488, in its paper",
    "nli-paper": ".488, in its paper",
}


def scored_runs():
    """Each system's last scored test run, and whether that is still the one in results/."""
    runs = tomllib.loads((RESULTS / "scored-on-test.toml").read_text(encoding="utf-8"))["runs"]
    latest = {run["name"]: run for run in runs}
    for name, run in latest.items():
        now = hashlib.sha256((RESULTS / name / "test-run.tsv").read_bytes()).hexdigest()
        run["stands"] = now.startswith(run["sha256"])
    return latest


def on_test():
    runs = scored_runs()
    rows = [
        [f"`{name}`", r["version"], short(r["f1"]), short(r["mean_f1"]), PUBLISHED.get(name, "")]
        for name, r in runs.items()
    ]
    header = ["Run", "Scored in version", "Official F1", "Mean F1", "Published official F1"]
    retrained = ", ".join(f"`{name}`" for name, run in runs.items() if not run["stands"])
    note = f"\n\nThese have been retrained since, and their new runs are unscored: {retrained}."
    return table(header, rows) + (note if retrained else "")


def headline():
    def figures(name):
        run = scored_runs()[name]
        since = "" if run["stands"] else f" in version {run['version']}, before it was retrained"
        return f"{short(run['f1'])} (mean per-value F1 {short(run['mean_f1'])}){since}"

    speed = result("speed")
    rate, cores = speed["detector"]["default"], speed["hardware"]["cores"]
    return (
        "- **Accuracy** on [the test set](docs/results.md#on-the-test-set) of SemEval-2023 Task 4, "
        f"whose winner has .561:\n  an official F1 of {figures('default')}.\n  "
        f"The slower [`--model accurate`](docs/use.md#three-models) has {figures('accurate')}.\n"
        f"- **Speed:** {rate:.0f} arguments a second on {cores} CPU cores."
    )


def accuracy():
    rows = []
    for name in SHIPPED:
        whole, premise = main_figures(name), result(name)["validation"]["premise"]
        rest = [whole["mean_f1"], whole["map"], premise["f1"], whole["calibration_error"]]
        f1 = f"{short(whole['f1'])} ({span(whole['interval']['f1'])})"
        rows.append([f"`{name}`", f1, *map(short, rest)])
    header = ["Official F1 (95%)", "Mean F1", "mAP", "F1, premise alone", "Calibration error"]
    return table(["Model", *header], rows)


def validation(name):
    """One run's figures, for the fullest input that it reads."""
    found = main_figures(name)
    return (
        f"On validation, it has an official F1 of {short(found['f1'])} "
        f"({span(found['interval']['f1'])}) and a mean F1 of {short(found['mean_f1'])}."
    )


def values():
    def cell(model, name):
        f1 = main_figures(model)["per_value"][name]["f1"]
        return short(f1) + (", weak" if f1 < WEAK_F1 else "")

    rows = [
        [value.name, value.description.rstrip("."), *(cell(m, value.name) for m in SHIPPED)]
        for value in schwartz().level().values
    ]
    return table(["Value", "Means", *(f"`{model}`" for model in SHIPPED)], rows)


def genres():
    found = [result(f"directions-{name}")["genres"] for name in SHIPPED]
    zhihu = [result(name)["validation"]["zhihu"] for name in SHIPPED]
    rows = [
        [f"Zhihu, labelled by people ({zhihu[0]['arguments']})", *(short(f["map"]) for f in zhihu)]
    ]
    for genre, first in found[0].items():
        if genre == "all model-written" or not genre.startswith(("model-written", "real", "all")):
            maps = (short(figures[genre]["map"]) for figures in found)
            rows.append([f"{genre.capitalize()} ({first['texts']:,})", *maps])
    rows.append(rows.pop(1))
    for kind in ("real", "model-written"):
        cells = [figures[f"all {kind}"] for figures in found]
        counts = (f"{cell['unlabelled_with_a_value']} of {cell['unlabelled']}" for cell in cells)
        rows.append([f"{kind.capitalize()} texts with no label that get a value", *counts])
    return table(["mAP", *(f"`{name}`" for name in SHIPPED)], rows)


def directions():
    found = [result(f"directions-{name}") for name in SHIPPED]
    rows = []
    for kind, first in found[0]["opposed_taken"].items():
        cells = [figures["opposed_taken"][kind] for figures in found]
        shares = (f"{cell['one_cut']:.0%}, {cell['own_cuts']:.0%}" for cell in cells)
        rows.append([f"Taken for appeals: {kind} ({first['opposed']:,})", *shares])
    rows.append(["Mean score of an absent value", *(short(f["absent"]["mean"]) for f in found)])
    header = ["", *(f"`{name}`" for name in SHIPPED)]
    return f"{table(header, rows)}\n\n{method('directions-accurate')}"


def behaviour(*models):
    found = [result(f"behaviour-{model}") for model in models]

    def cells(f):
        return [short(f["largest_score_change"]), f"{f['same_values']:.0%}"]

    rows = [
        [name.capitalize(), first["pairs"], *(c for f in found for c in cells(f["changes"][name]))]
        for name, first in found[0]["changes"].items()
    ]
    titles = (title for model in models for title in (f"Change, `{model}`", "Same values"))
    sentences = [
        "`{}` finds no value in {} of {} neutral facts and {} of {} lines of small talk.".format(
            model, *(count for pair in f["no_value"].values() for count in pair)
        )
        for model, f in zip(models, found, strict=True)
    ]
    methods = (method(f"behaviour-{model}") for model in models)
    return "\n\n".join([table(["", "Pairs", *titles], rows), *map("\n".join, (sentences, methods))])


def evidence():
    found = result("evidence")
    rows = [
        [
            f"`{kind}`",
            f["texts"],
            short(f["evidence"]),
            short(f["random_words"]),
            span(f["lead_interval"]),
        ]
        for kind, f in found.items()
        if kind in ("words", "passages")
    ]
    header = ["Fall without the evidence", "Fall without random words", "Difference (95%)"]
    return measured("evidence", ["Evidence", "Texts", *header], rows)


def language_shift(model):
    found = result(f"language-shift-{model}")
    rows = [
        [
            language_name(code),
            "Yes" if f["reaches_the_targets"] else "No",
            short(f["correlation"]),
            short(f["largest_shift"], "+"),
            short(verses["correlation"]) if (verses := f["by_source"].get("bible-wisdom")) else "",
            short(f["by_source"]["short-answers"]["correlation"]),
        ]
        for code, f in found["languages"].items()
    ]
    header = ["Language", "Is scored", "Correlation", "Largest shift"]
    header += ["Correlation on the Bible", "On short answers"]
    zhihu = found["zhihu"]
    return (
        f"{table(header, sorted(rows))}\n\n"
        f"On the Zhihu validation split, the official F1 is {short(zhihu['originals'])} "
        f"from the Chinese originals and {short(zhihu['translations'])} from their translations.\n"
        f"The difference has the interval {span(zhihu['interval'], '+')}, and the two sets of "
        f"scores correlate {short(zhihu['correlation'])}.\n\n" + method(f"language-shift-{model}")
    )
