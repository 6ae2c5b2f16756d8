"""What detection finds in one text."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Span:
    """A passage or word that is evidence for a value.

    Attributes:
        start: Where it starts in the original text, in characters from 0.
        end: Where it ends, so that `text` is `original[start:end]`.
        text: The passage or word.
        weight: A passage's score, or how far its passage's score falls without this word.
    """

    start: int
    end: int
    text: str
    weight: float


@dataclass(frozen=True, slots=True)
class Detection:
    """What a `Detector` finds in one text.

    Attributes:
        status: "ok", or why there are no scores: "empty", "no words", "missing", "non-answer", or
            the language, as in "not English (fr)". Unless it is "ok", the other fields are empty.
        values: The values that reach their threshold or that one passage clearly states,
            strongest first.
        scores: Every value's score, in the taxonomy's order.
        evidence: For each of `values`, the spans that carry it, strongest first. It is empty
            unless you asked for evidence.
    """

    status: str
    values: list[str] = field(default_factory=list)
    scores: dict[str, float] = field(default_factory=dict)
    evidence: dict[str, list[Span]] = field(default_factory=dict)
