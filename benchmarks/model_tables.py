"""The docs' tables on the shipped models: test figures and runtimes."""

import hashlib

from markup import method, short, table
from shared import RESULTS, result

# Runs of commit ea51d8c, as scored against the task's labels: the file's hash, both F1 figures.
SCORED = {
    "15ee058ea266": (0.542, 0.529),
    "9fa89395122e": (0.505, 0.493),
    "81d05e49f96e": (0.524, 0.511),
    "3ef9dc97c4ae": (0.505, 0.490),
}
PUBLISHED = {
    "accurate": ".561, the task's winner",
    "ensemble": "",
    "default": "",
    "label-graph": ".500, its paper",
    "nli": ".488, its paper",
}


def on_test():
    """A figure belongs to the very file that was scored, so a retrained model has none."""
    rows = []
    for name, published in PUBLISHED.items():
        run = hashlib.sha256((RESULTS / name / "test-run.tsv").read_bytes()).hexdigest()[:12]
        figures = map(short, SCORED[run]) if run in SCORED else ["Not scored", ""]
        rows.append([f"`{name}`", *figures, published])
    return table(["Run", "Official F1 on test", "Mean F1", "Published official F1"], rows)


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
