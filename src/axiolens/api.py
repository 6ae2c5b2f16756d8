"""`profile`, `sample` and `aggregate`: studies of data frames and files, from Python."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

from axiolens.errors import InputError, Setting, as_keyword

if TYPE_CHECKING:
    from axiolens.scored.table import ScoredTable
    from axiolens.sources.table import Table
    from axiolens.study.findings import Profile
    from axiolens.study.options import DateOrder, Direction, Step

Names = str | Sequence[str] | None
FrameOrPath = Any


@dataclass(frozen=True, repr=False)
class Findings:
    """What `profile` found: its `figures`, `notes` and report. A notebook shows a summary."""

    _profile: "Profile"
    _like: FrameOrPath

    @property
    def figures(self) -> Any:
        """A row for each figure, in the kind of frame that was profiled, or Arrow for a file."""
        from axiolens.study.figures import figures

        return _frame(figures(self._profile), self._like)

    @property
    def notes(self) -> list[str]:
        """How the table was read, and what a reader of the figures must know."""
        return [str(note) for note in [*self._profile.notes, *self._profile.warnings]]

    def to_html(self) -> str:
        """The report, as one page that needs nothing else."""
        from axiolens.reports.report import render_report

        return render_report(self._profile, as_keyword)

    def _repr_html_(self) -> str:
        from axiolens.reports.report import render_summary

        return render_summary(self._profile)

    def __repr__(self) -> str:
        from axiolens.reports.reliability import about_findings
        from axiolens.study.summary import significant_findings

        rows = self._profile.overall.prevalence.basis.rows
        clear = [
            f"  {c.value}, {c.comparison}: {c.estimate:+.3g}"
            for c in significant_findings(self._profile)
        ]
        return "\n".join(
            [
                f"A profile of {rows:,} scored rows. Clear findings: {len(clear)}",
                *clear,
                *filter(None, [about_findings(self._profile)]),
                *self.notes,
            ]
        )


def profile(
    scored: FrameOrPath,
    *,
    where: Names = None,
    by: Names = None,
    adjust: Names = None,
    trend: str | None = None,
    over: str | None = None,
    period: "Step | None" = None,
    date_order: "DateOrder | None" = None,
    cluster: str | None = None,
    weights: str | None = None,
    centre: bool = False,
    level: str | int | None = None,
    direction: "Direction | None" = None,
    missing: str | float | Sequence[str | float] | None = None,
    recode: Names = None,
    coded: FrameOrPath | Sequence[FrameOrPath] = None,
    disagreements: str | os.PathLike[str] | None = None,
    precision: float | None = None,
    text_column: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    coded_encoding: str | None = None,
    coded_sheet: str | None = None,
) -> Findings:
    """Find which values appear, how groups differ, and how sure that is.

    Args:
        scored: A pandas or polars frame from `Detector.detect_frame`, or a scored file's path.
        where: Conditions that a row must meet, such as "party=Green" or "age>=30".
        by: Columns of groups to compare. Several are crossed.
        adjust: Columns to hold equal in differences and slopes.
        trend: A column of numbers, such as age, on which to regress each value.
        over: A column of dates or years to follow change over.
        period: The steps of `over`: "year", "quarter", "month" or "day".
        date_order: "dmy" or "mdy", for dates such as 03/04/2020.
        cluster: A column, such as the speaker, within whose entries rows are not independent.
            By default, documents, repeating ids and copied texts are clusters. With "none", only
            each respondent or document is.
        weights: A column of survey weights.
        centre: Subtract each text's mean over all values from its scores.
        level: A coarser level than the table's, such as "basic".
        direction: "upheld", "threatened" or "opposed", to count only that and not every appeal.
            The texts must have been scored with `directions=True`.
        missing: Entries that stand for no answer in any column, such as 999.
        recode: Rules that merge, band and name a column's groups: "pid: Left=1..3; Right=5..7".
        coded: Sheets from `sample`, coded, as frames or paths: one for each coder, and any sheet
            of disagreements that they have settled.
        disagreements: A new file for the texts on which the coders differ.
        precision: Work out how many more texts to code for intervals of this many points each way.
        text_column: The column of texts, if axiolens cannot tell which it is.
        encoding: The encoding of a scored file that is not UTF-8.
        sheet: The sheet to read of a scored workbook.
        coded_encoding: The encoding of coded files that are not UTF-8.
        coded_sheet: The sheet to read of each coded workbook.

    Returns:
        The findings, with the table `figures`, the list `notes` and the report `to_html()`.
    """
    from axiolens import study
    from axiolens.study.coding.workbook import save_disagreements

    options = study.ProfileOptions(
        where=_names("where", where),
        by=_names("by", by),
        adjust=_names("adjust", adjust),
        trend=_name("trend", trend),
        over=_name("over", over),
        period=period,
        date_order=date_order,
        cluster=_name("cluster", cluster),
        weights=_name("weights", weights),
        centre=centre,
        level=None if level is None else str(level),
        direction=direction,
        missing=_markers(missing),
        recode=_names("recode", recode),
        precision=precision,
    )
    to_settle = _new_file("disagreements", disagreements)
    given = [] if coded is None else coded if isinstance(coded, list | tuple) else [coded]
    sheets = [_sheet(one, i, coded_encoding, coded_sheet) for i, one in enumerate(given, 1)]
    found = study.profile(_source(scored, text_column, encoding, sheet), options, sheets)
    if to_settle:
        save_disagreements(found, to_settle)
    return Findings(found, scored)


def sample(
    scored: FrameOrPath,
    size: int,
    *,
    codebook: FrameOrPath = None,
    by: Names = None,
    seed: int = 1,
    level: str | int | None = None,
    output: str | os.PathLike[str] | None = None,
    text_column: Names = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Any:
    """Draw a random sample for people to code, without the model's scores.

    Args:
        scored: A pandas or polars frame, or a file's path. It need not have been scored.
        size: How many rows to draw.
        codebook: Your own categories to code: a frame or file, as `learn` takes it.
        by: Columns of groups. Each group gives the same number of rows, or all that it has.
        seed: The same seed draws the same rows.
        level: A coarser level than the table's to code at, such as "basic".
        output: A new file to write the sheet to. An xlsx file also gets the codebook.
        text_column: The column of texts, if axiolens cannot tell which it is. An input that
            has not been scored may have several.
        encoding: The encoding of a file that is not UTF-8.
        sheet: The sheet to read of a workbook.

    Returns:
        The sheet, as the kind of frame that `scored` is, or as an Arrow table for a file.
    """
    from axiolens.datasets.codebook import as_codebook
    from axiolens.sources.frames import from_frame
    from axiolens.sources.options import ReadOptions
    from axiolens.sources.table import Table
    from axiolens.study.coding.sampling import Sheet
    from axiolens.study.coding.unscored import open_any
    from axiolens.study.coding.workbook import save_sheet

    for setting, given in (("size", size), ("seed", seed)):
        if not isinstance(given, Integral):
            raise InputError(Setting(setting), f" takes a whole number, not {given!r}.")
    path = _new_file("output", output)
    source = open_any(
        Path(scored) if _is_path(scored) else Table.of(from_frame(scored), "The frame"),
        ReadOptions(encoding=encoding, sheet=sheet),
        _names("text_column", text_column),
    )
    drawn = Sheet.draw(
        source,
        size,
        by=_names("by", by),
        seed=int(seed),
        level=None if level is None else str(level),
        codebook=None if codebook is None else as_codebook(codebook, encoding),
    )
    if path:
        save_sheet(drawn.table, drawn.taxonomy, drawn.level, path)
    return _frame(drawn.table, scored)


def aggregate(
    scored: FrameOrPath,
    *,
    by: Names = None,
    text_column: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Any:
    """Give each respondent or document one row of mean scores, to merge back into your data.

    Args:
        scored: A pandas or polars frame from `Detector.detect_frame`, or a scored file's path.
        by: Columns, such as an author's id, whose entries get a row each in their place.
        text_column: The column of texts, if axiolens cannot tell which it is.
        encoding: The encoding of a scored file that is not UTF-8.
        sheet: The sheet to read of a scored workbook.

    Returns:
        The columns that are constant within every such row, its scored `texts` and their `words`,
        and the mean scores. It is the kind of frame that `scored` is, or Arrow for a file.
    """
    from axiolens import study

    source = _source(scored, text_column, encoding, sheet)
    return _frame(study.aggregate(source, _names("by", by), []), scored)


def _is_path(given: object) -> bool:
    return isinstance(given, str | os.PathLike)


def _source(
    scored: FrameOrPath, text_column: str | None, encoding: str | None, sheet: str | None
) -> "ScoredTable":
    from axiolens.scored.table import ScoredTable, open_scored
    from axiolens.sources.dispatch import ReadOptions
    from axiolens.sources.frames import from_frame
    from axiolens.sources.table import Table

    if _is_path(scored):
        return open_scored(Path(scored), ReadOptions(encoding=encoding, sheet=sheet), text_column)
    return ScoredTable.of(Table.of(from_frame(scored), "The frame"), text_column=text_column)


def _sheet(coded: FrameOrPath, number: int, encoding: str | None, sheet: str | None) -> "Table":
    from axiolens.sources.frames import from_frame
    from axiolens.sources.table import Table
    from axiolens.study.coding.sheets import open_sheet

    if _is_path(coded):
        return open_sheet(Path(coded), encoding, sheet)
    return Table.of(from_frame(coded), f"Sheet {number}")


def _frame(table: Any, like: FrameOrPath) -> Any:
    from axiolens.sources.frames import to_frame

    return table if _is_path(like) else to_frame(table, like=like)


def _names(setting: str, given: object) -> tuple[str, ...]:
    names = [] if given is None else given if isinstance(given, list | tuple) else [given]
    return tuple(_name(setting, name) or "" for name in names)


def _markers(given: object) -> tuple[str, ...]:
    markers = [] if given is None else given if isinstance(given, list | tuple) else [given]
    return tuple(map(str, markers))


def _name(setting: str, given: object) -> str | None:
    if given is not None and not isinstance(given, str):
        raise InputError(Setting(setting), f" takes text, not {type(given).__name__}.")
    return given


def _new_file(setting: str, given: str | os.PathLike[str] | None) -> Path | None:
    if given is not None and Path(given).exists():
        raise InputError(
            f"{given} exists, and may hold someone's coding. Give ",
            Setting(setting),
            " another name.",
        )
    return None if given is None else Path(given)
