"""Messages in the words of the screens."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

from axiolens.errors import Note, Setting, worded
from axiolens.study.options import NO_CLUSTER
from axiolens.texts.language import language_name
from axiolens.texts.status import Status, language_in

CONTROLS = {
    "model": "Model",
    "text_column": "Text columns",
    "conclusion_column": "Conclusion column",
    "stance_column": "Stance column",
    "input_format": "Format",
    "encoding": "Encoding",
    "sheet": "Sheet",
    "skip_rows": "Rows above the header",
    "interviewer": "Who interviews",
    "header_rows": "Header rows",
    "metadata": "Table about the documents",
    "per": "One row for each",
    "level": "Level of detail",
    "any_language": "Score other languages too",
    "score_non_answers": "Score non-answers too",
    "no_totals": "No row is a total",
    "missing": "More markers of a missing answer",
    "where": "Only rows where",
    "by": "Groups",
    "adjust": "Hold equal",
    "trend": "Trend along",
    "over": "Change over time",
    "period": "Steps",
    "date_order": "Order of dates",
    "cluster": "Texts that belong together",
    "weights": "Survey weights",
    "centre": "Relative to each text's mean",
    "direction": "Direction",
    "recode": "Merge or name groups",
    "coded": "Correct by the coded sample",
    "precision": "Precision to plan for",
    "size": "Sample size",
    "seed": "Seed",
    "disagreements": "Sheet of disagreements",
    "coded_encoding": "Encoding",
    "coded_sheet": "Sheet",
}
"""The label of each setting's control. The screens take them from here."""

ENCODINGS = {
    "utf-8": "Unicode, UTF-8",
    "cp1252": "Western, Windows",
    "mac-roman": "Western, Mac",
    "cp1250": "Central European, Windows",
    "cp1251": "Cyrillic, Windows",
    "cp1253": "Greek, Windows",
    "cp1254": "Turkish, Windows",
    "cp1255": "Hebrew, Windows",
    "cp1256": "Arabic, Windows",
    "cp1257": "Baltic, Windows",
    "cp932": "Japanese, Shift JIS",
    "gb18030": "Chinese, GB 18030",
    "big5": "Chinese, Big5",
    "cp949": "Korean",
    "utf-16-le": "UTF-16, little-endian",
    "utf-16-be": "UTF-16, big-endian",
}
CHOICES = {
    "encoding": ENCODINGS,
    "coded_encoding": ENCODINGS,
    "date_order": {"dmy": "Day first", "mdy": "Month first"},
    "conclusion_column": {"": "None"},
    "cluster": {NO_CLUSTER: "Only each respondent's or document's"},
}
_MOST_SPANS = 12
_UNSCORED: dict[str, str] = {
    Status.EMPTY: "This text is empty.",
    Status.NO_WORDS: "This text has no words to read.",
    Status.MISSING: "This text only marks that something is missing.",
    Status.NON_ANSWER: "This text only says that there is no answer.",
}


def as_control(setting: Setting) -> str:
    """A setting as the screens have it: “Encoding” or “Encoding: Western, Mac”."""
    label = CONTROLS.get(setting.name, setting.name.replace("_", " ").capitalize())
    if setting.value is None or setting.value is True:
        return f"“{label}”"
    value = str(setting.value)
    if setting.name == "encoding":  # each file has its own control, so none needs naming
        value = value.rpartition("=")[2]
    return f"“{label}: {CHOICES.get(setting.name, {}).get(value, value)}”"


def for_screen(notes: Iterable[Note]) -> list[str]:
    return list(dict.fromkeys(worded(note, as_control) for note in notes))


def about_files(notes: Iterable[Note], *folders: Path) -> list[str]:
    """The same without this computer's folders, which an export would pass on."""
    paths = "|".join(re.escape(str(own)) for f in folders for own in (f.resolve(), f))
    return [re.sub(rf"({paths})[/\\]?", "", note) for note in for_screen(notes)]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def spans(numbers: Sequence[int], noun: str) -> str:
    """Rising numbers in words, such as "texts 7, 19 and 30 to 45"."""
    parts = []
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [f"{number:,}" for _, number in pairs]
        parts += run if len(run) < 3 else [f"{run[0]} to {run[-1]}"]
    *first, last = parts if len(parts) <= _MOST_SPANS else [*parts[:_MOST_SPANS], "more"]
    return f"{noun}{'s' * (len(numbers) > 1)} {', '.join(first)}{' and ' * bool(first)}{last}"


def excerpt(text: str, length: int = 160) -> str:
    return text if len(text) <= length else text[:length].rstrip() + "…"


def why_unscored(status: str) -> str:
    if code := language_in(status):
        return f"This text seems to be in {language_name(code)}, which the model does not read."
    return _UNSCORED.get(status, f"This text was not scored: {status}.")
