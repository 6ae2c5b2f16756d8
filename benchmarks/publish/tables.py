"""Put the recorded results into the docs, between `<!-- NAME -->` and `<!-- end -->`.

python -m benchmarks.publish.tables
"""

import re

from benchmarks.publish.markup import lead, measured, method, short, span, table
from benchmarks.publish.model_tables import (
    backbones,
    genres,
    language_shift,
    on_test,
    runtimes,
    values,
)
from benchmarks.publish.paper_tables import (
    ABLATIONS,
    TABLE_1,
    ablations,
    graph_signal,
    nli_eight_bits,
    nli_search,
    nli_speed,
    own_values,
    table_1,
    zero_shot,
)
from benchmarks.publish.reading_tables import languages, reading, reading_time
from benchmarks.shared import ROOT, main_figures, result

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SYSTEMS = {
    "shipped": {
        "default": "all-MiniLM-L6-v2, 8-bit",
        "accurate": "Adapters on roberta-large, 8-bit",
        "multilingual": "paraphrase-multilingual-MiniLM-L12-v2, 8-bit, on English",
    },
    "others": {
        "ensemble": "The mean of the next two",
        "teacher-roberta": "Adapters on roberta-large",
        "teacher-mpnet": "Adapters on all-mpnet-base-v2",
        "label-graph": "[Label graph](label-graph.md) on all-mpnet-base-v2, taught by `ensemble`",
        "nli": "[Label-aware NLI](nli.md) on nli-MiniLM2-L6-H768, taught by `ensemble`",
        "student": "all-MiniLM-L6-v2, taught by `ensemble`, 8-bit",
        "default-one-cut": "`student` with `decision.thresholds=one`",
        "default-float32": "`student`, not rounded to 8 bits",
        "default-l3": "paraphrase-MiniLM-L3-v2, taught by `ensemble`, 8-bit",
        "classifier": "all-MiniLM-L6-v2 without a teacher, 8-bit",
    },
}
TITLES = {
    **{name: f"`{name}`" for systems in SYSTEMS.values() for name in systems},
    **ABLATIONS,
    "accurate-with-validation": "`accurate-with-validation`",
    "copies-two": "One epoch, with `distil.copies=2`",
    "copies-real": "One epoch, with as many real unlabelled texts",
    "first-round-ensemble": "The mean of the two teachers",
    "second-round": "`second-round`, taught by both",
    "lever-masked": "Masked-language training first",
    **{name: title for name, (title, _) in TABLE_1.items()},
}


def headline():
    figures, rates = result("default")["validation"]["argument"], result("speed")
    rate, best = rates["systems"]["default"]["arguments_a_second"], main_figures("accurate")
    return (
        f"- **Accuracy:** an official F1 of {short(figures['f1'])} (mean per-value F1 "
        f"{short(figures['mean_f1'])}) on the validation set of SemEval-2023 Task 4.\n  "
        f"The slower [`--model accurate`](docs/use.md#three-models) has {short(best['f1'])} "
        f"({short(best['mean_f1'])}).\n"
        f"- **Speed:** {rate:.0f} short texts a second on {rates['hardware']['cores']} CPU cores."
    )


def accuracy(group):
    rows = []
    for name, title in SYSTEMS[group].items():
        whole, premise = main_figures(name), result(name)["validation"]["premise"]
        rest = [whole["mean_f1"], whole["map"], premise["f1"], whole["calibration_error"]]
        f1 = f"{short(whole['f1'])} ({span(whole['interval']['f1'])})"
        rows.append([f"`{name}`", title, f1, *map(short, rest)])
    header = ["Official F1 (95%)", "Mean F1", "mAP", "F1, premise alone", "Calibration error"]
    return table(["System", "Is", *header], rows)


def leads(name):
    """A row without a title is named by what its command sets, or else by its folder."""

    def title(run):
        if ":" in run:
            return " *against* ".join(map(title, run.split(":")))
        if run in TITLES:
            return TITLES[run]
        settings = re.findall(r"--set (\w[\w.]*=[^\s\[]+)", result(run)["command"])
        return ", ".join(f"`{setting}`" for setting in settings or [run])

    found = result(name)
    joined = f"`{found['baseline']}` with " if name == "members" else ""
    rows = [
        [joined + title(run), *(lead(figures[key]) for key in ("f1", "mean_f1", "map"))]
        for run, figures in found["leads"].items()
    ]
    paired_apart = all(":" in run for run in found["leads"])
    corner = "Lead" if paired_apart else f"Lead over `{found['baseline']}`"
    return table([corner, "Official F1", "Mean F1", "mAP"], rows)


