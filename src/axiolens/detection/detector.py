"""The way in for Python programs."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, TypeVar

from axiolens.argument import Argument
from axiolens.detection.analysis import Analysis, Evidence
from axiolens.detection.loading import Device, load_scorer
from axiolens.detection.result import Detection
from axiolens.detection.running import carry_out_each, in_chunks
from axiolens.errors import InputError
from axiolens.models.cache import RememberingScorer
from axiolens.models.folder import DEFAULT, ModelFolder
from axiolens.sources.cells import cell_text
from axiolens.sources.options import ColumnNames
from axiolens.texts.screening import Screen

Frame = TypeVar("Frame")


class Detector:
    """Finds values in texts. It may be shared between threads, and pickled.

    Args:
        model: "default", "accurate", "multilingual", or the path of a model folder.
        level: A level of the model's taxonomy, by its name or its number of values, such as
            "basic" or 10. The default is the main level, which for Schwartz has 20 categories.
        any_language: Also score texts in languages that the model does not read.
        missing: More texts that stand for a missing answer, such as "-99", in any letter case.
        score_non_answers: Score "don't know", "n/a" and their like, which otherwise get no scores.
        interviewer: The names of speakers who only ask, so that their turns in a transcript do
            not count. They add to those whose label says so, unless "" is among them.
        threads: How many cores an ONNX model may use. The default is all.
        device: "cpu", "cuda" or "mps". By itself, a model that can use a GPU takes one.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = DEFAULT,
        *,
        level: str | int | None = None,
        any_language: bool = False,
        missing: str | Iterable[str] = (),
        score_non_answers: bool = False,
        interviewer: str | Iterable[str] = (),
        threads: int | None = None,
        device: Device = "auto",
    ) -> None:
        missing, interviewer = _as_texts(missing), _as_texts(interviewer)
        self._settings: dict[str, Any] = {
            "model": model,
            "level": level,
            "any_language": any_language,
            "missing": missing,
            "score_non_answers": score_non_answers,
            "interviewer": interviewer,
            "threads": threads,
            "device": device,
        }
        self._folder = ModelFolder.open(model)
        self._analysis = Analysis(
            self._folder.manifest,
            None if level is None else str(level),
            Screen(
                any_language=any_language,
                missing=missing,
                score_non_answers=score_non_answers,
                interviewers=interviewer,
            ),
        )
        self._scorer = load_scorer(self._folder, threads, device)

    @property
    def calibrated(self) -> bool:
        """Whether scores are probabilities. If not, they only rank texts."""
        return self._folder.manifest.calibrated

    @property
    def thresholds(self) -> dict[str, float]:
        """Each value's name, in order, with the score from which it counts as found."""
        return dict(zip(self._analysis.names, self._analysis.thresholds.tolist(), strict=True))

    def detect(self, text: str | Argument, *, evidence: bool | Evidence = False) -> Detection:
        """Score one text of any length.

        Args:
            text: A string, or an `Argument` if you also know its conclusion and stance.
            evidence: "passages" (or True) or "words", to learn where in the text each value is.

        Returns:
            The text's status, scores and values.
        """
        return next(self.detect_many([text], evidence=evidence))

    def detect_many(
        self, texts: Iterable[str | Argument | None], *, evidence: bool | Evidence = False
    ) -> Iterator[Detection]:
        """Score many texts, which is faster than calling `detect` for each.

        Args:
            texts: Any iterable of strings or `Argument`s. None and NaN count as empty texts.
            evidence: "passages" (or True) or "words", to learn where in a text each value is.

        Returns:
            An iterator with a `Detection` for each text, in order. It reads and scores the texts
            in chunks, a few thousand texts ahead of you at most.
        """
        if isinstance(texts, str | Argument) or hasattr(texts, "columns"):
            raise InputError(
                "detect_many takes an iterable of texts. Use detect for one text, and "
                "detect_frame for a data frame."
            )
        kind = _evidence_kind(evidence)
        chunks = in_chunks((_as_argument(text), None) for text in texts)
        plans = (self._analysis.plan([argument for argument, _ in c], kind) for c in chunks)
        done = carry_out_each(plans, RememberingScorer(self._scorer))
        return (self._analysis.detection(reading) for readings in done for reading in readings)

    def detect_frame(
        self,
        frame: Frame,
        *,
        text_column: str | Sequence[str] | None = None,
        conclusion_column: str | None = None,
        stance_column: str | None = None,
        per: Literal["text", "passage"] = "text",
        evidence: bool | Evidence = False,
        directions: bool = False,
    ) -> Frame:
        """Score the texts in a data frame.

        Args:
            frame: A pandas or polars frame. Each of its rows and columns is kept.
            text_column: The column of texts. By default it is found by its name or content. With
                several, each row gets a row for each of them, and the columns `question` and
                `text` replace them.
            conclusion_column: The column of claims that the texts argue about, or "" to read the
                texts alone.
            stance_column: The column that says whether a text is for or against its conclusion.
            per: "text" gives each text a row, and "passage" each passage of a text.
            evidence: "passages" (or True) or "words", for a column that says where each value is.
            directions: Add the scores "threatened: VALUE" and "opposed: VALUE".

        Returns:
            A frame of the same kind, with its index, and with the scores as further columns.
        """
        from axiolens.detection.frames import score_frame
        from axiolens.detection.rows import ScoredRows
        from axiolens.models.known import remember
        from axiolens.models.note import model_stamp

        if per not in ("text", "passage"):
            raise InputError(f"per is 'text' or 'passage', not {per!r}.")
        names = ColumnNames(text=text_column, conclusion=conclusion_column, stance=stance_column)
        rows = ScoredRows(
            self._analysis, per == "passage", _evidence_kind(evidence), directions=directions
        )
        scored: Frame = score_frame(frame, names, rows, self._scorer, model_stamp(self._folder))
        remember(self._folder)
        return scored

    def __getstate__(self) -> dict[str, Any]:
        return self._settings

    def __setstate__(self, settings: dict[str, Any]) -> None:
        Detector.__init__(self, **settings)

    def __repr__(self) -> str:
        return f"Detector({str(self._settings['model'])!r}, level={self._analysis.level.name!r})"


def _evidence_kind(evidence: bool | Evidence) -> Evidence | None:
    if isinstance(evidence, bool):
        return "passages" if evidence else None
    if evidence not in ("passages", "words"):
        raise InputError(f"evidence is True, False, 'passages' or 'words', not {evidence!r}.")
    return evidence


def _is_several(thing: object) -> bool:
    return isinstance(thing, Iterable) and not isinstance(thing, str)


def _as_texts(given: Any) -> tuple[str, ...]:
    return tuple(map(cell_text, given if _is_several(given) else [given]))


def _as_argument(text: object) -> Argument:
    if isinstance(text, Argument):
        return text
    if text is None or text is getattr(sys.modules.get("pandas"), "NA", None):
        return Argument("")
    if _is_several(text):
        raise InputError(f"A text is a string or an Argument, not {type(text).__name__}.")
    return Argument(cell_text(text))
