"""What was studied, what the figures mean, and the answers in their order."""

import numpy as np

from axiolens.reports.sentences.answer import Answer, weak_among
from axiolens.reports.sentences.differences import on_groups
from axiolens.reports.sentences.slopes import on_slopes
from axiolens.reports.wording import Terms, counted, joined, number, plain, quoted
from axiolens.study.findings import FALSE_DISCOVERY_RATE, Profile


def answers(profile: Profile) -> list[Answer]:
    """What the profile found, from the comparisons that were asked for to the overall picture."""
    found = []
    if profile.question.by:
        found.append(on_groups(profile))
    if profile.slopes:
        found.append(on_slopes(profile))
    return [*found, _on_values(profile)]


def basis(profile: Profile) -> str:
    """What was studied."""
    question, rests_on = profile.question, profile.overall.prevalence.basis
    said = f"The figures rest on {counted(rests_on.rows, f'scored {Terms(profile).row}')}"
    if question.cluster:
        said += f" in {counted(rests_on.clusters, 'cluster')} by {plain(question.cluster)}"
    elif rests_on.clusters != rests_on.rows:
        source = "document" if profile.per_passage else "respondent"
        said += f" from {counted(rests_on.clusters, source)}"
    if question.where:
        said += f", where {joined(map(quoted, question.where))}"
    if question.weights:
        said += f", weighted by {plain(question.weights)}"
    skipped = [(status, n) for status, n in profile.statuses.most_common() if status != "ok"]
    if not skipped:
        return f"{said}."
    reasons = joined((f"{n:,} marked {quoted(status)}" for status, n in skipped), 6)
    return (
        f"{said}. They leave out {counted(sum(n for _, n in skipped), 'unscored row')}: {reasons}."
    )


def meaning(profile: Profile) -> str:
    """What a figure is, and is not."""
    terms = Terms(profile)
    if terms.centred:
        what = (
            f"A centred score says how many points of 100 a value stands above a {terms.row}'s "
            "mean over all values, so it shows relative priority."
        )
    elif terms.is_share:
        what = f"Prevalence is the estimated share of {terms.share_of} that draw on a value."
    else:
        what = "A mean score runs from 0 to 100, and rises as more texts draw on a value."
    return (
        f"{what} Attacking a value also counts as drawing on it, so a high figure shows that a "
        "value is at issue, and not that people hold it."
    )


def what_clear_means(profile: Profile) -> str:
    """Empty if nothing was compared."""
    if not profile.findings:
        return ""
    rate = number(100 * FALSE_DISCOVERY_RATE, ".0f", "%")
    said = f"“Clear” means that a finding passes its test at a false discovery rate of {rate}"
    if any(finding.at_equal_length for finding in profile.findings):
        rows = f"{Terms(profile).row}s"
        said += f", and where lengths may differ, that it also holds among {rows} of equal length"
    return f"{said}. It does not show a cause."


def _on_values(profile: Profile) -> Answer:
    terms, overall = Terms(profile), profile.overall.prevalence
    order = np.argsort(-overall.value, stable=True).tolist()

    def named(i: int) -> str:
        rare = ", on few coded texts" if overall.too_rare[i] else ""
        return f"{plain(profile.names[i])} ({terms.level(overall.value[i])}{rare})"

    top = order[: max(1, min(3, len(order) - 1))]
    said = f"The {terms.measure} is highest for {joined(map(named, top))}"
    said += f", and lowest for {named(order[-1])}"
    if len(order) == 1:
        said = f"The {terms.measure} was estimated for one value: {named(0)}"
    said += "." + weak_among(profile, [*top, order[-1]])
    closing = ""
    if profile.periods:
        closing = (
            f"Change over {plain(profile.question.over or '')} is drawn in a chart, but not tested."
        )
    return Answer("Overall", said, closing=closing)
