"""Find the human values behind arguments and other text."""

from axiolens import privacy as _privacy  # noqa: F401 (before any library reads its settings)
from axiolens.api import aggregate, profile, sample
from axiolens.argument import Argument
from axiolens.detection.detector import Detector
from axiolens.detection.result import Detection, Span
from axiolens.errors import AxiolensError
from axiolens.learning.api import learn

__all__ = [
    "Argument",
    "AxiolensError",
    "Detection",
    "Detector",
    "Span",
    "aggregate",
    "learn",
    "profile",
    "sample",
]
