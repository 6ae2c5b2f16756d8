"""The tables on the statistics' error rates."""

from benchmarks.publish.markup import method, table
from benchmarks.shared import result

# The designs are recorded kind by kind. Each kind's first design, and its title.
KINDS = {
    "500 against 500": "Groups, also weighted, centred or crossed",
    "Two genres that lack a value": "Values that the texts lack",
    "An uncalibrated model, by ranks": "An uncalibrated model",
    "2 clusters against 20": "Clusters, copies and documents",
    "One group writes longer texts": "Groups that differ in length",
    "Adjusted for a confounder, weighted": "Columns held equal",
    "A trend, with 200 respondents": "Trends",
    "300 coded, groups of 50% and 50%": "Coded samples",
}
SIZES = {
    "500 against 500": "500 texts against 500",
    "100 against 900": "100 against 900",
    "100 against 900, weighted": "The same, weighted",
    "30 against 270": "30 against 270",
    "32 documents of 4 to 200 passages": "16 documents against 16",
    "2 speakers against 3": "2 speakers against 3",
}


def false_findings():
    """The worst figures among the designs of each kind."""
    kinds = {}
    for name, figures in result("false-findings")["cells"].items():
        if name in KINDS:
            designs = kinds[KINDS[name]] = []
        designs.append(figures)
    kinds["A sample that also taught the model"] = list(result("learnt-findings")["cells"].values())
    rows = [
        [
            f"{title} ({len(designs)})",
            _worst(max, designs, "small_p"),
            _worst(max, designs, "discoveries"),
            _worst(min, designs, "coverage_of_effects", "coverage_of_prevalence"),
        ]
        for title, designs in kinds.items()
    ]
    header = ["Kind of study (designs)", "p < .05", "Discovery", "Coverage"]
    return f"{table(header, rows)}\n\n{method('false-findings')}\n{method('learnt-findings')}"


def power():
    found = result("false-findings")
    rows = [[title, f"{found['cells'][name]['power_clear']:.0%}"] for name, title in SIZES.items()]
    points = round(100 * found["planted_difference"])
    return table(["Groups", f"A difference of {points} points comes out clear"], rows)


def _worst(pick, designs, *keys):
    figures = [design[key] for design in designs for key in keys if design[key] is not None]
    return f"{pick(figures):.1%}" if figures else ""
