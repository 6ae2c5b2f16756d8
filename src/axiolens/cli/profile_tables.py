"""A profile as tables for a terminal."""

import math

from axiolens.cli.display import print_table
from axiolens.reports import sentences
from axiolens.reports.reliability import about_findings
from axiolens.reports.wording import Terms
from axiolens.study.findings import HARDLY_FOUND, Coding, Effect, Group, Mean, Prevalence, Profile
from axiolens.study.summary import significant_findings

_MOST_SIDE_BY_SIDE = 4


def print_profile(found: Profile) -> None:
    _print_groups(found)
    _print_regressions(found)
    if found.findings:
        _print_clear(found)
        _print_about(found)
    if found.directions:
        print()
        print_table(
            ["Value", *(way.capitalize() for way in found.directions)],
            (
                [name, *(_share(part, i) for part in found.directions.values())]
                for i, name in enumerate(found.names)
            ),
        )
    if found.periods:
        print()
        print_table(
            ["Value", "Group", "Period", Terms(found).measure.capitalize()],
            (
                [
                    name,
                    (period.group or found.overall).name,
                    period.name,
                    _share(period.prevalence, i),
                ]
                for i, name in enumerate(found.names)
                for period in found.periods
            ),
        )
    if found.coding:
        _print_coding(found, found.coding)


def _print_groups(found: Profile) -> None:
    def cell(group: Group, i: int) -> str:
        if found.ranks is not None and group is found.overall:
            return f"rank {found.ranks[i]}"
        return _share(group.prevalence, i)

    groups = [found.overall, *found.groups]
    for first in range(0, len(groups), _MOST_SIDE_BY_SIDE):
        shown = groups[first : first + _MOST_SIDE_BY_SIDE]
        rows = [
            [name, *(cell(group, i) for group in shown)] for i, name in enumerate(_starred(found))
        ]
        rows += [
            ["(scored rows)", *(f"{group.prevalence.basis.rows:,}" for group in shown)],
            ["(words)", *(_mean(group.words, ".1f") for group in shown)],
            ["(response rate)", *(_mean(group.response_rate, ".0%") for group in shown)],
        ]
        if found.options.weights:
            rows.append(["(effective size)", *(f"{group.effective_size:,.0f}" for group in shown)])
        if first:
            print()
        print_table(["Value", *(group.name for group in shown)], rows)
    if found.hardly_found.any():
        print(f"* {HARDLY_FOUND.capitalize()}, so it gets no verdict.")
    print(sentences.meaning(found))


def _print_regressions(found: Profile) -> None:
    """The adjusted differences and the slopes, whether they are clear or not."""
    terms = Terms(found)
    gaps = [
        (f"{gap.first.name} minus {gap.versus}", gap.adjusted.effect)
        for gap in found.differences
        if gap.adjusted
    ]
    tables = [("Differences", gaps)]
    for slopes in filter(None, (found.trend_slopes, found.time_slopes)):
        title = f"Slopes for one more {slopes[0].step or f'of {slopes[0].column}'}"
        tables.append(
            (title, [((s.group or found.overall).name, s.finding.effect) for s in slopes])
        )
    for title, effects in tables:
        for first in range(0, len(effects), _MOST_SIDE_BY_SIDE):
            shown = effects[first : first + _MOST_SIDE_BY_SIDE]
            print(f"\n{title} {terms.held_equal}".rstrip())
            print_table(
                ["Value", *(label for label, _ in shown)],
                (
                    [name, *(_effect(e, i) for _, e in shown)]
                    for i, name in enumerate(_starred(found))
                ),
            )


def _print_clear(found: Profile) -> None:
    clear = list(significant_findings(found))
    nouns = "Findings" if found.slopes or found.interactions else "Differences"
    print(f"\n{nouns} that are clear at a false discovery rate of 5%: {len(clear)}")
    if clear:
        header = ["Value", "Comparison", "Estimate", "At equal length", found.effect_measure]
        rows = [
            [c.value, c.comparison, *map(_figure, c[2:5]), f"{c.adjusted_p:.2g}"] for c in clear
        ]
        print_table([*header, "Adjusted p"], rows)
    if weak := about_findings(found):
        print(weak)


def _print_about(found: Profile) -> None:
    compared = [
        ((gap.first.name, gap.versus), "", gap.about)
        for gap in (*found.main_effects, *found.differences)
    ]
    compared += [(s.ends, f" in {s.group.name}" if s.group else "", s.about) for s in found.slopes]
    for sides, inside, abouts in compared:
        for i, about in sorted(abouts.items()):
            lines = [
                f"  Typical of {name}: {', '.join(phrase.words for phrase in phrases)}"
                for name, phrases in zip(sides, about.phrases, strict=True)
                if phrases
            ]
            lines += [
                f"  In {name}: {part.value:+.3f} ({part.low:.3f} to {part.high:.3f})"
                for name, part in about.questions.items()
                if part.low * part.high > 0
            ]
            if lines:
                print(f"\n{found.names[i]}, {' minus '.join(sides)}{inside}", *lines, sep="\n")


def _print_coding(found: Profile, coding: Coding) -> None:
    measures = {m.capitalize(): coding.model[m] for m in ("precision", "recall", "f1", "kappa")}
    print("\nThe model's agreement with the coders")
    rows: list[list[object]] = [
        [name, *(float(m[i]) for m in measures.values()), _count(coding.more_to_code[i])]
        for i, name in enumerate(found.names)
    ]
    print_table(["Value", *measures, f"More to code for ±{coding.precision:g} points"], rows)
    if coding.alpha is not None:
        print(f"\nKrippendorff's alpha on {coding.coded_twice:,} texts, and each coder's")
        alphas = [coding.alpha, *coding.alpha_of.values()]
        rows = [[name, *(float(a[i]) for a in alphas)] for i, name in enumerate(found.names)]
        print_table(["Value", "Among the people", *coding.alpha_of], rows)


def _starred(found: Profile) -> list[str]:
    pairs = zip(found.names, found.hardly_found, strict=True)
    return [f"{name} *" if absent else name for name, absent in pairs]


def _share(part: Prevalence, i: int) -> str:
    if math.isnan(part.value[i]):
        return "unknown"
    bounds = (
        "no interval" if math.isnan(part.low[i]) else f"{part.low[i]:.3f} to {part.high[i]:.3f}"
    )
    return f"{part.value[i]:.3f} ({bounds})"


def _effect(effect: Effect, i: int) -> str:
    if math.isnan(effect.value[i]):
        return "unknown"
    low, high = effect.low[i], effect.high[i]
    bounds = "no interval" if math.isnan(low) else f"{low:.2g} to {high:.2g}"
    return f"{effect.value[i]:+.2g} ({bounds})"


def _mean(mean: Mean | None, form: str) -> str:
    return "unknown" if mean is None or math.isnan(mean.value) else format(mean.value, form)


def _figure(figure: object) -> str:
    """Three digits that count, since a slope can be tiny."""
    return "" if figure is None else f"{figure:+.3g}"


def _count(count: float) -> str:
    return f"{count:,.0f}" if math.isfinite(count) else "out of reach"
