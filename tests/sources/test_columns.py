import json

import pytest
from support import FAITH, NATURE, SAFETY, notes_of, numbered_texts, read_file

from axiolens.argument import Argument
from axiolens.errors import InputError
from axiolens.sources import json_files
from axiolens.sources.columns import ColumnNames, TextColumns
from axiolens.sources.table import Table

LIKERT = ["Neither agree nor disagree", "I agree a great deal"] * 5


def chosen(**columns):
    table = Table.from_rows("t", list(columns), list(zip(*columns.values(), strict=True)))
    return table.columns[TextColumns.find(table).text]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_the_one_column_of_prose_is_the_text():
    assert chosen(who=["Ann Lee"], Q7=["I would like more parks in town"]) == "Q7"


def test_two_columns_of_prose_are_asked_about():
    with pytest.raises(InputError, match="text_column=: 'why', 'how'"):
        chosen(why=["this is why we do it"], how=["this is how we do it"])


@pytest.mark.parametrize("name", ["text", "Response", "answer", "Q1"])
def test_repeated_labels_are_never_the_text(name):
    assert chosen(**{name: LIKERT, "Q2": numbered_texts(10)}) == "Q2"
    with pytest.raises(InputError, match="repeat, as labels do"):
        chosen(**{name: LIKERT, "age": ["30"] * 10})


def test_answers_that_begin_late_are_seen():
    answers = ["NA"] * 3000 + numbered_texts(4)
    assert chosen(school=["Some college but no degree"] * 3004, Q7=answers) == "Q7"


def test_a_named_column_may_hold_short_answers_or_repeated_sentences():
    assert chosen(text=["Money", "Family", "Money", "Health"], note=numbered_texts(4)) == "text"
    assert chosen(text=[NATURE, SAFETY] * 5, coder=["A", "B"] * 5) == "text"


def test_a_stance_of_another_kind_does_not_block_a_table(tmp_path):
    table = read_file(tmp_path, f'text,conclusion,stance\n"{NATURE}",Parks,agree\n')
    assert list(TextColumns.find(table).all_arguments()) == [Argument(NATURE)]
    assert "'agree'" in notes_of(table)
    with pytest.raises(InputError, match="row 1: The stance 'agree'"):
        list(TextColumns.find(table, ColumnNames(stance="stance")).all_arguments())


def test_the_columns_that_are_read_are_named(tmp_path):
    table = read_file(tmp_path, "Conclusion,Stance,Premise\nParks,against,Too dear\nNA,NA,Yes\n")
    found = TextColumns.find(table)
    assert list(found.all_arguments()) == [Argument("Too dear", "Parks", "con"), Argument("Yes")]
    assert all(name in found.describe() for name in ("'Premise'", "'Conclusion'", "'Stance'"))


def test_cut_posts_are_read_whole_and_the_others_as_they_are(tmp_path):
    cut = {"text": f"{NATURE[:40]}… https://t.co/x", "extended": {"full_text": NATURE}}
    shared = {"text": f"RT @ann: {SAFETY[:30]}…", "retweeted": {"text": SAFETY}}
    trailing = {"text": "I am not so sure about this..."}
    table = read_file(tmp_path, lines([cut, shared, trailing]), "t.jsonl")
    texts = [argument.premise for argument in TextColumns.find(table).all_arguments()]
    assert texts == [NATURE, SAFETY, trailing["text"]]
    assert "extended.full_text" in notes_of(table)


@pytest.mark.parametrize("names", [None, ColumnNames(text="post.record.body")])
def test_a_nested_field_is_named_with_dots(tmp_path, names):
    records = [{"id": 1, "post": {"record": {"body": FAITH}, "lang": "en"}}, {"id": 2}]
    found = TextColumns.find(read_file(tmp_path, lines(records), "t.jsonl"), names)
    assert [argument.premise for argument in found.all_arguments()] == [FAITH, ""]
    assert found.table.columns == ["id", "post", "post.record.body"]


