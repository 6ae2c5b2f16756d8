"""Which texts an English model should not score."""

import re

import pycld2

from axiolens.tables.scored import OK

_LETTER = re.compile(r"[^\W\d_]")
# CLD2 refuses control characters and non-characters, and they say nothing about a language.
_UNREADABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff\U0001fffe-\U0001ffff\U0002fffe-\U0010ffff]"
)
_SAMPLE_CHARACTERS = 20_000


def status_of(text: str, *, any_language: bool) -> str:
    if not _LETTER.search(text):
        return "no words" if text.strip() else "empty"
    if any_language:
        return OK
    sample = _UNREADABLE.sub(" ", text[:_SAMPLE_CHARACTERS])
    # Where CLD2 is unsure, as of most very short texts, the text counts as English.
    sure, _, languages = pycld2.detect(sample, isPlainText=True)
    code = languages[0][1]
    return f"not English ({code})" if sure and code not in ("en", "un") else OK