def validation(name):
    """One run's figures, for the fullest input that it reads."""
    found = main_figures(name)
    return (
        f"On validation, it has an official F1 of {short(found['f1'])} "
        f"({span(found['interval']['f1'])}) and a mean F1 of {short(found['mean_f1'])}."
    )


def speed():
    found = result("speed")
    titles = {
        **{f"`{name}`": figures for name, figures in found["systems"].items()},
        **{f"transformers pipeline, {name}": f for name, f in found["pipeline"].items()},
    }
    rows = [
        [title, f["arguments"], f"{f['arguments_a_second']:.3g}"] for title, f in titles.items()
    ]
    return (
        f"{table(['System', 'Arguments timed', 'Arguments a second'], rows)}\n\n"
        f"A first result from a cold start takes {found['cold_start_seconds']:.1f} s; "
        f"`import transformers, torch` takes {found['import_seconds']:.1f} s.\n\n{method('speed')}"
    )


def scale():
    def cost(figures):
        return f"{figures['seconds']:.1f} s, {figures['megabytes']:.0f} MB"

    found = result("scale")
    rows = [[f"{int(n):,}", cost(f), cost(found["profile"][n])] for n, f in found["detect"].items()]
    ray, overhead = found["ray"], found["overhead"]
    share = found["detect"][str(ray["rows"])]["seconds"] / ray["seconds"]
    core_hours = 1e8 / ray["rows"] * ray["seconds"] * found["hardware"]["cores"] / 3600
    return (
        f"{table(['Rows', '`detect`', '`profile --by`, to HTML'], rows)}\n\n"
        f"Reading, splitting, language identification and writing add {overhead['short texts']:.0%}"
        f" to the model's time on short texts, and {overhead['speeches']:.0%} on speeches.\n"
        f"`--ray local` takes {ray['seconds']:.0f} s for {ray['rows']:,} rows, start-up included: "
        f"{share:.0%} of the local rate.\nAt that rate, 100 million texts take {core_hours:.0f} "
        f"core-hours, which is ${0.05 * core_hours:.0f} at 5 cents each.\n\n{method('scale')}"
    )


def formats():
    found = result("formats")
    shares = ", ".join(f"{share:.0%} for {kind}" for kind, share in found["overhead"].items())
    memory = found["megabytes"]
    header = ["Format", *(f"{int(rows):,} rows" for rows in memory["csv"])]
    rows = [[kind, *(f"{mb:.0f} MB" for mb in sizes.values())] for kind, sizes in memory.items()]
    return (
        f"{table(header, rows)}\n\nOn {found['timed_rows']:,} short texts, all that is done around "
        f"the model adds this to its time: {shares}.\n\n{method('formats')}"
    )


def serving():
    found = result("serving")
    server, offline, load = found["server"], found["offline"], found["overload"]
    waits, sizes = found["median_milliseconds"], load["megabytes"][1:]
    answers = ", ".join(f"{count:,} got {status}" for status, count in load["answers"].items())
    rounds = found["offline_32_at_a_time"]
    rows = [
        [
            "No server, 32 texts in a call",
            f"{rounds:.0f} texts a second: {rounds / offline:.0%} of the offline {offline:.0f}",
        ],
        [
            "32 clients, one text each",
            f"{server:.0f} texts a second: {server / offline:.0%} of the offline {offline:.0f}",
        ],
        [
            "One client's median wait",
            "{server:.1f} ms; the bare model takes {model:.1f}".format(**waits),
        ],
        [
            f"Five times that load for {load['seconds']} s",
            f"Of {load['sent']:,} requests, {answers}. Memory stayed between {min(sizes):.0f} and "
            f"{max(sizes):.0f} MB. {'Healthy' if load['healthy'] else 'Not healthy'} afterwards",
        ],
    ]
    return measured("serving", ["Load", "Result"], rows)


def app():
    found = result("app")
    quickest = min(both["profile"] for both in found["groupings"].values())
    times = {
        "Opening the study, with its first findings": (found["opening"], quickest),
        **{
            f"A new grouping into {count} groups": (both["app"], both["profile"])
            for count, both in found["groupings"].items()
        },
        f"The slowest of {len(found['pages'])} pages of texts": (max(found["pages"]), quickest),
    }
    rows = [[step, f"{a:.2f}", f"{b:.2f}", f"{a / b:.0%}"] for step, (a, b) in times.items()]
    header = [f"On {found['rows']:,} rows", "Seconds", "Seconds of `profile`", "Share"]
    return measured("app", header, rows)


