"""The tables on the statistics' error rates."""

from benchmarks.publish.markup import measured
from benchmarks.shared import result


def false_findings():
    def shares(*figures, digits=1):
        return ", ".join(f"{figure:.{digits}%}" for figure in figures if figure is not None)

    rows = [
        [
            name,
            f"{f['tested']:.0%}",
            shares(f["small_p"]),
            shares(f["discoveries"]),
            shares(f["coverage_of_effects"], f["coverage_of_prevalence"]),
            shares(f["power_small_p"], f["power_clear"], digits=0),
        ]
        for name, f in result("false-findings")["cells"].items()
    ]
    header = ["Design", "Tested", "p < .05", "Discovery", "Coverage", "Power"]
    return measured("false-findings", header, rows)
