"""Token layouts: how a method lays an argument out for its network.

They lie here and not in `methods`, because an exported model needs its layout but no torch.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator
from tokenizers import Tokenizer

from axiolens.argument import Argument
from axiolens.errors import InputError, suggestion
from axiolens.models.architecture import Stored

Feeds = dict[str, NDArray[np.int64]]
MIN_TEXT_TOKENS = 8


class LayoutSpec(Stored):
    """What a model folder stores of its layout."""

    window: int
    """The most tokens that the network reads at once."""
    context: bool
    """Whether stance and conclusion are read, where an argument has them."""
    pad_id: int
    labels: tuple[str, ...] = ()
    """The hypotheses or label names that are read with the text."""
    controls: tuple[str, ...] = ()
    """Further hypotheses, about no value. Their mean logit is taken from every value's."""


class Tokens(NamedTuple):
    """One input of a network."""

    ids: list[int]
    second_segment: int
    """Where token type 1 starts."""
    column: int
    """The first of the model's outputs that this input's logits stand for."""


class Layout:
    """The classifier's layout: `[CLS] premise [SEP] stance: conclusion [SEP]`."""

    inputs_per_window = 1

    def __init__(self, spec: LayoutSpec, tokenizer: Tokenizer) -> None:
        self.spec, self.tokenizer = spec, tokenizer
        # A saved tokenizer remembers its last padding and truncation.
        tokenizer.no_padding()
        tokenizer.no_truncation()
        # A user's "[SEP]" or "<pad>" is text, not a control token.
        tokenizer.encode_special_tokens = True
        probe = tokenizer.encode("a", "a")
        words = [i for i, segment in enumerate(probe.sequence_ids) if segment is not None]
        second = probe.sequence_ids.index(1)
        self._start = probe.ids[: words[0]]
        self._between = probe.ids[words[words.index(second) - 1] + 1 : second]
        self._end = probe.ids[words[-1] + 1 :]
        # The labels' room is set aside first, so that no text can push one out.
        taken = len(self._start) + len(self._end) + self._lay_out_labels()
        self._room = spec.window - taken
        if self._room < MIN_TEXT_TOKENS:
            raise InputError(
                f"The labels and separators take {taken:,} tokens, which leaves no room for text "
                f"in a window of {spec.window}. Shorten the labels, or raise `window`."
            )

    def windows(self, arguments: Sequence[Argument]) -> list[list[list[int]]]:
        """Each argument's tokens in as many windows as it takes to hold them all."""
        premises = self._tokenize([argument.premise for argument in arguments])
        phrases = [self._context(argument) for argument in arguments]
        distinct = list(set(phrases) - {""})
        contexts = {
            phrase: self._between + ids
            for phrase, ids in zip(distinct, self._tokenize(distinct), strict=True)
        }
        return [
            self._split(premise, contexts.get(phrase, []))
            for premise, phrase in zip(premises, phrases, strict=True)
        ]

    def input(self, window: list[int], column: int = 0) -> Tokens:
        ids = self._start + window + self._end
        return Tokens(ids, len(ids), column)

    def feeds(self, batch: Sequence[Tokens]) -> Feeds:
        """Pad a batch into the [batch, tokens] arrays that every network takes."""
        lengths = np.array([len(tokens.ids) for tokens in batch])
        position = np.arange(lengths.max())
        mask = position < lengths[:, None]
        ids = np.full(mask.shape, self.spec.pad_id, dtype=np.int64)
        for row, tokens in zip(ids, batch, strict=True):
            row[: len(tokens.ids)] = tokens.ids
        second = position >= np.array([tokens.second_segment for tokens in batch])[:, None]
        return {
            "input_ids": ids,
            "attention_mask": mask.astype(np.int64),
            "token_type_ids": (second & mask).astype(np.int64),
        }

    def contrast(self, logits: NDArray[np.float32]) -> NDArray[np.float32]:
        """From the network's logits for each argument to the values'."""
        if not (controls := len(self.spec.controls)):
            return logits
        own: NDArray[np.float32] = logits[:, :-controls] - logits[:, -controls:].mean(1)[:, None]
        return own

    def _lay_out_labels(self) -> int:
        """Tokenise the labels once, and return how many tokens they take in an input."""
        return 0

    def _context(self, argument: Argument) -> str:
        if self.spec.context and argument.conclusion:
            return f"{argument.stance}: {argument.conclusion}"
        return ""

    def _tokenize(self, texts: list[str]) -> list[list[int]]:
        # Spacing carries no value. Half a surrogate pair, from a cut emoji, cannot be encoded.
        tidy = [" ".join(text.encode(errors="replace").decode().split()) for text in texts]
        return [e.ids for e in self.tokenizer.encode_batch_fast(tidy, add_special_tokens=False)]

    def _split(self, premise: list[int], context: list[int]) -> list[list[int]]:
        """Windows of even size, each with the context unless that would crowd the premise out."""
        if len(premise) + len(context) <= self._room:
            return [premise + context]
        if len(context) > self._room // 2:
            premise, context = premise + context, []
        count = -(-len(premise) // (self._room - len(context)))
        cuts = [len(premise) * part // count for part in range(count + 1)]
        return [premise[start:end] + context for start, end in pairwise(cuts)]


class PairLayout(Layout):
    """NLI: `[CLS] text [SEP] hypothesis [SEP]`, once for each value and each control."""

    def input(self, window: list[int], column: int = 0) -> Tokens:
        first = self._start + window + self._between
        return Tokens(first + self._hypotheses[column] + self._end, len(first), column)

    def _lay_out_labels(self) -> int:
        self._hypotheses = self._tokenize([*self.spec.labels, *self.spec.controls])
        self.inputs_per_window = len(self._hypotheses)
        return len(self._between) + max(map(len, self._hypotheses))


class JointLayout(Layout):
    """The label graph: `[CLS] label; label; … [SEP] text [SEP]`.

    With the labels first, each stands at the same place in every input.
    """

    def input(self, window: list[int], column: int = 0) -> Tokens:
        return Tokens(self._prefix + window + self._end, len(self._prefix), column)

    def _lay_out_labels(self) -> int:
        separator, *names = self._tokenize([";", *self.spec.labels])
        self._prefix = list(self._start)
        self.spans: list[tuple[int, int]] = []
        for label, name in zip(self.spec.labels, names, strict=True):
            if not name:
                raise InputError(f"The backbone's tokenizer finds no token in the label {label!r}.")
            self._prefix += separator if self.spans else []
            self.spans.append((len(self._prefix), len(self._prefix) + len(name)))
            self._prefix += name
        self._prefix += self._between
        return len(self._prefix) - len(self._start)


LAYOUTS: dict[str, type[Layout]] = {
    "classifier": Layout,
    "nli": PairLayout,
    "label_graph": JointLayout,
}
"""Each method's layout, under the name of its file in `methods`."""


def _known_method(name: str) -> str:
    if name not in LAYOUTS:
        raise ValueError(f"there is no method {name!r}. {suggestion(name, LAYOUTS)}")
    return name


MethodName = Annotated[str, AfterValidator(_known_method)]
