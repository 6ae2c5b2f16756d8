"""What people write when they give no answer."""

import tomllib
from functools import cache
from importlib.resources import files

import regex

_LONGEST = 80  # characters
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")


def is_non_answer(text: str) -> bool:
    """Whether a text only says that there is no answer, as "idk" and "Prefer not to say." do.

    Args:
        text: A tidied text.
    """
    if len(text) > _LONGEST:
        return False
    words = "".join(f"{word} " for word in _WORD.findall(text.lower().replace("'", "")))
    return any(pattern.fullmatch(words) for pattern in _patterns())


@cache
def _patterns() -> list[regex.Pattern[str]]:
    table = files("axiolens.texts") / "data" / "non-answers.toml"
    patterns = []
    for language in tomllib.loads(table.read_text(encoding="utf-8")).values():
        phrase, padding = (f"(?:{'|'.join(language[part])}) " for part in ("phrases", "padding"))
        patterns.append(
            regex.compile(f"(?:{padding}){{0,5}}(?:{phrase}(?:{padding}){{0,5}}){{1,4}}")
        )
    return patterns
