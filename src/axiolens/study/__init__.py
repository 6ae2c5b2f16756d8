"""Findings from a scored table in memory, and the sheets on which people code a sample of it."""

from axiolens.study.drawing import sample
from axiolens.study.findings import Profile
from axiolens.study.profiling import profile
from axiolens.study.question import Question

__all__ = ["Profile", "Question", "profile", "sample"]
