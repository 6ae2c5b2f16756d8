"""Draw the charts in docs/label-graph.md.

python -m benchmarks.publish.charts
"""

import numpy as np

from axiolens.datasets.valueeval import read_split
from axiolens.methods.label_graph import adjacency
from axiolens.methods.options import GraphOptions
from axiolens.reports.drawing import QUIET, Drawing, Line, Marks, Text
from axiolens.reports.plot_parts import Series
from axiolens.reports.plots import Panel, dot_plot
from axiolens.taxonomy import schwartz
from benchmarks.shared import ROOT, VALUEEVAL, result, seeds

NAMES = schwartz().level().names
TABLE_1 = {
    "table-1-cls": "[CLS] classifier",
    "table-1-paper-adversarial": "Paper's graph, adversarial",
    "table-1-mended-adversarial": "Mended graph, adversarial",
}


def per_value():
    series = []
    for style, (name, title) in enumerate(TABLE_1.items()):
        runs = [result(seed)["validation"]["premise"]["per_value"] for seed in seeds(name)]
        f1s = np.array([[run[value]["f1"] for value in NAMES] for run in runs])
        series.append(Series(title, style, f1s.mean(0), (f1s.min(0), f1s.max(0))))
    drawing = dot_plot(NAMES, [Panel("", series)], "F1 on validation", "", 720)
    return drawing.to_file("F1 for each value")


def mended_graph():
    """The values stand in their order on Schwartz's circle. Points are complex numbers."""
    gold = read_split(VALUEEVAL, "training", schwartz()).labels["category"]
    weights = adjacency(gold, GraphOptions())
    np.fill_diagonal(weights, 0)
    outwards = -1j * np.exp(2j * np.pi * (np.arange(len(NAMES)) + 0.5) / len(NAMES))
    places, drawing = 360 + 210j + 165 * outwards, Drawing(720, 420)
    for listener, speaker in np.argwhere(weights):
        way = np.sign(places[listener] - places[speaker])
        tip = places[listener] - 6 * way
        barbs = tip - 8 * way * np.exp([0.35j, -0.35j])
        arrow = np.array([places[speaker], tip, barbs[0], tip, barbs[1]])
        drawing.add(Line(arrow.real, arrow.imag, QUIET, round(14 * weights[listener, speaker], 1)))
    drawing.add(Marks(places.real, places.imag, "#0072b2"))
    for name, place, way in zip(NAMES, places + 10 * outwards, outwards, strict=True):
        y = place.imag + 18 * way.imag**15  # labels crowd at the top and the bottom
        drawing.add(Text(place.real, y, name, "start" if way.real > 0 else "end"))
    return drawing.to_file("The mended graph")


if __name__ == "__main__":
    for name, chart in {"mended-graph": mended_graph, "per-value": per_value}.items():
        (ROOT / "docs" / f"{name}.svg").write_text(chart(), encoding="utf-8")
