"""The unit of text that a model reads."""

from dataclasses import dataclass

from axiolens.errors import InputError

IN_FAVOR = "in favor of"
AGAINST = "against"
_STANCES = {
    **dict.fromkeys([IN_FAVOR, "in favour of", "in favor", "in favour", "for", "pro"], IN_FAVOR),
    **dict.fromkeys([AGAINST, "con", "contra"], AGAINST),
}


@dataclass(frozen=True, slots=True)
class Argument:
    """A text, and optionally the conclusion that it argues for or against.

    Args:
        premise: The text to score.
        conclusion: The claim that the text argues about.
        stance: "in favor of" or "against". With a conclusion, the default is "in favor of".

    Raises:
        AxiolensError: If the stance is not understood, or is given without a conclusion.
    """

    premise: str
    conclusion: str | None = None
    stance: str | None = None

    def __post_init__(self) -> None:
        for part in (self.premise, self.conclusion or "", self.stance or ""):
            if not isinstance(part, str):
                raise InputError(f"An argument is made of strings, not {type(part).__name__}.")
        conclusion = (self.conclusion or "").strip() or None
        typed = " ".join((self.stance or "").lower().split())
        if typed and typed not in _STANCES:
            raise InputError(f"The stance {self.stance!r} is not {IN_FAVOR!r} or {AGAINST!r}.")
        if typed and not conclusion:
            raise InputError(f"The stance {self.stance!r} needs a conclusion to refer to.")
        object.__setattr__(self, "conclusion", conclusion)
        object.__setattr__(self, "stance", _STANCES[typed or IN_FAVOR] if conclusion else None)
