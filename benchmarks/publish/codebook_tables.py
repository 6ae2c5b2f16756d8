"""The tables on models for a user's own codebook."""

from statistics import mean

from benchmarks.publish.markup import measured, method, table
from benchmarks.shared import RESULTS, result

METHODS = {
    "learn": "`learn`",
    "own-labels": "`train own-labels`",
    "setfit": "SetFit",
    "tf-idf": "TF-IDF",
    "zero-shot": "`train zero-shot`",
}
SETS = ("speech-topics", "happy-moments")


def _two(number):
    return f"{number:.2f}".removeprefix("0")


def codebooks():
    run = [name for name in METHODS if (RESULTS / f"codebooks-{name}").exists()]
    cells = {name: result(f"codebooks-{name}")["cells"] for name in run}

    def figures(own):
        if not own:
            return ""
        f1s = ", ".join(_two(mean(cell[key] for cell in own)) for key in ("mean_f1", "f1"))
        times = [cell["fit_seconds"] for cell in own if "fit_seconds" in cell]
        return f"{f1s} ({len(own)})" + (
            f", {mean(times):.{int(mean(times) < 10)}f} s" if times else ""
        )

    sizes = {(SETS.index(cell["set"]), cell["coded"]) for own in cells.values() for cell in own}
    rows = [
        [f"`{SETS[at]}`", f"{size:,}"]
        + [
            figures([cell for cell in own if (cell["set"], cell["coded"]) == (SETS[at], size)])
            for own in cells.values()
        ]
        for at, size in sorted(sizes)
    ]
    seconds = [[c["score_seconds"] for c in own if "score_seconds" in c] for own in cells.values()]
    rows.append(["Scoring 1,000 texts", "", *(f"{round(mean(own), 1):g} s" for own in seconds)])
    return measured("codebooks-learn", ["Set", "Coded", *map(METHODS.get, run)], rows)


def codebook_choice():
    rows = [
        [
            f"`{c['set']}`",
            c["coded"],
            *map(_two, (c["chosen"], c["random"])),
            round(c["as_good"], -1),
        ]
        for c in result("codebook-choice")["cells"]
    ]
    header = ["Set", "Coded", "Chosen", "Random", "Random texts that do as well"]
    return measured("codebook-choice", header, [[*row[:-1], int(row[-1])] for row in rows])


def codebook_speed():
    found = result("codebook-speed")
    rows = [
        [f"{int(size):,}", f"{found['encode_1000'] * int(size) / 1000:.1f} s", f"{seconds:.1f} s"]
        for size, seconds in found["fit"].items()
    ]
    learnt, default = (found["score_1000"][name] for name in ("learnt", "default"))
    return (
        f"{table(['Coded texts', 'Encoding, scaled from 1,000', 'Fit, card and folder'], rows)}\n\n"
        f"The model scores 1,000 texts in {learnt:.2f} s, and the default in {default:.2f} s. "
        + method("codebook-speed")
    )


def coded_sample():
    names = {
        "crowd": "Arguments, `default`, the crowd's labels",
        "model-labelled": "The same, a language model's stricter labels",
        "codebook": "`happy-moments`, `learn` from the names alone",
    }
    rows = [
        [
            names[c["corpus"]],
            c["coded"],
            *(f"{c[k]:.0%}" for k in ("saved", "saved_refitted", "refitted")),
        ]
        for c in result("coded-sample")["cells"]
    ]
    header = ["Texts, model and codes", "Coded", "Saved", "With the refit", "Values refitted"]
    return measured("coded-sample", header, rows)


def learnt_findings():
    found = result("learnt-findings")
    shown = ("small_p", "discoveries", "coverage_of_effects", "coverage_of_prevalence")
    rows = [
        [name, found["studies"], *(f"{figures[key]:.1%}" for key in shown)]
        for name, figures in found["cells"].items()
    ]
    header = [
        "Design",
        "Studies",
        "p < .05",
        "Discovery",
        "Coverage of differences",
        "Of prevalences",
    ]
    return measured("learnt-findings", header, rows)
