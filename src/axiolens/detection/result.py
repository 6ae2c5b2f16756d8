"""What detection finds in one text."""

from dataclasses import dataclass, field
from typing import Any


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
            the language, as in "not English (fr)" or, from a model for other languages,
            "other language (fi)". Unless it is "ok", there are no values, scores or evidence.
        values: The values that reach their threshold or that one passage clearly states,
            strongest first.
        scores: For every value, in the taxonomy's order, how likely the text appeals to it.
        evidence: For each of `values`, the spans that carry it, strongest first. It is empty
            unless you asked for evidence. A value in `opposed` has its spans under the key
            "opposed: VALUE".
        language: The ISO 639-1 code of the text's language, if the model reads several.
        opposed: The values that the text rejects, strongest first. None of them is in `values`.
        directions: Every value's score under "upheld", "threatened" and "opposed". The first two
            add up to its entry in `scores`. It is empty if the model has no directions.
    """

    status: str
    values: list[str] = field(default_factory=list)
    scores: dict[str, float] = field(default_factory=dict)
    evidence: dict[str, list[Span]] = field(default_factory=dict)
    language: str | None = None
    opposed: list[str] = field(default_factory=list)
    directions: dict[str, dict[str, float]] = field(default_factory=dict)


def json_fields(result: Detection | Span) -> dict[str, Any]:
    """For `json.dumps` as its `default`. A language that is not named is left out."""
    fields = ((name, getattr(result, name)) for name in result.__slots__)
    return {name: value for name, value in fields if value is not None}
