"""Value scores as features in scikit-learn."""

import os
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from axiolens.detection.detector import Detector
from axiolens.errors import InputError, needs_extra
from axiolens.models.folder import DEFAULT

with needs_extra("sklearn", "This transformer"):
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils.validation import check_is_fitted


class ValueTransformer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns texts, or one column of them, into a column of scores for each value.

    Args:
        model: "default", "accurate", "multilingual", or the path of a model folder.
        level: A level of the model's taxonomy, by its name or its number of values.
        any_language: Also score texts in languages that the model does not read.
        missing: More texts that stand for a missing answer, such as "-99", in any letter case.
        score_non_answers: Score "don't know", "n/a" and their like, which otherwise get no scores.
        fill_value: What every column holds for a text without scores, such as an empty one.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = DEFAULT,
        *,
        level: str | int | None = None,
        any_language: bool = False,
        missing: Sequence[str] = (),
        score_non_answers: bool = False,
        fill_value: float = np.nan,
    ) -> None:
        self.model, self.level = model, level
        self.any_language, self.fill_value = any_language, fill_value
        self.missing, self.score_non_answers = missing, score_non_answers

    def fit(self, X: Any, y: Any = None) -> Self:
        """Load the model, and return this transformer. Nothing is learnt from the data.

        Args:
            X: Ignored.
            y: Ignored.
        """
        self.detector_ = Detector(
            self.model,
            level=self.level,
            any_language=self.any_language,
            missing=self.missing,
            score_non_answers=self.score_non_answers,
        )
        return self

    def transform(self, X: Any) -> NDArray[np.float64]:
        """Score texts.

        Args:
            X: A sequence of texts, or an array or frame with one column of them.

        Returns:
            An array with a row for each text and a column for each value.
        """
        names = self.get_feature_names_out()
        if len(getattr(X, "shape", ())) == 2:
            if X.shape[1] != 1:
                raise InputError(f"Expected one column of texts, not {X.shape[1]}. Select one.")
            X = np.asarray(X, dtype=object)[:, 0]
        rows = [
            [found.scores.get(name, self.fill_value) for name in names]
            for found in self.detector_.detect_many(X)
        ]
        return np.array(rows, dtype=float).reshape(len(rows), len(names))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The values' names, in the order of the columns that `transform` gives.

        Args:
            input_features: Ignored.
        """
        check_is_fitted(self)
        return np.array(list(self.detector_.thresholds), dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.one_d_array = True, True
        return tags
