"""`axiolens evaluate`"""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from axiolens.cli.display import print_table

_MEASURES = {"f1": "Official F1", "mean_f1": "Mean F1"}


def evaluate(
    run: Annotated[Path, Argument(help="From `axiolens detect --layout run`.")],
    labels: Annotated[Path, Argument(help="The gold labels, in the same layout.")],
    arguments: Annotated[
        Path | None, Option(help="The arguments, for their conclusions, if not beside LABELS.")
    ] = None,
    compare: Annotated[Path | None, Option(help="A second run, for a paired comparison.")] = None,
    leaderboard: Annotated[
        Path | None, Option(help="A table with `team` and `F1`, to place a test run in.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """Score a run as the shared task did, with intervals."""
    from axiolens.evaluation.runs import evaluate_run

    result = evaluate_run(
        run, labels, arguments=arguments, other_run=compare, leaderboard=leaderboard
    )
    if as_json:
        print(json.dumps(result, indent=1))
        return
    rows = [*result["per_value"].items(), ("Macro (official)", result), ("Micro", result["micro"])]
    print_table(
        ["Value", "Precision", "Recall", "F1", "Support"],
        [(name, f["precision"], f["recall"], f["f1"], f.get("support", "")) for name, f in rows],
    )
    print()
    for key, name in _MEASURES.items():
        print(f"{name}: {result[key]:.5f} ({_interval(result['interval'][key])})")
    print("Intervals resample {units:,} {by}s.".format_map(result["resampled"]))
    for key, lead in result.get("comparison", {}).items():
        print(
            f"{_MEASURES[key]} minus that of {compare}: {lead['difference']:+.5f} "
            f"({_interval(lead['interval'])}, p = {lead['p']:.3f})"
        )
    if place := result.get("leaderboard"):
        print(
            f"Place {place['place']}, beside {place['teams']} teams. "
            "That holds only for a run on the leaderboard's own test arguments."
        )


def _interval(bounds: Any) -> str:
    return f"95% interval {bounds[0]:.3f} to {bounds[1]:.3f}"
