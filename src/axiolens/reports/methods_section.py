"""A methods section for a paper, which names only what this profile used."""

from collections.abc import Iterator
from importlib.metadata import version

import numpy as np

from axiolens.reports.reliability import NOT_OF_DIRECTIONS, validation
from axiolens.reports.wording import Terms, conditions, counted, joined, number, plain, quoted
from axiolens.study.comparisons import SHARED_ERRORS
from axiolens.study.copies import WORDS_OF_A_UNIQUE_TEXT
from axiolens.study.findings import FALSE_DISCOVERY_RATE, Meaning, Profile
from axiolens.study.length import LENGTHS_MAY_DIFFER, MOST_INFLATION
from axiolens.study.noise import LEAST_SHARE, LEAST_TEXTS
from axiolens.study.phrases import MOST_TEXTS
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
    "Cameron et al. 2011": "Cameron, Gelbach and Miller (2011). Robust inference with multiway "
    "clustering. Journal of Business & Economic Statistics 29, 238\u2013249.",
    "Kiesel et al. 2022": "Kiesel, Alshomary, Handke, Cai, Wachsmuth and Stein (2022). Identifying "
    "the human values behind arguments. Proceedings of ACL, 4459\u20134471.",
    "Kish 1965": "Kish (1965). Survey Sampling. Wiley.",
    "Korn and Graubard 1998": "Korn and Graubard (1998). Confidence intervals for proportions with "
    "small expected number of positive counts estimated from survey data. Survey Methodology 24, "
    "193\u2013201.",
    "Krippendorff 2004": "Krippendorff (2004). Content Analysis: An Introduction to Its "
    "Methodology, second edition. Sage.",
    "Mirzakhmedova et al. 2023": "Mirzakhmedova et al. (2023). The Touché23-ValueEval dataset for "
    "identifying human values behind arguments. arXiv:2301.13771.",
    "Monroe et al. 2008": "Monroe, Colaresi and Quinn (2008). Fightin' words: Lexical feature "
    "selection and evaluation for identifying the content of political conflict. Political "
    "Analysis 16, 372\u2013403.",
    "Pustejovsky and Tipton 2018": "Pustejovsky and Tipton (2018). Small-sample methods for "
    "cluster-robust variance estimation and hypothesis testing in fixed effects models. Journal of "
    "Business & Economic Statistics 36, 672\u2013683.",
    "Schwartz et al. 2012": "Schwartz et al. (2012). Refining the theory of basic individual "
    "values. Journal of Personality and Social Psychology 103, 663\u2013688.",
    "Simes 1986": "Simes (1986). An improved Bonferroni procedure for multiple tests of "
    "significance. Biometrika 73, 751\u2013754.",
    "Wilson 1927": "Wilson (1927). Probable inference, the law of succession, and statistical "
    "inference. Journal of the American Statistical Association 22, 209\u2013212.",
    "Zrnic and Candès 2024": "Zrnic and Candès (2024). Cross-prediction-powered inference. "
    "Proceedings of the National Academy of Sciences 121, e2322083121.",
}


def methods(profile: Profile) -> list[str]:
    """The paragraphs, as plain text."""
    parts = (_scoring, _coding, _estimating, _comparing, _testing)
    return [paragraph for part in parts if (paragraph := " ".join(part(profile)))]


def references(paragraphs: list[str]) -> list[str]:
    """The works that they cite."""
    return [work for key, work in _WORKS.items() if any(key in text for text in paragraphs)]


