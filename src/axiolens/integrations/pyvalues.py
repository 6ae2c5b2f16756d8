"""axiolens as a classifier in pyvalues, the library of the shared task's organisers."""

import os
from collections.abc import Generator, Iterable

import numpy as np

from axiolens.detection.detector import Detector
from axiolens.errors import needs_extra
from axiolens.jobs.runs import centred_on_half, names_of_2024
from axiolens.models.folder import DEFAULT, ModelFolder

with needs_extra("pyvalues", "This adapter"):
    from pyvalues.classifier import RefinedValuesClassifier
    from pyvalues.values import DEFAULT_LANGUAGE, RefinedValues


class AxiolensClassifier(RefinedValuesClassifier):  # type: ignore[misc]
    """Scores the 19 refined values, rescaled so that each one's threshold is pyvalues' 0.5.

    It does not tell attained from constrained. A segment that cannot be scored, such as an empty
    one, gets 0 for every value.

    Args:
        model: A shipped model's name, or the path of a model folder for Schwartz's 20 categories.
    """

    def __init__(self, model: str | os.PathLike[str] = DEFAULT) -> None:
        # The caller names the language, and has no way to hear of a non-answer.
        self._detector = Detector(model, any_language=True, score_non_answers=True)
        self._languages = ModelFolder.open(model).manifest.languages
        thresholds = self._detector.thresholds
        self._names = names_of_2024(list(thresholds))
        self._thresholds = np.array([thresholds[name] for name in self._names])

    def classify_segments_for_refined_values(
        self, segments: Iterable[str], language: str = DEFAULT_LANGUAGE
    ) -> Generator[RefinedValues, None, None]:
        """Yield the scores of each segment, in order.

        Args:
            segments: The texts, each of which is scored by itself.
            language: Their language's code. One that the model does not read is refused.
        """
        if language.lower() not in self._languages:
            self._raise_unsupported_language(language)
        for found in self._detector.detect_many(segments):
            scores = np.array([found.scores.get(name, 0.0) for name in self._names])
            centred = centred_on_half(scores, self._thresholds).tolist()
            yield RefinedValues.model_validate(dict(zip(self._names, centred, strict=True)))
