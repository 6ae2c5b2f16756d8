import csv
import io

import pytest
import xlsxwriter
from support import FAITH, NATURE, SAFETY, notes_of, read_file

from axiolens.errors import InputError
from axiolens.sources.columns import TextColumns

ANSWERS = [NATURE, SAFETY, FAITH, "Nobody else should tell me how to live."]
WHY = "Why did you move here?"
DATA = [[f"2024-03-0{i + 1} 10:00:00", f"R_{i}", text] for i, text in enumerate(ANSWERS)]
NAMES, LABELS = ["StartDate", "ResponseId", "Q1"], ["Start Date", "Response ID", WHY]
IDS = [f'{{"ImportId":"{name}"}}' for name in NAMES]


@pytest.fixture(params=["csv", "tsv", "xlsx"])
def saved(request, tmp_path):
    """Rows as CSV, as the UTF-16 TSV that Qualtrics writes, or as a workbook."""

    def save(rows, **options):
        if request.param == "xlsx":
            with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
                sheet = book.add_worksheet()
                for y, row in enumerate(rows):
                    sheet.write_row(y, 0, row)
            return read_file(tmp_path, buffer.getvalue(), "t.xlsx", **options)
        separator, encoding = (",", "utf-8") if request.param == "csv" else ("\t", "utf-16")
        csv.writer(lines := io.StringIO(), delimiter=separator).writerows(rows)
        content = lines.getvalue().encode(encoding)
        return read_file(tmp_path, content, f"t.{request.param}", **options)

    return save


@pytest.mark.parametrize(
    "top", [[NAMES, LABELS, IDS], [NAMES, LABELS], [["Wave 2"], NAMES, LABELS]]
)
def test_qualtrics_gives_names_and_labels(saved, top):
    table = saved([*top, *DATA])
    assert (table.columns, list(table.rows())) == (NAMES, DATA)
    assert table.labels["Q1"] == WHY
    assert table.index(WHY) == TextColumns.find(table).text == 2
    assert "header_rows=" in notes_of(table)


@pytest.mark.parametrize("kept", [[1, 2], [0, 2]])
def test_qualtrics_without_most_of_its_own_columns(saved, kept):
    rows = [[row[at] for at in kept] for row in [NAMES, LABELS, *DATA]]
    assert list(saved(rows).rows()) == rows[2:]


def test_qualtrics_without_its_row_of_labels(saved):
    assert list(saved([NAMES, IDS, *DATA]).rows()) == DATA


@pytest.mark.parametrize("choices", [2, 9])
def test_surveymonkey_joins_a_question_to_its_choices(saved, choices):
    options = [f"Line {letter}" for letter in "ABCDEFGHI"[:choices]]
    table = saved(
        [
            ["Respondent ID", WHY, "Which do you ride?", *[""] * (choices - 1)],
            ["", "Open-Ended Response", *options],
            *([f"r{i}", text, *options] for i, text in enumerate(ANSWERS)),
        ]
    )
    assert table.columns == ["Respondent ID", WHY, *(f"Which do you ride? - {o}" for o in options)]
    assert [row[1] for row in table.rows()] == ANSWERS


def test_a_second_row_of_questions_from_any_program_is_a_part_of_the_header(saved):
    data = [[str(30 + i), text] for i, text in enumerate(ANSWERS)]
    table = saved([["q1", "q2"], ["Your age", WHY], *data])
    assert (list(table.rows()), table.labels["q2"]) == (data, WHY)


def test_a_doubtful_second_row_is_asked_about(saved):
    data = [[str(i), str(30 + i), text] for i, text in enumerate(ANSWERS)]
    rows = [["v1", "v2", "v3"], ["Case number", "Age in years", "Reason for moving"], *data]
    with pytest.raises(InputError, match="header_rows=2"):
        saved(rows)
    assert list(saved(rows, header_rows=2).rows()) == data
    assert len(list(saved(rows, header_rows=1).rows())) == 5


@pytest.mark.parametrize(
    "first", [["NA", "NA", NATURE], ["1", "unknown", "Why not?"], ["", "", "What can I say?"]]
)
def test_an_odd_first_respondent_is_kept(saved, first):
    data = [first, *([str(i), str(30 + i), text] for i, text in enumerate(ANSWERS))]
    assert [row[2] for row in saved([["id", "age", "Q3"], *data]).rows()] == [r[2] for r in data]


@pytest.mark.parametrize(
    "data",
    [
        [[text] for text in ANSWERS],
        [[str(i), text] for i, text in enumerate(["Money", "My family", "Health"], 1)],
        [[side, text.rstrip(".")] for side, text in zip("LRLR", ANSWERS, strict=True)],
    ],
)
def test_a_table_with_no_header_keeps_its_first_row(saved, data):
    table = saved(data)
    assert (list(table.rows()), "header_rows=1" in notes_of(table)) == (data, True)


@pytest.mark.parametrize(
    "header", [WHY, "Please describe the town in a few words.", "Reason", "Q7 Reasons for the move"]
)
def test_a_question_over_one_column_is_its_header(saved, header):
    assert saved([[header], *([text] for text in ANSWERS)]).columns == [header]