@pytest.mark.parametrize("name", ["t.json", "t.jsonl"])
def test_json_lines_and_arrays_read_alike_and_may_bring_a_key_late(tmp_path, name):
    records = [{"text": "a"}, {"text": "b", "n": 2}]
    for content in (lines(records), json.dumps(records, indent=1)):
        table = read_file(tmp_path, content, name)
        assert (table.columns, list(table.rows())) == (["text", "n"], [["a", None], ["b", 2]])


@pytest.mark.parametrize("content", [["a", "b"], {"next": 3, "data": [{"text": t} for t in "ab"]}])
def test_other_shapes_of_json(tmp_path, content):
    assert list(read_file(tmp_path, json.dumps(content), "t.json").rows()) == [["a"], ["b"]]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.jsonl", '{"text": "a"}\n{"text": \n', "line 2: not valid JSON"),
        ("t.json", '[\n{"text": "a"},\n{"text": ]', "line 3: not valid JSON"),
        ("t.jsonl", "[" * 100_000, "too deeply nested"),
        ("t.json", '{"text": {"0": "a", "1": "b"}}', "an object for each row"),
        ("t.json", '{"text": ["a", "b"], "id": [1, 2]}', "an object for each row"),
        ("t.json", "[]", "is empty"),
    ],
    ids=lambda part: part[:20],
)
def test_bad_json_gets_its_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_file(tmp_path, content, name)


def test_a_json_array_past_its_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(json_files, "MAX_JSON_CHARACTERS", 20)
    with pytest.raises(InputError, match="JSON Lines"):
        read_file(tmp_path, json.dumps([NATURE]), "t.json")


def test_a_question_with_several_ticks_is_not_the_text():
    ticks = ["By bus and tram", "On my own two feet", "In a shared car"]
    lists = [", ".join(ticks[:2]), ", ".join(ticks[1:]), ", ".join(ticks), ticks[0]]
    assert chosen(how=lists, why=numbered_texts(4)) == "why"
    spaced = [cell.replace(",", "") for cell in lists]
    choices = {f"how/{tick}": list("0101") for tick in ticks}
    assert chosen(how=spaced, **choices, why=numbered_texts(4)) == "why"


MESSAGES = [{"from": "Ann", "content": text} for text in (NATURE, SAFETY)]


@pytest.mark.parametrize(
    "content",
    [
        {"participants": [{"name": "Ann Lee"}, {"name": "Bo"}], "messages": MESSAGES, "title": "x"},
        {"data": MESSAGES, "includes": {"tweets": MESSAGES * 3}, "meta": {"count": 2}},
        {"kind": "Listing", "data": {"children": [{"data": message} for message in MESSAGES]}},
        [{"id": number, "turns": [message]} for number, message in enumerate(MESSAGES)],
        {"chats": {"list": [{"name": "Plots", "messages": [message]} for message in MESSAGES]}},
    ],
)
def test_the_list_with_the_words_has_the_rows(tmp_path, content):
    found = TextColumns.find(read_file(tmp_path, json.dumps(content, indent=1), "t.json"))
    assert [argument.premise for argument in found.all_arguments()] == [NATURE, SAFETY]


def test_two_lists_with_words_are_asked_about(tmp_path):
    content = json.dumps({"posts": MESSAGES, "replies": MESSAGES[:1]})
    with pytest.raises(InputError, match="sheet=: 'posts', 'replies'"):
        read_file(tmp_path, content, "t.json")
    assert list(read_file(tmp_path, content, "t.json", sheet="replies").rows()) == [["Ann", NATURE]]


def test_posts_stay_the_rows_unless_their_replies_are_named(tmp_path):
    posts = [{"body": FAITH, "replies": MESSAGES * 9}] * 2
    for name, content in (("t.json", json.dumps(posts)), ("t.jsonl", lines(posts))):
        assert [row[0] for row in read_file(tmp_path, content, name).rows()] == [FAITH] * 2
        replies = read_file(tmp_path, content, name, sheet="replies")
        assert next(replies.rows()) == ["Ann", NATURE, FAITH]


def test_a_text_in_parts_is_joined(tmp_path):
    parts = ["Keep ", {"type": "bold", "text": "our"}, " rivers."]
    table = read_file(tmp_path, json.dumps([{"text": parts}, {"text": "Yes"}]), "t.json")
    assert list(table.rows()) == [["Keep our rivers."], ["Yes"]]
