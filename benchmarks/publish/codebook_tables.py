"""The tables on models for a user's own codebook."""

from statistics import mean

from benchmarks.publish.markup import measured, method
from benchmarks.shared import result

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
    cells = {name: result(f"codebooks-{name}")["cells"] for name in METHODS}

    def figures(name, at, size):
        own = [cell for cell in cells[name] if (cell["set"], cell["coded"]) == (SETS[at], size)]
        return ", ".join(_two(mean(c[key] for c in own)) for key in ("mean_f1", "f1") if own)

    sizes = {(SETS.index(cell["set"]), cell["coded"]) for own in cells.values() for cell in own}
    rows = [
        [f"`{SETS[at]}`", f"{size:,}", *(figures(name, at, size) for name in METHODS)]
        for at, size in sorted(sizes)
    ]
    return measured("codebooks-learn", ["Set", "Coded", *METHODS.values()], rows)


def codebook_choice():
    cells = result("codebook-choice")["cells"]
    most = max(cell["coded"] for cell in cells)
    as_good = [
        f"{round(c['as_good'], -1):.0f} random ones in `{c['set']}`"
        for c in cells
        if c["coded"] == most
    ]
    return (
        f"In the app, 100 random texts and {most - 100} that the model chooses teach as much as "
        f"{' and '.join(as_good)}.\n{method('codebook-choice')}"
    )


def codebook_speed():
    found = result("codebook-speed")
    times = [
        f"{seconds + found['encode_1000'] * int(size) / 1000:.0f} seconds for {int(size):,}"
        for size, seconds in found["fit"].items()
    ]
    return (
        f"On one core, `learn` takes about {', '.join(times[:-1])} and {times[-1]} coded texts.\n"
        + method("codebook-speed")
    )


def coded_sample():
    names = {
        "crowd": "Arguments, `default`, the crowd's labels",
        "model-labelled": "The same, a language model's stricter labels",
        "codebook": "`happy-moments`, `learn` from the names alone",
    }
    saved = {
        (c["corpus"], c["coded"]): c["saved_refitted"] for c in result("coded-sample")["cells"]
    }
    sizes = sorted({size for _, size in saved})
    rows = [
        [title, *(f"{saved[corpus, size]:.0%}" for size in sizes)]
        for corpus, title in names.items()
    ]
    header = ["Texts, model and codes", *(f"{size} coded" for size in sizes)]
    return measured("coded-sample", header, rows)
