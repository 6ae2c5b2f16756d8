"""A methods section for a paper, which names only what this profile used."""

from collections.abc import Iterator
from importlib.metadata import version

import numpy as np

from axiolens.reports.reliability import validation
from axiolens.reports.wording import Terms, counted, joined, number, plain, quoted
from axiolens.stats.regression import SKEW_BETWEEN_CLUSTERS
from axiolens.study.comparisons import LENGTHS_MAY_DIFFER
from axiolens.study.estimator import LEAST_CODED, LEAST_EXPECTED
from axiolens.study.findings import FALSE_DISCOVERY_RATE, Profile
from axiolens.taxonomy import schwartz
from axiolens.texts.language import ENGLISH, language_name

_WORKS = {
    "Angelopoulos et al. 2023a": "Angelopoulos, Bates, Fannjiang, Jordan and Zrnic (2023a). "
    "Prediction-powered inference. Science 382, 669\u2013674.",
    "Angelopoulos et al. 2023b": "Angelopoulos, Duchi and Zrnic (2023b). PPI++: Efficient "
    "prediction-powered inference. arXiv:2311.01453.",
    "Bell and McCaffrey 2002": "Bell and McCaffrey (2002). Bias reduction in standard errors for "
    "linear regression with multi-stage samples. Survey Methodology 28, 169\u2013181.",
    "Benjamini and Hochberg 1995": "Benjamini and Hochberg (1995). Controlling the false discovery "
    "rate. Journal of the Royal Statistical Society B 57, 289\u2013300.",
    "Berger 1982": "Berger (1982). Multiparameter hypothesis testing and acceptance sampling. "
    "Technometrics 24, 295\u2013300.",
    "Kiesel et al. 2022": "Kiesel, Alshomary, Handke, Cai, Wachsmuth and Stein (2022). Identifying "
    "the human values behind arguments. Proceedings of ACL, 4459\u20134471.",
    "Krippendorff 2004": "Krippendorff (2004). Content Analysis: An Introduction to Its "
    "Methodology, second edition. Sage.",
    "Mirzakhmedova et al. 2023": "Mirzakhmedova et al. (2023). The Touché23-ValueEval dataset for "
    "identifying human values behind arguments. arXiv:2301.13771.",
    "Pustejovsky and Tipton 2018": "Pustejovsky and Tipton (2018). Small-sample methods for "
    "cluster-robust variance estimation and hypothesis testing in fixed effects models. Journal of "
    "Business & Economic Statistics 36, 672\u2013683.",
    "Schwartz et al. 2012": "Schwartz et al. (2012). Refining the theory of basic individual "
    "values. Journal of Personality and Social Psychology 103, 663\u2013688.",
    "Wilson 1927": "Wilson (1927). Probable inference, the law of succession, and statistical "
    "inference. Journal of the American Statistical Association 22, 209\u2013212.",
}


def methods(profile: Profile) -> list[str]:
    """The paragraphs, as plain text."""
    parts = (_scoring, _coding, _estimating, _testing)
    return [paragraph for part in parts if (paragraph := " ".join(part(profile)))]


def references(paragraphs: list[str]) -> list[str]:
    """The works that they cite."""
    return [work for key, work in _WORKS.items() if any(key in text for text in paragraphs)]


def _scoring(profile: Profile) -> Iterator[str]:
    terms, model, question = Terms(profile), profile.model, profile.question
    values = counted(len(profile.names), "label")
    if profile.taxonomy.name == schwartz().name:
        values = counted(len(profile.names), "human value")
        values += " (Schwartz et al. 2012; Kiesel et al. 2022)"
    tool = f"axiolens {plain(profile.scored_with or '')}".strip()
    if model:
        built_on = joined(map(plain, dict.fromkeys(model.base_models)))
        tool += f" and its model {quoted(model.name)}"
        tool += f" (hash {plain(model.hash[:12])}, built on {built_on})"
    elif profile.model_name:
        tool += f" and the model {quoted(profile.model_name)}"
    rows = counted(profile.overall.prevalence.basis.rows, terms.row)
    yield f"We studied {rows}, scored for {values} with {tool}."
    if question.where:
        yield f"Only rows with {joined(map(quoted, question.where))} were kept."
    if foreign := set(profile.languages) - {ENGLISH}:
        names = joined(plain(language_name(code)) for code in profile.languages)
        yield f"By automatic identification, the texts were mainly in {names}."
    if model and (figures := validation(profile)):
        source = plain(model.validated_on or "its validation data")
        if model.on_valueeval:
            source += " of Touché23-ValueEval (Mirzakhmedova et al. 2023)"
        yield (
            f"On {counted(figures['arguments'], 'text')} from {source}, the model has a mean "
            f"per-value F1 of {number(figures['mean_f1'])}, and {number(figures['f1'])} as the F1 "
            "of macro precision and recall; these figures need not hold for our corpus."
        )
        if foreign and model.on_valueeval:
            yield "Those texts are in English, and do not show its accuracy in other languages."
    if profile.per_passage:
        yield "Long texts were split into passages, each of which is one observation."
    else:
        yield "Each text is one observation, and a long text's score is a mean over its passages."
    yield "Rows that could not be scored were left out, and not counted as lacking a value."


