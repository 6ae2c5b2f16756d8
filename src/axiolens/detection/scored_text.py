"""One text as it was read, and how its passages' scores become its own."""

from dataclasses import dataclass, field, replace

import numpy as np

from axiolens.argument import Argument
from axiolens.detection.result import Span
from axiolens.models.decisions import Floats
from axiolens.texts.passages import Passage, prevailing
from axiolens.texts.sentences import LONGEST_PASSAGE
from axiolens.texts.status import Outcome, Status

_FADED = 70  # words at which a text's reading as a whole has lost all weight


def _no_scores() -> Floats:
    return np.empty(0)


@dataclass(slots=True)
class Reading:
    outcome: Outcome
    all_passages: list[Passage]
    """With those that are not scored, each of which says why."""
    all_scores: Floats = field(default_factory=_no_scores)
    """[passages, 1 or 3, values]: the appeals, and then any directions."""
    all_means: Floats = field(default_factory=_no_scores)
    """[1 or 3, values]: how much of the text has each. Length alone does not raise them."""
    found: list[int] = field(default_factory=list)
    """The values that it draws on as a whole or clearly states somewhere, strongest first."""
    opposed: list[int] = field(default_factory=list)
    """Likewise, those that it opposes."""
    evidence: dict[str, list[Span]] = field(default_factory=dict)
    passages: list[Passage] = field(init=False)
    """Those that are scored."""

    def __post_init__(self) -> None:
        self.passages = [passage for passage in self.all_passages if passage.status == Status.OK]

    @property
    def status(self) -> Status:
        return self.outcome.status

    @property
    def scores(self) -> Floats:
        """[passages, values]: the appeals."""
        return self.all_scores[:, 0]

    @property
    def mean(self) -> Floats:
        """The text's scores."""
        appeals: Floats = self.all_means[0]
        return appeals

    @property
    def words(self) -> int:
        """How many words the scores rest on."""
        return sum(passage.words for passage in self.passages)

    @property
    def language(self) -> str | None:
        """That of most of those words, or the one that kept the text from being scored."""
        if self.status != Status.OK:
            return self.outcome.language
        return prevailing((passage.language, passage.words) for passage in self.passages)

    def parts(self) -> list[Argument]:
        """What the model is to read: each passage, and then perhaps all of them together."""
        parts = [passage.argument for passage in self.passages]
        if self._weight_of_whole():
            parts.append(self.whole())
        return parts

    def whole(self) -> Argument:
        first, *others = (passage.argument for passage in self.passages)
        if not others:
            return first
        return replace(first, premise=" ".join(part.premise for part in (first, *others)))

    def weights(self) -> Floats:
        """Each part's share of the text's scores. Passages count by their words."""
        whole = self._weight_of_whole()
        words = np.array([max(passage.words, 1) for passage in self.passages])
        shares: Floats = (1 - whole) * words / words.sum()
        return np.append(shares, whole) if whole else shares

    def _weight_of_whole(self) -> float:
        """A mean of passages is lower than one reading of them all, so one fades into the other.

        Otherwise scores would jump at the length from which a text has two passages.
        """
        if len(self.passages) < 2 or self.passages[-1].speaker:
            return 0.0
        return min(1.0, max(0.0, (_FADED - self.words) / (_FADED - LONGEST_PASSAGE)))
