"""axiolens as a classifier in pyvalues, the library of the shared task's organisers."""

import os
from collections.abc import Generator, Iterable, Iterator

import numpy as np

from axiolens.detection.detector import Detector
from axiolens.errors import needs_extra
from axiolens.jobs.runs import names_of_2024, scores_of_2024
from axiolens.models.folder import DEFAULT, ModelFolder
from axiolens.taxonomy.directions import DIRECTIONS

with needs_extra("pyvalues", "This adapter"):
    from pyvalues.classifier import RefinedValuesClassifier, RefinedValuesWithAttainmentClassifier
    from pyvalues.values import DEFAULT_LANGUAGE, RefinedValues, RefinedValuesWithAttainment


class AxiolensClassifier(RefinedValuesClassifier):  # type: ignore[misc]
    """Scores the 19 refined values, rescaled so that each one's threshold is pyvalues' 0.5.

    For a model with directions, it is also a `RefinedValuesWithAttainmentClassifier`. Attained is
    upheld, constrained is threatened or opposed, and a value's score is their sum, as in
    ValueEval'24. A segment that cannot be scored, such as an empty one, gets 0 for every value.

    Args:
        model: A shipped model's name, or the path of a model folder for Schwartz's 20 categories.
    """

    def __new__(cls, model: str | os.PathLike[str] = DEFAULT) -> "AxiolensClassifier":
        directed = cls is AxiolensClassifier and ModelFolder.open(model).manifest.directions
        made: AxiolensClassifier = super().__new__(_WithAttainment if directed else cls)
        return made

    def __getnewargs__(self) -> tuple[str | os.PathLike[str]]:
        return (self._model,)

    def __init__(self, model: str | os.PathLike[str] = DEFAULT) -> None:
        # The caller names the language, and has no way to hear of a non-answer.
        self._detector = Detector(model, any_language=True, score_non_answers=True)
        self._model, self._manifest = model, ModelFolder.open(model).manifest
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
        for scores in self._scores(segments, language):
            yield RefinedValues.model_validate({name: min(sum(s), 1) for name, s in scores.items()})

    def _scores(self, segments: Iterable[str], language: str) -> Iterator[dict[str, list[float]]]:
        if language.lower() not in self._manifest.languages:
            self._raise_unsupported_language(language)
        directions = DIRECTIONS if self._manifest.directions else ()
        for found in self._detector.detect_many(segments):
            kinds = [found.scores, *(found.directions.get(d, {}) for d in directions)]
            scores = np.array([[kind.get(name, 0.0) for name in self._names] for kind in kinds])
            parts = scores_of_2024(scores, self._thresholds).tolist()
            yield dict(zip(self._names, parts, strict=True))


class _WithAttainment(AxiolensClassifier, RefinedValuesWithAttainmentClassifier):  # type: ignore[misc]
    def classify_segments_for_refined_values_with_attainment(
        self, segments: Iterable[str], language: str = DEFAULT_LANGUAGE
    ) -> Generator[RefinedValuesWithAttainment, None, None]:
        """Yield how far each segment attains and constrains each value, in order.

        Args:
            segments: The texts, each of which is scored by itself.
            language: Their language's code. One that the model does not read is refused.
        """
        for scores in self._scores(segments, language):
            yield RefinedValuesWithAttainment.model_validate(
                {
                    name: {"attained": attained, "constrained": min(constrained, 1 - attained)}
                    for name, (attained, constrained) in scores.items()
                }
            )
