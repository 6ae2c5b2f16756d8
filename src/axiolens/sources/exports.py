"""Programs whose exports have an unmistakable signature, and what is known of each."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from axiolens.taxonomy import name_key


@dataclass(frozen=True)
class Export:
    """One program's tables.

    Args:
        signatures: Sets of column names, of which any one tells that a table is this program's.
        dated: Columns with a digit in each respondent's row, and none in a row of the header.
        own: Its other columns of text that hold no answers.
        previews: For a column, the cells that mark a row as a trial of the survey.
    """

    signatures: tuple[tuple[str, ...], ...]
    dated: tuple[str, ...] = ()
    own: tuple[str, ...] = ()
    previews: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def adds(self, name: str) -> bool:
        """Whether a column is the program's own, and not a question."""
        return name_key(name) in map(name_key, chain(*self.signatures, self.own))

    def wrote(self, names: Sequence[str]) -> bool:
        keys = set(map(name_key, names))
        return any(keys >= set(map(name_key, signature)) for signature in self.signatures)


_QUALTRICS_TRIALS = (
    *("survey preview", "survey test", "offline survey preview", "preview spam"),
    *("1", "2", "9", "17"),
)
QUALTRICS_IDS = re.compile(r"""\{\s*["']ImportId""")
SURVEYMONKEY_LABELS = ("Open-Ended Response", "Response")

EXPORTS = (
    Export(  # Qualtrics
        signatures=(
            ("StartDate", "ResponseId"),
            ("StartDate", "EndDate", "Duration (in seconds)"),
            ("StartDate", "EndDate", "Status", "Progress", "Finished"),
            ("RecordedDate", "ResponseId"),
            ("DistributionChannel", "UserLanguage"),
            ("DistributionChannel", "ResponseId"),
        ),
        dated=("StartDate", "RecordedDate"),
        own=(
            "IPAddress",
            "RecipientLastName",
            "RecipientFirstName",
            "RecipientEmail",
            "ExternalReference",
        ),
        previews={
            "Status": _QUALTRICS_TRIALS,
            "Response Type": _QUALTRICS_TRIALS,
            "DistributionChannel": ("preview", "test"),
        },
    ),
    Export(  # SurveyMonkey
        signatures=(("Respondent ID", "Collector ID"), ("Respondent ID", "Custom Data 1")),
        dated=("Respondent ID",),
        own=("Start Date", "End Date", "IP Address", "Email Address", "First Name", "Last Name"),
    ),
    Export(  # SoSci Survey
        signatures=(("CASE", "QUESTNNR", "MODE"),),
        dated=("CASE",),
        previews={"MODE": ("pretest", "admin", "debug")},
    ),
    Export(  # Unipark
        signatures=(("lfdn", "dispcode", "tester"),),
        previews={"tester": ("1",)},
    ),
)


def export_of(names: Sequence[str]) -> Export | None:
    return next((export for export in EXPORTS if export.wrote(names)), None)
