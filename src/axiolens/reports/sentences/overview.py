"""What was studied, what the figures mean, and the answers in their order."""

import numpy as np

from axiolens.reports.sentences.answer import Answer, weak_among
from axiolens.reports.sentences.differences import on_groups
from axiolens.reports.sentences.directions import on_directions
from axiolens.reports.sentences.interactions import on_interaction
from axiolens.reports.sentences.slopes import on_slopes
from axiolens.reports.wording import (
    Terms,
    by_prevalence,
    conditions,
    counted,
    joined,
    number,
    plain,
    quoted,
)
from axiolens.study.findings import FALSE_DISCOVERY_RATE, Meaning, Profile
from axiolens.taxonomy import schwartz

_MEANINGS = {
    Meaning.EITHER: (
        "draw on a value",
        "Attacking a value also counts as drawing on it, so a high figure shows that a value is at "
        "issue, and not that people hold it.",
    ),
    Meaning.APPEAL: (
        "appeal to a value",
        "An appeal treats the value as good, whether it is upheld or seen as threatened. Opposing "
        "a value does not count.",
    ),
    Meaning.UPHELD: (
        "uphold a value",
        "Only a text that describes or calls for something that serves the value counts.",
    ),
    Meaning.THREATENED: (
        "see a value as threatened",
        "Only a text that treats the value as good, and as harmed, lacking or at risk, counts.",
    ),
    Meaning.OPPOSED: (
        "oppose a value",
        "Only a text that rejects, mocks or dismisses the value counts.",
    ),
}
_OF_OWN_CODEBOOK = ("fall under a category", "What counts for one is a matter of its definition.")


def answers(profile: Profile) -> list[Answer]:
    """What the profile found, from the comparisons that were asked for to the overall picture."""
    found = []
    for within in dict.fromkeys(gap.within for gap in profile.main_effects):
        found.append(on_groups(profile, [g for g in profile.main_effects if g.within == within]))
    found += [on_interaction(profile, both) for both in profile.interactions]
    if profile.options.by:
        found.append(on_groups(profile, profile.differences))
    found += [on_slopes(profile, own) for own in (profile.trend_slopes, profile.time_slopes) if own]
    found.append(_on_values(profile))
    return [*found, on_directions(profile)] if profile.directions else found


def basis(profile: Profile) -> str:
    """What was studied."""
    options, rests_on = profile.options, profile.overall.prevalence.basis
    said = f"The figures rest on {counted(rests_on.rows, f'scored {Terms(profile).row}')}"
    if profile.clustered_by:
        by = joined(map(plain, profile.clustered_by))
        said += f" in {counted(rests_on.clusters, 'cluster')} by {by}"
    elif profile.copies:
        said += f" in {counted(rests_on.clusters, 'cluster')}, since some are copies"
    elif rests_on.clusters != rests_on.rows:
        source = "document" if profile.per_passage else "respondent"
        said += f" from {counted(rests_on.clusters, source)}"
    if options.where:
        said += f", where {conditions(options.where)}"
    if options.weights:
        said += f", weighted by {plain(options.weights)}"
        said += f" to an effective sample size of {profile.overall.effective_size:,.0f}"
    if profile.coding:
        said += f", and are corrected by {counted(rests_on.coded, f'coded {Terms(profile).row}')}"
    skipped = [(status, n) for status, n in profile.statuses.most_common() if status != "ok"]
    if not skipped:
        return f"{said}."
    reasons = joined((f"{n:,} marked {quoted(status)}" for status, n in skipped), 6)
    return (
        f"{said}. They leave out {counted(sum(n for _, n in skipped), 'unscored row')}: {reasons}."
    )


def meaning(profile: Profile) -> str:
    """What a figure is, and is not."""
    terms, (verb, caveat) = Terms(profile), _MEANINGS[profile.meaning]
    if profile.meaning is Meaning.EITHER and profile.taxonomy.name != schwartz().name:
        verb, caveat = _OF_OWN_CODEBOOK
    if terms.ranked:
        what = (
            f"A mean rank says where a group's {terms.row}s stand among all that were studied, "
            f"from 0 to 100, by how likely they are to {verb}. All of them together stand at 50."
        )
    elif terms.centred:
        what = (
            f"A centred score says how many points of 100 a value stands above a {terms.row}'s "
            "mean over all values, so it shows relative priority."
        )
    elif terms.is_share:
        what = f"Prevalence is the estimated share of {terms.share_of} that {verb}."
    else:
        what = f"A mean score runs from 0 to 100, and rises as more texts {verb}."
    model = profile.model
    if profile.coding and model and model.directions == (profile.meaning is Meaning.EITHER):
        caveat += (
            " That is how the coders were asked to mark, though the model was taught otherwise."
        )
    return f"{what} {caveat}"


def what_clear_means(profile: Profile) -> str:
    """Empty if nothing was compared."""
    if not profile.findings:
        return ""
    rate = number(100 * FALSE_DISCOVERY_RATE, ".0f", "%")
    said = f"“Clear” means that a finding passes its test at a false discovery rate of {rate}"
    if any(finding.at_equal_length for finding in profile.findings):
        rows = f"{Terms(profile).row}s"
        said += f", and that comparing {rows} of equal length does not explain it away"
    return f"{said}. It does not show a cause."


def _on_values(profile: Profile) -> Answer:
    terms, overall = Terms(profile), profile.overall.prevalence
    absent = np.flatnonzero(profile.hardly_found).tolist()
    order = [i for i in by_prevalence(profile).tolist() if i not in absent]

    def named(i: int) -> str:
        name = plain(profile.names[i])
        return name if terms.ranked else f"{name} ({terms.level(overall.value[i])})"

    top, measure = (
        order[: 3 if absent else max(1, min(3, len(order) - 1))],
        "score" if terms.ranked else terms.measure,
    )
    said = "No value is found here."
    if len(order) == 1:
        said = f"The {measure} was estimated for one value: {named(top[0])}."
    elif order:
        said = f"The {measure} is highest for {joined(map(named, top))}"
        said += "." if absent else f", and lowest for {named(order[-1])}."
    said += weak_among(profile, top if absent else [*top, order[-1]])
    closing = ""
    if absent:
        why = (
            "The coders marked such a value in almost no text"
            if profile.coding
            else "Such a value does not rise above the model's noise, which follows the topic"
        )
        names = joined((plain(profile.names[i]) for i in absent), 20)
        # With directions, such a value may still be common in another one.
        apart = profile.directions and profile.meaning is not Meaning.EITHER
        way = f" as {profile.options.direction or 'an appeal'}" if apart else ""
        closing = f"Hardly found here{way}: {names}. {why}, so it gets no verdict."
    return Answer("Overall", said, closing=closing)
