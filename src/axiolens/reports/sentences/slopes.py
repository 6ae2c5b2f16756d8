"""Which values rise or fall with a column of numbers."""

from axiolens.reports.reliability import doubts
from axiolens.reports.sentences.answer import (
    MOST_STATEMENTS,
    Answer,
    Statement,
    Typical,
    further,
    how_sure,
    not_absent,
    tally,
)
from axiolens.reports.wording import Terms, group_phrase, joined, plain, points
from axiolens.study.findings import Profile, Slope


def on_slopes(profile: Profile, slopes: list[Slope]) -> Answer:
    """They are all on one column."""
    terms, column = Terms(profile), plain(slopes[0].column)
    findings = [slope.finding for slope in slopes]

    def weight(slope: Slope, i: int) -> tuple[bool, float]:
        return slope.group is None, abs(slope.finding.effect.value[i])

    clear = {
        i: [slope for slope in slopes if slope.finding.significant[i]]
        for i in range(len(profile.names))
    }
    chosen = [(max(own, key=lambda s: weight(s, i)), i) for i, own in clear.items() if own]
    chosen.sort(key=lambda pair: weight(*pair), reverse=True)
    closing = [
        further(profile, [i for _, i in chosen[MOST_STATEMENTS:]], "slopes"),
        not_absent(
            findings, "slope", f"{terms.points} {terms.per_step(slopes)}", terms.step(slopes)
        ),
        "The groups' slopes are not tested against each other." if len(slopes) > 1 else "",
    ]
    return Answer(
        f"Change over {column}" if slopes[0].step else f"Slopes on {column}",
        tally(findings, "slope", terms.held_equal),
        [_slope(terms, slopes, slope, i) for slope, i in chosen[:MOST_STATEMENTS]],
        " ".join(filter(None, closing)),
    )


def _slope(terms: Terms, slopes: list[Slope], slope: Slope, i: int) -> Statement:
    def way(one: Slope) -> str:
        return "rises" if one.finding.effect.value[i] > 0 else "falls"

    scale = terms.step(slopes) * (1 if way(slope) == "rises" else -1)
    clear = [one for one in slopes if one.finding.significant[i]]
    along = "over time" if slope.step else f"with {plain(slope.column)}"
    within = f" within {group_phrase(slope.group)}" if slope.group else ""
    held = f", {terms.held_equal}" if terms.held_equal else ""
    amount = f"{points(scale * slope.finding.effect.value[i], signed=False)} {terms.points}"
    detail = [how_sure(terms, slope.finding, i, scale)]
    for direction in ("rises", "falls"):
        groups = [s.group for s in clear if s is not slope and way(s) == direction]
        if groups:
            detail.append(
                f"The value clearly {direction} within {joined(map(group_phrase, groups))}."
            )
    typical = []
    if about := slope.about.get(i):
        ends = zip(slope.ends, about.phrases, strict=True)
        typical = [Typical(plain(end), slope.group, own) for end, own in ends if own]
    return Statement(
        terms.profile.names[i],
        f"{way(slope)} {along}{within}, by {amount} {terms.per_step(slopes)}{held}.",
        " ".join(filter(None, detail)),
        doubts(terms.profile, i),
        [slope.group] if slope.group else [],
        typical,
    )
