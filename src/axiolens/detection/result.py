"""What detection finds in one text."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Span:
    """`text` is `original[start:end]`, counted in characters as Python does."""

    start: int
    end: int
    text: str
    weight: float
    """A passage's score, or how far its passage's score falls without this word."""


@dataclass(frozen=True, slots=True)
class Detection:
    status: str
    """"ok", or why there are no scores: "empty", "no words", "missing", "non-answer" or such as
    "not English (fr)"."""
    values: list[str] = field(default_factory=list)
    """The names that pass their threshold or that one passage clearly states, strongest first."""
    scores: dict[str, float] = field(default_factory=dict)
    """Every value's score, in the taxonomy's order."""
    evidence: dict[str, list[Span]] = field(default_factory=dict)
    """For each of `values`, the spans that carry it, strongest first. Only on request."""
