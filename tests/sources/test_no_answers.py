import json

import pytest
from support import FAITH, NATURE, SAFETY

from axiolens.errors import InputError
from axiolens.scored.inputs import InputScan, entries
from axiolens.sources.columns import ColumnNames, TextColumns
from axiolens.sources.table import Table

ANSWERS = [["1", NATURE, "1.5"], ["2", SAFETY, "0.5"]]


def statuses(names, rows):
    columns = TextColumns.find(Table.from_rows("t", names, rows), ColumnNames(text="said"))
    return [entry.unread for _, entry in entries(columns, InputScan.of(columns))]


@pytest.mark.parametrize(
    ("row", "status"),
    [
        (["Total", "", "2"], "total"),
        (["Grand Total:", "2", "2"], "total"),
        (["North Total", "", "2"], "total"),
        (["Gesamt", "", "2"], "total"),
        (["Összesen", "", "2"], "total"),
        (["Общий итог", "", "2"], "total"),
        (["Mittelwert", "", "1"], "total"),
        (["Total (n=2)", "", ""], "total"),
        (["", "Total", "2"], "total"),
        (["Source: the harbour office", "", ""], "total (footnote)"),
        (["Total", FAITH, "2"], None),
        (["3", "Total", "2"], None),
        (["3", "Note: I like it here", "2"], None),
        (["3", "", "2"], None),
    ],
)
def test_a_total_is_told_from_an_answer(row, status):
    assert statuses(["id", "said", "weight"], [*ANSWERS, row]) == [None, None, status]


@pytest.mark.parametrize(("weight", "status"), [("4", "total"), ("4,00", "total"), ("2", None)])
def test_a_last_row_of_sums_is_a_total_in_any_language(weight, status):
    rows = [*ANSWERS * 2, ["Cyfanswm", "", weight]]
    assert statuses(["id", "said", "weight"], rows) == [None] * 4 + [status]


def test_the_testers_of_unipark():
    rows = [["1", "1", "31", NATURE], ["2", "0", "31", SAFETY]]
    assert statuses(["lfdn", "tester", "dispcode", "said"], rows) == ["preview", None]


def test_a_subtotal_may_stand_anywhere_and_one_column_has_no_totals():
    rows = [["Subtotal", "", "2"], *ANSWERS * 600]
    assert statuses(["id", "said", "weight"], rows) == ["total"] + [None] * 1200
    assert statuses(["said"], [[NATURE], ["Total"], ["Note: more parks"]]) == [None] * 3


@pytest.mark.parametrize("choice", ["Average", "Total agreement"])
def test_the_choice_of_a_closed_question_is_no_total(choice):
    rows = [[choice, NATURE, "30"], ["Good", SAFETY, "41"], [choice, "", "52"]]
    assert statuses(["rating", "said", "age"], rows) == [None] * 3


@pytest.mark.parametrize(
    "marks",
    [
        [["Survey Preview", "anonymous"], ["IP Address", "anonymous"]],
        [["2", "anonymous"], ["0", "email"]],
        [["Umfragevorschau", "preview"], ["IP-Adresse", "anonymous"]],
    ],
)
def test_qualtrics_previews(marks):
    rows = [["R_1", *mark, NATURE] for mark in marks]
    assert statuses(["ResponseId", "Status", "DistributionChannel", "said"], rows) == [
        "preview",
        None,
    ]
    named = "preview" if marks[0][0] == "Survey Preview" else None
    assert statuses(["id", "Status", "channel", "said"], rows) == [named, None]


def test_codes_that_are_not_those_of_qualtrics_mark_no_preview():
    rows = [["2024-01-02", "R_1", code, NATURE] for code in "12"]
    assert statuses(["StartDate", "ResponseId", "Status", "said"], rows) == [None, None]


def test_withdrawn_consent():
    rows = [
        ["CONSENT_REVOKED", "", NATURE],
        ["30", "Withdrawn", SAFETY],
        ["Withdrawn", "No", FAITH],
    ]
    assert statuses(["age", "consent", "said"], rows) == [*["consent withdrawn"] * 2, None]


def test_raw_json_is_never_a_text():
    raw = json.dumps({"body": NATURE})
    rows = [[raw], [json.dumps([SAFETY])], ["[laughs] Yes"], ['["Eye for an eye"] is wrong']]
    assert statuses(["said"], rows) == [*["unreadable (JSON)"] * 2, None, None]
    with pytest.raises(InputError, match=r"text_column=: 'said\.body'"):
        statuses(["said"], [[raw], [""]])
