"""Which texts an English model should not score."""

from axiolens.texts.language import ENGLISH, identify
from axiolens.texts.status import Status, other_language
from axiolens.texts.words import LETTER


def status_of(text: str, *, any_language: bool) -> str:
    if not LETTER.search(text):
        return (Status.NO_WORDS if text.strip() else Status.EMPTY).value
    if any_language or (code := identify(text)) == ENGLISH:
        return Status.OK.value
    return other_language(code)
