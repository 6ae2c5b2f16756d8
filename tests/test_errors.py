import pickle

import pytest

from axiolens.errors import InputError, Message, MissingExtraError, Setting, as_flag


@pytest.mark.parametrize(
    ("setting", "keyword", "flag"),
    [
        (Setting("text_column"), "text_column=", "--text-column"),
        (Setting("header_rows", 0), "header_rows=0", "--header-rows 0"),
        (Setting("any_language", True), "any_language=True", "--any-language"),
        (Setting("conclusion_column", ""), "conclusion_column=''", '--conclusion-column ""'),
    ],
)
def test_each_interface_words_a_setting_in_its_own_terms(setting, keyword, flag):
    error = InputError("Use ", setting, ".")
    assert (str(error), error.worded(as_flag)) == (f"Use {keyword}.", f"Use {flag}.")
    assert error.setting == setting.name


def test_renaming_a_setting_leaves_the_users_words_alone():
    note = Message("'a --sheet.xlsx' needs ", Setting("sheet")).renamed(sheet="coded_sheet")
    assert note.worded(as_flag) == "'a --sheet.xlsx' needs --coded-sheet"


@pytest.mark.parametrize("kind", [InputError, MissingExtraError])
def test_an_error_crosses_processes_with_its_setting(kind):
    error = pickle.loads(pickle.dumps(kind("Name it with ", Setting("sheet"), ".")))
    assert (type(error), error.setting, str(error)) == (kind, "sheet", "Name it with sheet=.")