def test_short_answers_with_no_header_need_the_setting_that_the_note_names(saved):
    data = [["Money"], ["My family"]]
    assert "header_rows=0" in notes_of(saved(data))
    assert list(saved(data, header_rows=0).rows()) == data


def test_a_header_may_name_years(saved):
    table = saved([["id", "2019", "Q1"], *([str(i), "3", t] for i, t in enumerate(ANSWERS))])
    assert table.columns == ["id", "2019", "Q1"]


@pytest.mark.parametrize(
    "rows",
    [
        [["Open answers"], ["text"], ["More parks"]],
        [["Survey", "Saved", "2024", ""], ["id", "a", "b", "text"], ["1", "2", "3", "More parks"]],
    ],
)
def test_a_title_that_is_nearly_as_wide_as_the_table(saved, rows):
    assert list(saved(rows).rows()) == rows[2:]


def test_a_long_name_beside_a_column_of_labels_is_a_header(saved):
    header = ["Side", "The most pressing matter in the town today"]
    assert saved([header, *zip("LRLR", ANSWERS, strict=True)]).columns == header


def test_a_surveys_own_words_further_down_are_data(saved):
    data = [[f"item {n}", "Open-Ended Response" if n == "c" else "Choice", "x"] for n in "abcd"]
    assert list(saved([["item", "kind", "text"], *data]).rows()) == data


PEOPLE = [[str(i), "north", str(30 + i), text] for i, text in enumerate(ANSWERS, 1)]


@pytest.mark.parametrize(
    "above",
    [
        [["Harbour survey"], ["Fielded by", "The port", "Round", "3"], []],
        [["Survey:", "Harbour", "Round", "two"], ["By:", "The port", "Mode", "web"]],
        [["# Saved in May"], ["# Wards: north", " south", " east", " west"]],
    ],
)
def test_notes_as_wide_as_the_table_are_passed_over(saved, above):
    table = saved([*above, ["no", "ward", "years", WHY], *PEOPLE])
    assert (table.columns, list(table.rows())) == (["no", "ward", "years", WHY], PEOPLE)


def test_a_header_whose_names_end_in_colons_is_no_note(saved):
    data = [["Ann", "Money"], ["Bo", "My family"], ["Cy", "Health"]]
    assert list(saved([["Name:", "Reason:"], *data]).rows()) == data


def test_a_column_of_ticks_that_repeat_its_name_has_a_header(saved):
    data = [list(row) for row in zip(["Bus"] * 4, ANSWERS, strict=True)]
    assert list(saved([["Bus", "Reason"], *data]).rows()) == data


def test_skipped_rows_may_hold_anything_and_blank_ones_count(saved):
    notes = [["text", "of", "the", "notes"], [], ['A 3" nail', "and, more", "1", "2", "3"]]
    table = saved([*notes, ["no", "ward", "years", WHY], *PEOPLE], skip_rows=3)
    assert (table.columns[-1], list(table.rows())) == (WHY, PEOPLE)
    assert list(saved([*notes, *PEOPLE], skip_rows=3, header_rows=0).rows()) == PEOPLE
    with pytest.raises(InputError, match="skip_rows="):
        saved(notes, skip_rows=3)


def test_a_blank_row_among_the_answers_makes_no_header(saved):
    data = [["Ann", "x", NATURE], ["Bo", "y", SAFETY], ["Cy", "3", FAITH], ["Di", "4", NATURE]]
    table = saved([["who", "code", "Q1"], data[0], [], *data[1:]], header_rows=None)
    assert list(table.rows()) == data


@pytest.mark.parametrize(
    "speakers", [["Mum:", "Dad:", "Son:", "Gran:"], ["P 1", "P 2"] * 2, "ABAB"]
)
def test_turns_with_no_header_keep_the_first(saved, speakers):
    data = [list(row) for row in zip(speakers, ["Why not", *ANSWERS[1:]], strict=True)]
    assert list(saved(data).rows()) == data


@pytest.mark.parametrize(
    ("names", "second", "first"),
    [
        (["Respondent ID", "Collector ID", "Name two", ""], ["", "", "1", "2"], ["901", "5"]),
        (["respondent_id", "collector_id", "Name two", ""], ["", "", "A", "B"], ["901", "5"]),
        (
            ["StartDate", "ResponseId", "Q1", "Q2"],
            ["Startdatum", "Antwort-ID", "Wo", "Wie"],
            DATA[0][:2],
        ),
        (
            ["CASE", "QUESTNNR", "MODE", "A101"],
            ["Nummer", "Bogen", "Modus", "Warum"],
            ["7", "base"],
        ),
    ],
)
def test_a_known_export_has_its_second_row_in_any_language(saved, names, second, first):
    data = [[*first, "x", text] for text in ANSWERS]
    assert list(saved([names, second, *data]).rows()) == data
    assert list(saved([names, *data]).rows()) == data
