"""Label-aware NLI (Talavera Cepeda et al. 2023): does a text entail a value's hypothesis?"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from torch import Tensor, nn

from axiolens.errors import InputError, RecipeError, listing, suggestion
from axiolens.methods.base import Drawn, Method, Sampler, Targets, Task
from axiolens.methods.classifier import Classifier
from axiolens.methods.options import NliOptions
from axiolens.models.architecture import Architecture
from axiolens.networks.backbone import encode, finish_first_token_only
from axiolens.taxonomy import Level, Value, name_key
from axiolens.taxonomy.directions import DIRECTIONS, OPPOSED, THREATENED

_LEAST_CHANCE = 0.02  # so that hard sampling still shows every value as a negative
_GERUNDS = {"be": "being", "have": "having"}
_DIRECTED = {
    THREATENED: "This text sees {} as harmed or at risk.",
    OPPOSED: "This text rejects {}.",
}


class NliMethod(Method):
    def architecture(self, task: Task) -> Architecture:
        classes = task.nli_classes if self.options.nli.head == "backbone" else None
        return Architecture(outputs=1, pooling="cls", nli_classes=classes)

    @staticmethod
    def network(encoder: nn.Module, architecture: Architecture) -> nn.Module:
        if architecture.nli_classes:
            return Entailment(encoder, architecture.nli_classes)
        return Classifier(encoder, architecture.outputs, pooling=architecture.pooling)

    def labels(self, levels: Sequence[Level]) -> tuple[str, ...]:
        values = [v for level in levels if level.name not in DIRECTIONS for v in level.values]
        directions = [
            _DIRECTED[level.name].format(value.name)
            for level in levels
            if level.name in DIRECTIONS
            for value in levels[0].values
        ]
        if self.options.nli.wording == "paper":
            return (*map(_papers_hypothesis, values), *directions)
        _check_descriptions(values)
        return (*map(_own_hypothesis, values), *directions)

    def controls(self) -> tuple[str, ...]:
        return self.options.nli.controls

    def held_out(self, main: Level) -> set[str]:
        names = set(self.options.nli.held_out)
        for name in names - set(main.names):
            hint = suggestion(name, main.names)
            raise RecipeError(f"nli.held_out names no value {name!r}. {hint}")
        return names.union(*(value.members for value in main.values if value.name in names))

    def sampler(self, targets: Targets) -> Sampler:
        return PairSampler(targets, self.options.nli)

    def can_learn_fine_level(self) -> bool:
        return self.options.nli.hypotheses == "both"

    def keeps_head(self, *, same_values: bool) -> bool:
        return self.options.nli.head == "backbone"  # it knows no values, and suits any taxonomy


METHOD = NliMethod


class Entailment(nn.Module):
    """Asks an NLI model whether a text entails a value's hypothesis.

    With z the model's own logits for `[CLS] text [SEP] hypothesis [SEP]`:

        logit = z[entailment] - z[contradiction]

    Its sigmoid is the softmax over those two classes. Neutral is unused.

    Args:
        model: A pretrained sequence classifier, with its head.
        classes: The places of entailment and contradiction among its logits.
    """

    def __init__(self, model: Any, classes: tuple[int, int]) -> None:
        super().__init__()
        self.encoder, (self.entailment, self.contradiction) = model, classes
        finish_first_token_only(model)

    def forward(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor) -> Tensor:
        """Three [pairs, tokens] inputs to [pairs, 1] logits."""
        if self.encoder.config.model_type == "bart":
            # BART's own forward refuses a batch whose inputs differ in their number of separators.
            states = self.encoder.model(input_ids, attention_mask, use_cache=False)[0]
            last = (attention_mask.sum(1) - 1)[:, None, None].expand(-1, 1, states.shape[2])
            classes: Tensor = self.encoder.classification_head(states.gather(1, last)[:, 0])
        else:
            classes = encode(self.encoder, input_ids, attention_mask, token_type_ids)
        return (classes[:, self.entailment] - classes[:, self.contradiction]).unsqueeze(1)


class PairSampler(Sampler):
    """Each text with every present value, and with all absent ones or a fresh sample of them."""

    def __init__(self, targets: Targets, options: NliOptions) -> None:
        # A text's output weights sum to about 1, and here a pair stands for all of them.
        super().__init__(targets * np.float32(targets.shape[2]))
        self._present = targets[:, 0] > targets[:, 1]
        self._absent = (targets.sum(1) > 0) & ~self._present  # a held-out value is neither
        self._negatives = options.negatives or targets.shape[2]
        self._chances = np.ones(self._present.shape)
        if options.sampling == "hard":
            # An absent value is hard where it usually goes with one of the text's values.
            present = self._present.astype(float)
            given = present.T @ present / present.sum(0).clip(min=1)[:, None]
            self._chances = _LEAST_CHANCE + present @ given / present.sum(1).clip(min=1)[:, None]
        self.size = int(self._present.sum() + self._absent.sum(1).clip(max=self._negatives).sum())

    def draw(self, random: np.random.Generator) -> list[Drawn]:
        # The first k to arrive in a race of exponential clocks are a weighted sample of k.
        arrival = random.exponential(1 / self._chances)
        place = np.where(self._absent, arrival, np.inf).argsort(1).argsort(1)
        pairs = np.argwhere(self._present | (self._absent & (place < self._negatives)))
        return [
            Drawn(row, column, self.targets[row, :, column, None])
            for row, column in random.permutation(pairs).tolist()
        ]


def _papers_hypothesis(value: Value) -> str:
    """The frame of the paper's Table 1, around the names of the value's members or its own."""
    *others, last = map(_as_topic, value.members or [value.name])
    topics = f"{', '.join(others)} or {last}" if others else last
    return f"This sentence is about {topics}."


def _as_topic(name: str) -> str:
    """From "Have wealth" to "having wealth", and from "Be holding faith" to "holding faith"."""
    first, *rest = name.split()
    if first.lower() == "be" and len(rest) > 1 and rest[0].endswith("ing"):
        return " ".join(rest)
    return " ".join([_GERUNDS.get(first.lower(), first), *rest])


def _own_hypothesis(value: Value) -> str:
    about = value.description.rstrip(".")
    return value.hypothesis or f"This text is about {value.name}: {about[0].lower()}{about[1:]}."


def _check_descriptions(values: Sequence[Value]) -> None:
    if empty := [value.name for value in values if not (value.hypothesis or value.description)]:
        raise InputError(
            f"NLI reads each value's description, and these have none: {listing(empty)}. "
            "Describe them in a taxonomy file, and name it with --taxonomy."
        )
    said = [name_key(value.hypothesis or value.description) for value in values]
    if same := [v.name for v, text in zip(values, said, strict=True) if said.count(text) > 1]:
        raise InputError(f"These values have the same description: {listing(same)}. Reword one.")