def _coding(profile: Profile) -> Iterator[str]:
    if not (coding := profile.coding):
        return
    rows = counted(profile.overall.prevalence.basis.coded, Terms(profile).row)
    sheets = counted(len(coding.coders), "sheet")  # one person may have filled in several
    if not coding.verified:
        yield f"A sample of {rows}, which we take to be random, was coded on {sheets}."
    else:
        strata = joined(map(plain, coding.stratified_by))
        within = f", stratified by {strata} and weighted accordingly," if strata else ""
        yield f"A random sample of {rows}{within} was coded on {sheets}."
    if coding.coded_twice:
        yield (
            f"Of these, {coding.coded_twice:,} were coded more than once, and agreement is given "
            "as Krippendorff's alpha for each value (Krippendorff 2004)."
        )
    if coding.disputed:
        settled = coding.disputed - coding.unsettled
        yield f"The coders differed on {coding.disputed:,}, of which {settled:,} were settled."
    if coding.unsettled:
        yield "In an open dispute, a value counts by the share of coders who marked it."
    yield (
        "All estimates of values were corrected by prediction-powered inference with power tuning "
        "(Angelopoulos et al. 2023a; Angelopoulos et al. 2023b), which takes the codes as true."
    )


def _estimating(profile: Profile) -> Iterator[str]:
    terms, question, model = Terms(profile), profile.question, profile.model
    score = "calibrated probability" if model and model.calibrated else "score"
    said = f"A value's {terms.measure} is its mean {score}"
    if profile.coding:
        said = (
            f"A value's {terms.measure} estimates its mean code, had every {terms.row} been coded"
        )
    if question.centre:
        said += f", after subtracting each {terms.row}'s mean over all values"
    yield f"{said}, weighted by {quoted(question.weights)}." if question.weights else f"{said}."
    unit = quoted(question.cluster) if question.cluster else "document or respondent"
    yield (
        f"Standard errors are cluster-robust (CR2) by {unit}, with "
        f"{counted(profile.overall.prevalence.basis.clusters, 'cluster')}, and 95% intervals use "
        "Student's t with Satterthwaite degrees of freedom taken from the design (Bell and "
        "McCaffrey 2002; Pustejovsky and Tipton 2018). Since scores are skewed, the variance was "
        "also evaluated at the value under test, in the manner of Wilson's interval (Wilson 1927), "
        "and the more cautious result was kept."
    )
    yield (
        f"For the interval of a value's mean, at least {SKEW_BETWEEN_CLUSTERS:.0%} of the skew was "
        "assumed to lie between clusters."
    )
    if not profile.coding:
        yield "The intervals cover sampling error only, and not the model's errors."
    yield f"The statistics were computed with axiolens {version('axiolens')}."


def _testing(profile: Profile) -> Iterator[str]:
    if not profile.findings:
        return
    terms, question = Terms(profile), profile.question
    if profile.differences:
        how = "in pairs" if profile.differences[0].second else "each with all others together"
        yield (
            f"Groups by {joined(map(quoted, question.by))} were compared {how}, as contrasts of a "
            f"linear regression, with {profile.effect_measure} as the effect size."
        )
        if question.adjust:
            yield (
                f"Adjusted differences add {joined(map(quoted, question.adjust))} to the "
                "regression, in the rows that lack no covariate."
            )
    if profile.slopes:
        held = f", {terms.held_equal}" if terms.held_equal else ""
        yield f"Slopes come from a linear regression on {quoted(question.trend or '')}{held}."
    if any(finding.at_equal_length for finding in profile.findings):
        yield (
            f"Where length was related to what was compared (p < {LENGTHS_MAY_DIFFER}), the "
            "regression was repeated with the logarithm of the word count as a covariate, as a "
            "natural spline or, in small samples, a line. Both estimates then had to have the same "
            "sign, and the larger of their p-values was used (Berger 1982)."
        )
    elif profile.overall.words:
        yield (
            "Length was not adjusted for, since no test related it to what was compared at "
            f"p < {LENGTHS_MAY_DIFFER}."
        )
    if profile.coding:
        yield (
            f"No test was made where fewer than {LEAST_CODED} coded {terms.row}s had a value, or "
            f"lacked it, or where fewer than {LEAST_EXPECTED} were expected in a group."
        )
    tests = sum(int((~np.isnan(finding.adjusted_p)).sum()) for finding in profile.findings)
    said = f"Two-sided p-values were adjusted over {counted(tests, 'test')}"
    said += " (Benjamini and Hochberg 1995)"
    if profile.differences and (profile.slopes or question.adjust):
        said += " and also within each kind of test, keeping the larger"
    yield f"{said}. A finding is called clear at an adjusted p under {FALSE_DISCOVERY_RATE}."