def slow_clients():
    found = result("serving-slow")
    line, meanwhile, end = found["slow_line"], found["meanwhile"], found["shutdown"]
    answers = ", ".join(f"{n:,} got {status}" for status, n in meanwhile["answers"].items())
    rows = [
        *(
            [kind, f"All {found['each']} dropped within {wait:.0f} s" if wait else "Not dropped"]
            for kind, wait in found["seconds_until_dropped"].items()
        ),
        [
            f"Uploads {line['bytes_a_second'] / 1e3:g} kB a second for {line['seconds']} s",
            f"Got {line['status']}",
        ],
        [
            "Asks `/v1/detect` meanwhile",
            f"{answers}, with a median wait of {meanwhile['median_milliseconds']:.1f} ms",
        ],
        [
            "Waits for a long text at SIGTERM, while one of each kind hangs",
            f"Got {end['in_flight']}. The server ended after {end['seconds']:.1f} s, and left "
            f"{end['files_left']} files and {end['log_lines']} lines of log",
        ],
    ]
    return measured("serving-slow", ["Client", "Result"], rows)


def coded_sample():
    def cells(figures):
        flagged = figures["flagged_too_rare"]
        note = f" ({flagged:.0%} marked)" if flagged >= 0.01 else ""
        return [f"{figures['coverage']:.0%}{note}", round(figures["texts_saved"])]

    few, many = result("coded-sample")["coded"].values()
    rows = [
        [name, f"{f['prevalence']:.0%}", *cells(f), *cells(many[name])] for name, f in few.items()
    ]
    header = ["Coverage, 100 coded", "Texts saved", "Coverage, 300 coded", "Texts saved"]
    return measured("coded-sample", ["Value", "Prevalence", *header], rows)


def false_findings():
    def shares(*figures):
        return ", ".join(f"{figure:.1%}" for figure in figures if figure is not None)

    rows = [
        [
            name,
            f"{f['tested']:.0%}",
            shares(f["small_p"]),
            shares(f["discoveries"]),
            shares(f["coverage_of_effects"], f["coverage_of_prevalence"]),
            f"{f['power_small_p']:.0%}, {f['power_clear']:.0%}",
        ]
        for name, f in result("false-findings")["cells"].items()
    ]
    header = ["Design", "Tested", "p < .05", "Discovery", "Coverage", "Power"]
    return measured("false-findings", header, rows)


def profile_speed():
    runs = result("profile-speed")["seconds"]
    titles = {"plain": "Seconds", "three_covariates": "With three covariates"}
    if all("first_release" in run for run in runs.values()):
        titles["first_release"] = "Version 0.1.0"
    rows = [
        [name.capitalize(), *(f"{run[key]:.1f}" for key in titles)] for name, run in runs.items()
    ]
    return measured("profile-speed", ["`profile` on 100,000 rows", *titles.values()], rows)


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


def behaviour(model):
    found = result(f"behaviour-{model}")
    rows = [
        [
            name.capitalize(),
            f["pairs"],
            short(f["largest_score_change"]),
            f"{f['decisions_changed']:.1%}",
            f"{f['same_values']:.0%}",
        ]
        for name, f in found["changes"].items()
    ]
    header = ["Pairs", "Largest change of a score, mean", "Decisions changed", "Same values"]
    counts = [*found["no_value"].values(), found["flagged_not_english"]]
    facts, talk, flagged = (f"{part} of {whole}" for part, whole in counts)
    return (
        f"{table(['Change', *header], rows)}\n\n"
        f"No value is found in {facts} neutral facts and {talk} lines of small talk. In an English "
        f"consultation, {flagged} comments are flagged as another language.\n\n"
        f"{method(f'behaviour-{model}')}"
    )


def speeches():
    found = result("speeches")
    rows = [
        [
            moment.capitalize(),
            *map(short, [f["score_gap"], f["mean_f1_against_teacher"], *f["validation"].values()]),
        ]
        for moment, f in found.items()
        if moment in ("before", "after")
    ]
    header = ["Mean gap to the teacher's scores", "Mean F1 against the teacher's values"]
    return measured("speeches", ["", *header, "Official F1 on validation", "Mean F1"], rows)


PARTS = [
    *(headline, accuracy, values, genres, on_test, leads, validation),
    *(behaviour, evidence, speeches),
    *(reading, reading_time, languages, language_shift, backbones),
    *(speed, runtimes, scale, formats, app, serving, slow_clients),
    *(false_findings, coded_sample, profile_speed),
    *(table_1, graph_signal),
    *(ablations, own_values, zero_shot, nli_eight_bits, nli_search, nli_speed),
]


def filled(marked):
    name, *arguments = marked[1].split()
    part = {part.__name__: part for part in PARTS}[name]
    return f"<!-- {marked[1]} -->\n{part(*arguments)}\n<!-- end -->"


if __name__ == "__main__":
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        text = re.sub(r"<!-- ([\w -]+) -->\n.*?<!-- end -->", filled, text, flags=re.DOTALL)
        page.write_text(text, encoding="utf-8")
