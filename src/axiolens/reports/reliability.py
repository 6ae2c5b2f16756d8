"""How far the model and the coders can be trusted, on this corpus or only on other texts."""

from typing import Any

from axiolens.reports.wording import Terms, counted, joined, number, plain
from axiolens.study.findings import Profile

WEAK_F1 = 0.4
LOW_ALPHA = 0.667
"""Under it, Krippendorff (2004) advises against even tentative conclusions."""
NOT_OF_DIRECTIONS = (
    "The validation figures say how well the model finds a value, and not how well it tells "
    "upheld, threatened and opposed apart."
)


def validation(profile: Profile) -> dict[str, Any] | None:
    """The model's figures on its own validation data, at this profile's level."""
    return profile.model.validation.get(profile.level.name) if profile.model else None


def validated(profile: Profile, name: str) -> dict[str, float] | None:
    """Those figures for one value, unless no validation text had it."""
    figures = (validation(profile) or {}).get("per_value", {}).get(name)
    return figures if figures and figures["support"] else None


def validation_texts(profile: Profile) -> str:
    on_debates = profile.model and profile.model.on_valueeval
    return "arguments from debates" if on_debates else "its own validation texts"


def is_weak(profile: Profile, value: int) -> bool:
    """By this corpus's coded texts if there are any, and else by the model's validation."""
    if coding := profile.coding:
        return bool(coding.model["support"][value] and coding.model["f1"][value] < WEAK_F1)
    figures = validated(profile, profile.names[value])
    return bool(figures and figures["f1"] < WEAK_F1)


def doubts(profile: Profile, value: int) -> str:
    """What to keep in mind about one value. Empty if nothing is known against it."""
    said, coding = [], profile.coding
    if coding and is_weak(profile, value):
        f1 = number(coding.model["f1"][value])
        said.append(
            f"The model is weak on this value here (F1 {f1} against the coded sample), "
            "which the corrected figures allow for."
        )
    elif is_weak(profile, value):
        said.append(f"The model is weak on this value, even on {validation_texts(profile)}.")
    elif not coding and validation(profile) and not validated(profile, profile.names[value]):
        said.append("The model was never validated on this value.")
    if coding and coding.alpha is not None and coding.alpha[value] < LOW_ALPHA:
        alpha = number(coding.alpha[value])
        said.append(f"The coders agree poorly on it (Krippendorff's alpha {alpha}).")
    return " ".join(said)


def about_findings(profile: Profile) -> str:
    """The weak values among those with a clear finding. Empty if there are none."""
    weak = [
        plain(name)
        for i, name in enumerate(profile.names)
        if is_weak(profile, i) and any(finding.significant[i] for finding in profile.findings)
    ]
    return f"The model is weak on {joined(weak)}." if weak else ""


def standing(profile: Profile) -> str:
    """What the intervals cover."""
    if profile.coding:
        coded = counted(profile.overall.prevalence.basis.coded, f"coded {Terms(profile).row}")
        return (
            f"The figures are corrected by {coded}. Their intervals cover the model's errors as "
            "well as sampling error, and take the coders to be right."
        )
    return (
        "The intervals cover sampling error only, and not the model's errors on this corpus. "
        "With a sample coded by people, they would cover both."
    )


def about_model(profile: Profile) -> str:
    """What is known of the model's accuracy, and where it was measured."""
    weak = [plain(name) for i, name in enumerate(profile.names) if is_weak(profile, i)]
    named = f"It is weak (F1 under {WEAK_F1}) on {joined(weak, 12)}." if weak else ""
    if profile.coding:
        return f"The model was compared with the coders on this corpus. {named}".strip()
    if not profile.model:
        return "The model's accuracy is not known, since no description of it came with the table."
    if not validation(profile):
        return "The model's accuracy is not known, since it was never validated at this level."
    said = (
        f"The model's accuracy on this corpus is not known. It was measured on "
        f"{validation_texts(profile)}, and may be much lower on other kinds of text. "
        + named.replace("It is", "Even there it is", 1)
    ).strip()
    return f"{said} {NOT_OF_DIRECTIONS}" if profile.directions else said
