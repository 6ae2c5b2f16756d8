"""The commands that repeat a study, in the folder of its export."""

import re
import shlex
from typing import Any

from axiolens.app.record import Asked, Setup
from axiolens.app.store import FILES, SCORED, Study
from axiolens.errors import Setting, as_flag

FINAL_CODES = "codes.csv"
_PLAIN = re.compile(r"[\w./=+-]+", re.ASCII)
_SAFE_IN_QUOTES = re.compile(r'[^"$`\\!%\n]*')


def commands(study: Study, asked: Asked) -> list[str]:
    setup, files = study.read().setup, list(study.files())
    source = f"{FILES}/{files[0]}" if len(files) == 1 else FILES
    scoring = _chosen(setup) | {"evidence": "passages" if setup.per == "text" else None}
    scoring["metadata"] = setup.metadata and f"{FILES}/{setup.metadata}"
    question = _chosen(asked) | {"coded": FINAL_CODES if asked.coded else None}
    return [
        _line("detect", source, scoring, SCORED),
        _line("profile", SCORED, question, "report.html"),
    ]


def _chosen(options: Setup | Asked) -> dict[str, Any]:
    return options.model_dump(exclude_defaults=True)


def _line(command: str, source: str, options: dict[str, Any], output: str) -> str:
    words = ["axiolens", command, source]
    for name, given in options.items():
        flag = as_flag(Setting(name))
        for value in given if isinstance(given, list) else [given]:
            if value is not None:
                words += [flag] if value is True else [flag, str(value)]
    return " ".join(map(_quoted, [*words, "-o", output]))


def _quoted(word: str) -> str:
    """Double quotes serve in Windows' shells too, but leave some signs their meaning."""
    if _PLAIN.fullmatch(word):
        return word
    return f'"{word}"' if _SAFE_IN_QUOTES.fullmatch(word) else shlex.quote(word)
