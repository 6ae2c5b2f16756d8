"""Draw the docs' charts from the recorded results.

python -m benchmarks.publish.charts [CHART]...
"""

import sys

import numpy as np
from matplotlib.figure import Figure

from axiolens.datasets.valueeval import read_split
from axiolens.methods.label_graph import adjacency
from axiolens.methods.options import GraphOptions
from axiolens.models.folder import shipped_models
from axiolens.reports.svg import COLOURS, GREY, as_svg
from axiolens.taxonomy import schwartz
from benchmarks.shared import ROOT, VALUEEVAL, main_figures, result, seeds

NAMES = schwartz().level().names
KINDS = {"classifier": "Classifier", "nli": "Label-aware NLI", "label_graph": "Label graph"}
TABLE_1 = {
    "table-1-cls": "[CLS] classifier",
    "table-1-paper-adversarial": "Paper's graph, adversarial",
    "table-1-mended-adversarial": "Mended graph, adversarial",
}


@as_svg
def systems():
    figure = Figure((8, 4.6), layout="constrained")
    axes = figure.subplots()
    colours = dict(zip(KINDS, COLOURS, strict=False))
    for name, speed in result("speed")["systems"].items():
        found, bold = result(name), name in shipped_models()
        figures = main_figures(name)
        place, colour = (
            (speed["arguments_a_second"], figures["f1"]),
            colours[found["recipe"]["method"]],
        )
        axes.plot(*place, "*" if bold else "o", color=colour, markersize=12 if bold else 6)
        style = {"ha": "center", "va": "center", "weight": "bold" if bold else "normal"}
        above = -12 if name == "multilingual" else 11  # it lies beside the default
        axes.annotate(name, place, (0, above), textcoords="offset points", **style)
    for kind, colour in colours.items():
        if any(line.get_color() == colour for line in axes.lines):
            axes.plot([], [], "o", color=colour, label=KINDS[kind])
    axes.set(
        xscale="log", xlabel="Arguments a second on 2 CPU cores", ylabel="Official F1 on validation"
    )
    axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(0.1)
    axes.grid()
    axes.legend(loc="lower left", frameon=True)
    return figure


@as_svg
def per_value():
    figure = Figure((8, 4.6), layout="constrained")
    axes, places, width = figure.subplots(), np.arange(len(NAMES)), 0.8 / len(TABLE_1)
    for number, (name, title) in enumerate(TABLE_1.items()):
        runs = [result(seed)["validation"]["premise"]["per_value"] for seed in seeds(name)]
        f1s = np.array([[run[value]["f1"] for value in NAMES] for run in runs])
        at = places + (number - 1) * width
        axes.bar(at, f1s.mean(0), width, color=COLOURS[number], label=title)
        axes.vlines(at, f1s.min(0), f1s.max(0), color="black", linewidth=0.8)
    axes.set_xticks(places, NAMES, rotation=45, ha="right", rotation_mode="anchor")
    axes.set(ylabel="F1 on validation", xmargin=0.01)
    axes.grid(axis="y")
    figure.legend(loc="outside upper center", ncols=len(TABLE_1))
    return figure


@as_svg
def graphs():
    """Both graphs, with the values in their order on Schwartz's circle."""
    gold = read_split(VALUEEVAL, "training", schwartz()).labels["category"]
    angles = np.pi / 2 - (np.arange(len(NAMES)) + 0.5) * 2 * np.pi / len(NAMES)
    places = np.column_stack([np.cos(angles), np.sin(angles)])
    figure = Figure((10, 5.4), layout="tight")
    titles = {"paper": "The paper's graph", "conditional": "The mended graph"}
    for axes, (edges, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
        weights = adjacency(gold, GraphOptions(edges=edges))
        np.fill_diagonal(weights, 0)
        if edges == "paper":
            for pair in np.argwhere(np.triu(weights)):
                axes.plot(*places[pair].T, color=GREY, linewidth=0.4)
        else:
            for listener, speaker in np.argwhere(weights):
                width = 14 * weights[listener, speaker]
                arrow = {"arrowstyle": "-|>", "color": GREY, "linewidth": width, "shrinkB": 4}
                axes.annotate("", places[listener], places[speaker], arrowprops=arrow)
        axes.scatter(*places.T, 1.5 * np.sqrt(gold.sum(0)), color=COLOURS[0], zorder=4)
        for name, (x, y), angle in zip(NAMES, 1.1 * places, np.degrees(angles), strict=True):
            side = {"rotation": angle + 180 * (x < 0), "ha": "right" if x < 0 else "left"}
            axes.text(x, y, name.replace(": ", ":\n"), va="center", rotation_mode="anchor", **side)
        axes.set(title=title, aspect="equal", xlim=(-1.8, 1.8), ylim=(-1.8, 1.8))
        axes.set_axis_off()
    return figure


if __name__ == "__main__":
    charts = {"graphs": graphs, "per-value": per_value, "systems": systems}
    for name in sys.argv[1:] or charts:
        (ROOT / "docs" / f"{name}.svg").write_text(charts[name](), encoding="utf-8")
