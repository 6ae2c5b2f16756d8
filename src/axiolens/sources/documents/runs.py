"""From runs of formatted text to lines."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Run(NamedTuple):
    text: str
    bold: bool = False
    italic: bool = False


BREAK, TAB = Run("\n"), Run("\t")
_LONGEST_LABEL = 60


def text_of(runs: Iterable[Run]) -> str:
    """A line for each paragraph, with a tab between a table's cells.

    Where questions stand in bold or italic type, such lines are marked as in Markdown, since
    that may be all that tells an interviewer's words from the answers.
    """
    lines: list[list[Run]] = [[]]
    for run in runs:
        first, *others = run.text.split("\n")
        lines[-1].append(run._replace(text=first) if others else run)
        for part in others:
            if not any(run.text for run in lines[-1]):
                lines.pop()
            lines.append([run._replace(text=part)] if part else [])
    whole = [line for line in map(_joined, lines) if line.text]
    return "\n".join(marked(whole))


def marked(lines: list[Run]) -> list[str]:
    marks = ["**" if line.bold else "*" * line.italic for line in lines]
    questions = [mark for mark, line in zip(marks, lines, strict=True) if "?" in line.text]
    shown = [mark if questions.count(mark) > 1 else "" for mark in ("", "*", "**")]
    return [f"{(m := shown[len(mark)])}{x.text}{m}" for mark, x in zip(marks, lines, strict=True)]


def list_label(numbering: str) -> str:
    """What automatic numbering puts before a paragraph, if that is a word such as "Q3:"."""
    if len(numbering) > _LONGEST_LABEL or not re.search(r"[A-Z]|[^\W\d]{2}", numbering):
        return ""
    return numbering.strip() + (" " if numbering.strip()[-1] in ":.)" else "\t")


def row_of(cells: Iterable[Iterable[Run]]) -> list[Run]:
    """A table's row on one line, but for the breaks within a cell."""
    row: list[Run] = []
    for cell in map(list, cells):
        if filled := [at for at, run in enumerate(cell) if run.text.strip()]:
            row += [*cell[filled[0] : filled[-1] + 1], TAB]
    return [*row, BREAK]


def _joined(runs: list[Run]) -> Run:
    worded = [run for run in runs if any(map(str.isalpha, run.text))]
    bold = bool(worded) and all(run.bold for run in worded)
    italic = bool(worded) and all(run.italic for run in worded)
    return Run("".join(run.text for run in runs).strip(), bold, italic)
