"""Decisions for a model that has seen no labels, from how it scores texts with no value in them.

An NLI model's logits lie at another height for each hypothesis. Small talk and plain facts draw on
no value of any taxonomy, so they show where each one's floor is.
"""

import numpy as np

from axiolens.argument import Argument
from axiolens.datasets.own_labels import read_own_labels
from axiolens.models.decisions import Calibration, Decisions
from axiolens.models.scorer import Scorer
from axiolens.taxonomy import Taxonomy, schwartz
from axiolens.training.data.splits import MODEL_WRITTEN_FILE, fixed_sample

FALSE_ALARMS = 0.1
"""The share of the neutral texts in which each value is found."""
_TEXTS = 100


def plain_rules(taxonomy: Taxonomy) -> dict[str, Calibration]:
    """The network's own scores, with a threshold of one half."""
    levels = [taxonomy.level(), *taxonomy.coarse]
    return {level.name: Calibration.plain(len(level.values)) for level in levels}


def rules_from_neutral_texts(scorer: Scorer, taxonomy: Taxonomy) -> dict[str, Calibration]:
    """A score passes one half where its logit is above that of most neutral texts."""
    logits, rules = scorer.logits(neutral_texts()), plain_rules(taxonomy)
    decisions = Decisions(taxonomy, rules)  # a coarse level builds on the main level's new rule
    for name, rule in rules.items():
        own = decisions.level_logits(logits, taxonomy.level(name))
        intercepts = -np.quantile(own.astype(float), 1 - FALSE_ALARMS, axis=0).round(4)
        rules[name] = rule.model_copy(update={"intercepts": tuple(intercepts.tolist())})
    return rules


def neutral_texts() -> list[Argument]:
    """A fixed sample of the bundled, model-written texts that have no label."""
    _, rows, _ = read_own_labels(MODEL_WRITTEN_FILE, schwartz())
    neutral = np.flatnonzero(~rows.labels[schwartz().main].any(1))
    return [rows.arguments[neutral[row]] for row in fixed_sample(len(neutral), _TEXTS)]