def _scoring(profile: Profile) -> Iterator[str]:
    terms, model, options = Terms(profile), profile.model, profile.options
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
    if options.where:
        yield f"Only rows with {conditions(options.where)} were kept."
    if options.missing:
        yield f"The entries {joined(map(quoted, options.missing))} counted as missing."
    if options.recode:
        yield f"Columns were recoded as {joined(f'“{rules}”' for rules in options.recode)}."
    if foreign := set(profile.languages) - {ENGLISH}:
        names = joined(plain(language_name(code)) for code in profile.languages)
        yield f"By automatic identification, the texts were mainly in {names}."
    if model and (figures := validation(profile)):
        source = plain(model.validated_on or "its validation data")
        if model.on_valueeval:
            source += " of Touché23-ValueEval (Mirzakhmedova et al. 2023)"
        if not source.startswith(f"{figures['arguments']:,} "):  # as `learn` describes them
            source = f"{counted(figures['arguments'], 'text')} from {source}"
        yield (
            f"On {source}, the model has a mean "
            f"per-value F1 of {number(figures['mean_f1'])}, and {number(figures['f1'])} as the F1 "
            "of macro precision and recall; these figures need not hold for our corpus."
        )
        if options.direction:
            yield NOT_OF_DIRECTIONS
        if foreign and model.on_valueeval:
            yield "Those texts are in English, and do not show its accuracy in other languages."
    if profile.per_passage:
        yield "Long texts were split into passages, weighted by their share of their text's words."
    else:
        yield "Each text is one observation, and a long text's score is a mean over its passages."
    either = "A text counts for a value whether it appeals to it or opposes it."
    if profile.taxonomy.name != schwartz().name:
        either = "A text counts for a label if it meets its definition."
    yield {
        Meaning.EITHER: either,
        Meaning.APPEAL: "A text counts for a value if it appeals to it, and not if it opposes it.",
    }.get(profile.meaning, f"A text counts for a value only if it treats it as {profile.meaning}.")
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
    if coding.cross_fitted:
        yield (
            "The model was fitted to these codes, so each coded text was scored by a model fitted "
            "without it (five-fold cross-fitting; Zrnic and Candès 2024)."
        )
    if coding.refitted:
        yield (
            f"For {joined(map(plain, coding.refitted))}, the scores were first refitted to the "
            "codes by a kernel ridge regression on all scores and the texts' words, each coded "
            "text's without its own code (cross-fitting; Zrnic and Candès 2024)."
        )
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
    terms, options, model = Terms(profile), profile.options, profile.model
    score = "calibrated probability" if model and model.calibrated else "score"
    said = f"A value's {terms.measure} is its mean {score}"
    if terms.ranked:
        said = "Since the model is uncalibrated, each score was replaced by its percentile rank"
    if profile.coding:
        said = (
            f"A value's {terms.measure} estimates its mean code, had every {terms.row} been coded"
        )
    if options.centre:
        said += f", after subtracting each {terms.row}'s mean over all values"
    yield f"{said}."
    if options.weights:
        yield (
            f"Rows were weighted by {quoted(options.weights)}, which leaves an effective sample "
            f"size of {profile.overall.effective_size:,.0f} (Kish 1965)."
        )
    unit = joined(map(quoted, profile.clustered_by)) or "document or respondent"
    yield (
        f"Standard errors are cluster-robust (CR2) by {unit}, with "
        f"{counted(profile.overall.prevalence.basis.clusters, 'cluster')}, and Satterthwaite "
        "degrees of freedom taken from the design (Bell and McCaffrey 2002; Pustejovsky and Tipton "
        "2018)."
    )
    if profile.copies:
        yield (
            f"Copies of a text of {WORDS_OF_A_UNIQUE_TEXT} or more words, or of a run of rows, "
            f"were clustered with their original ({profile.copies:,} in all)."
        )
    for column in dict.fromkeys(slope.column for slope in profile.slopes if slope.clustered):
        yield (
            f"Slopes were also clustered by {quoted(column)}, since a line showed a lack of fit "
            f"(p < {SHARED_ERRORS})."
        )
    ways = max(len(profile.clustered_by), 1) + bool(profile.copies)
    if ways + any(slope.clustered for slope in profile.slopes) > 1:
        yield "Clusters that cross were combined by multiway clustering (Cameron et al. 2011)."
    if not profile.coding and not options.centre:
        yield (
            "A mean has a 95% beta interval at its effective size (Korn and Graubard 1998), which "
            "reaches up to Wilson's upper end where that is higher (Wilson 1927)."
        )
    if profile.coding or options.centre or profile.findings:
        which = "Intervals" if profile.coding or options.centre else "Other intervals"
        yield (
            f"{which} and tests use Student's t. Since scores are skewed, the variance was "
            "also evaluated at the value under test, in the manner of Wilson's interval (Wilson "
            "1927), and the more cautious result was kept."
        )
    if not profile.coding:
        yield "The intervals cover sampling error only, and not the model's errors."
    yield f"The statistics were computed with axiolens {version('axiolens')}."


