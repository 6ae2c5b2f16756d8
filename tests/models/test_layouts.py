import pytest
from hypothesis import given
from hypothesis import strategies as st

from axiolens import Argument
from axiolens.errors import InputError
from axiolens.models.folder import ModelFolder
from axiolens.models.layouts import LAYOUTS, LayoutSpec
from axiolens.models.scorer import token_batches

TOKENIZER = ModelFolder.open("default").tokenizer()
LABELS = ("care for nature", "safety")


def layout(method, window=32):
    return LAYOUTS[method](
        LayoutSpec(window=window, context=True, pad_id=0, labels=LABELS), TOKENIZER
    )


def spelt(tokens):
    return " ".join(map(TOKENIZER.id_to_token, tokens.ids))


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("classifier", "[CLS] trees [SEP] against : roads [SEP]"),
        ("nli", "[CLS] trees [SEP] against : roads [SEP] care for nature [SEP]"),
        ("label_graph", "[CLS] care for nature ; safety [SEP] trees [SEP] against : roads [SEP]"),
    ],
)
def test_each_methods_input(method, expected):
    laid = layout(method)
    assert spelt(laid.input(laid.windows([Argument("Trees", "Roads", "con")])[0][0])) == expected


@pytest.mark.parametrize("method", LAYOUTS)
@given(st.integers(1, 300), st.integers(0, 60))
def test_windows_hold_every_word_and_never_push_a_label_out(method, words, context):
    laid = layout(method)
    windows = laid.windows([Argument("tree " * words, "road " * context)])[0]
    inputs = [laid.input(window) for window in windows]
    assert sum(spelt(tokens).count("tree") for tokens in inputs) == words
    assert all(len(tokens.ids) <= 32 for tokens in inputs)
    assert method == "classifier" or all(LABELS[0] in spelt(tokens) for tokens in inputs)


def test_labels_that_fill_the_window_are_refused():
    with pytest.raises(InputError, match="no room for text"):
        layout("label_graph", window=12)


def test_a_users_control_token_is_text():
    window = layout("classifier").windows([Argument("a [SEP] b")])[0][0]
    assert TOKENIZER.token_to_id("[SEP]") not in window


@given(st.lists(st.integers(1, 40)), st.booleans())
def test_batches_hold_each_input_once_within_the_budget(lengths, pad):
    batches = list(token_batches(lengths, 30, pad=pad))
    assert sorted(i for batch in batches for i in batch) == list(range(len(lengths)))
    for widths in ([lengths[i] for i in batch] for batch in batches):
        assert len(widths) == 1 or len(widths) * max(widths) <= 30
        assert pad or len(set(widths)) == 1