def _comparing(profile: Profile) -> Iterator[str]:
    terms, options = Terms(profile), profile.options
    if profile.differences:
        how = "in pairs" if profile.differences[0].second else "each with all others together"
        yield (
            f"Groups by {joined(map(quoted, options.by))} were compared {how}, as contrasts of a "
            f"linear regression, with {profile.effect_measure} as the effect size."
        )
        if options.adjust:
            yield (
                f"Adjusted differences add {joined(map(quoted, options.adjust))} to the "
                "regression. They and the raw ones rest on the rows that lack no covariate."
            )
    if profile.main_effects:
        yield (
            "Each column's own effect is its difference within the groups of the others, averaged "
            "by their precision. An interaction is tested jointly over its differences of "
            "differences (Simes 1986)."
        )
    held = f", {terms.held_equal}" if terms.held_equal else ""
    for column, step in dict.fromkeys((slope.column, slope.step) for slope in profile.slopes):
        on = f"the {step} of {quoted(column)}" if step else quoted(column)
        yield f"Slopes come from a linear regression on {on}{held}."
    abouts = [gap.about for gap in profile.main_effects + profile.differences]
    abouts += [slope.about for slope in profile.slopes]
    if any(any(one.phrases) for about in abouts for one in about.values()):
        yield (
            f"Typical phrases have the highest weighted log-odds between up to {MOST_TEXTS} of "
            f"each group's {terms.row}s with the value (Monroe et al. 2008). They and the "
            "differences within single questions describe a finding, and are not tested."
        )


def _testing(profile: Profile) -> Iterator[str]:
    if not profile.findings:
        return
    if profile.coding:
        yield f"A value was tested only where {LEAST_TEXTS} coded texts of a group had it."
    elif profile.noise_known:
        yield (
            "A value was tested only where a group rose above the model's noise, which is its mean "
            "score for held-out texts without the value. Its mean had to lie significantly above "
            f"the noise and above {LEAST_SHARE:.0%}, or {LEAST_SHARE:.0%} of its texts had to "
            "score nearer to 1 than to the noise."
        )
    if any(finding.at_equal_length for finding in profile.findings):
        yield (
            f"Where length was related to what was compared (p < {LENGTHS_MAY_DIFFER}), the "
            "regression was repeated with the logarithm of the word count as a covariate, as a "
            "natural spline or, in small samples, a line. Both estimates then had to have the same "
            "sign, and the larger of their p-values was used (Berger 1982). If length inflated the "
            f"variance more than {MOST_INFLATION} times, this applied only where it significantly "
            "reduced the estimate, and by over half."
        )
    elif profile.overall.words:
        yield (
            "Length was not adjusted for, since no test related it to what was compared at "
            f"p < {LENGTHS_MAY_DIFFER}."
        )
    tests = sum(int((f.hardly_found | ~np.isnan(f.adjusted_p)).sum()) for f in profile.findings)
    said = f"Two-sided p-values were adjusted over {counted(tests, 'planned test')}"
    said += " (Benjamini and Hochberg 1995)"
    if profile.differences and (profile.slopes or profile.main_effects or profile.options.adjust):
        said += " and also within each kind of test, keeping the larger"
    yield f"{said}. A finding is called clear at an adjusted p under {FALSE_DISCOVERY_RATE}."
