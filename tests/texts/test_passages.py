import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FAITH, GERMAN, NATURE, SAFETY

from axiolens import Argument
from axiolens.texts.passages import passages_of
from axiolens.texts.screening import Screen
from axiolens.texts.speakers import parse
from axiolens.texts.status import Status
from axiolens.texts.tidying import tidy
from axiolens.texts.words import WORD

PLAIN = "We don't need \"luck\" & we can't wait."
CURLY = "We don\u2019t need \u201cluck\u201d & we can\u2019t wait."
PARTS = [
    NATURE,
    GERMAN,
    " ",
    "\n\n",
    "é😀",
    "x" * 900,
    "word " * 90,
    "Dr. No.",
    "\ud83d",
    "家庭健康",
]
MARKUP = ["<b>", "</p>", "&amp;", "&nbsp;", "â€™", "@you", "https://a.org/b ", "\nQ: ", "\nAnn: "]


def read(text, **screen):
    outcome, passages = passages_of(Argument(text), Screen(**screen))
    return str(outcome), passages


@pytest.mark.parametrize(
    "written",
    [
        CURLY,
        CURLY.encode().decode("latin-1"),
        CURLY.encode().decode("cp1252", errors="ignore"),
        CURLY.encode().decode("mac-roman"),
        CURLY.encode("cp1252").decode("latin-1"),
        PLAIN.replace("'", "\ufffd"),
        "We don&#39;t need &quot;luck&quot; &amp;amp; we can&rsquo;t&nbsp;wait.",
        f'<div class="a"><style>p {{color: red}}</style><P>{PLAIN}<br/></p><!-- end --></div>',
        f"&lt;p&gt;{PLAIN}&lt;/p&gt;",
        f"RT @some_one: {PLAIN} https://t.co/x1 pic.twitter.com/y2",
        "> We **don't** need [\"luck\"](https://example.org/a) & we can't wait.",
        "\ufeff We  don't\tneed\u00a0\"luck\" & we can't wa\u00adit._x000D_\r\n",
        PLAIN.replace("&", "(laughs) & [inaudible 00:01:22]") + " (Applause.) #00:00:05-3#",
        f"Jane Smith started transcription\n{PLAIN}\nTranscribed by https://otter.ai",
        PLAIN.replace("We", "\uff37\U0001d41e"),
    ],
)
def test_markup_is_taken_out(written):
    assert parse(written).tidied.text == PLAIN


@pytest.mark.parametrize(
    "text",
    [
        "a <b and c> d",
        "I <3 you, 5 > 4",
        "R&D; AT&T",
        "<my family>",
        "não, São João",
        "art (music)",
        "I stopped transcription",
        "2 * 3 @ $5",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert tidy(text).text == text


def test_offsets_lead_back_through_markup():
    text = "<p>Caf&eacute;s  <b>don&#39;t</b> harm\n\n@x <i>ri</i>vers</p>"
    tidied = tidy(text)
    spans = (tidied.origin(*word.span()) for word in WORD.finditer(tidied.text))
    assert [text[a:b] for a, b in spans] == ["Caf&eacute;s", "don&#39;t", "harm", "ri</i>vers"]


@pytest.mark.parametrize(
    ("status", "texts"),
    [
        ("empty", ["", " \n", "<p>&nbsp;</p>"]),
        ("no words", ["...", "-99", "👍"]),
        (
            "missing",
            ["NA", " nan", "#N/A", "NULL", "<NA>", "#REF!", "[deleted]", "<Media omitted>"],
        ),
        ("missing", ["[ Removed by Reddit ]", "www.example.org/a 👍", "@ann @bob", "example.com"]),
        ("non-answer", ["n/a", "N/A", "IDK", "None.", "Prefer not to say", "no comment!", "No"]),
        ("non-answer", ["I don\u2019t really know, sorry", "<p>Not sure</p>", "No, nothing else."]),
        (
            "non-answer",
            [
                "I do not know enough about this topic to answer",
                "I'm not familiar enough with nuclear power to have an opinion.",
                "Honestly I have no idea why someone would support this",
                "I can't think of any reasons at the moment, sorry",
                "I don't have a strong opinion on this issue one way or the other",
                "never been there so I couldn't tell you",
                "I would prefer not to answer this question.",
                "Sorry, i dont realy know enuogh about this subjcet",
            ],
        ),
        ("ok", ["They don't know enough about it", "uninformed", "Not sure, maybe safety"]),
        ("ok", ["I don't know much about it. Freedom", "I don't care what people think"]),
        ("ok", ["I never followed the crowd", "God guides me so I don't know"]),
        ("ok", ["I don't know much about it but all are equal", "No one can tell me what to do"]),
        ("ok", ["I don't know why anyone would want to kill a baby", "no idea, selfishness"]),
        ("ok", ["I don't know my neighbours", "dont know enough about it to trust it"]),
        ("missing", ["UNK", "CONSENT_REVOKED", "[not completed]"]),
        ("ok", ["Money", "My family", "God", "No war", "Nothing but my kids", "Thanks", "More"]),
        ("ok", ["I don't know how we will pay the rent", "None of them care"]),
    ],
)
def test_each_kind_of_silence_has_its_status(status, texts):
    assert {text: read(text)[0] for text in texts} == dict.fromkeys(texts, status)


def test_users_decide_what_is_scored():
    assert read(" Not  Asked ", missing=("not asked",))[0] == "missing"
    assert read("-99", missing=("-99",))[0] == "missing"
    assert [read(text, score_non_answers=True)[0] for text in ("idk", "NA")] == ["ok", "missing"]
    assert [len(read(text, keeps_all=True)[1]) for text in ("", "NA", GERMAN)] == [1, 1, 1]


@given(st.text() | st.lists(st.sampled_from(PARTS + MARKUP)).map("".join))
def test_any_text_gets_a_status_and_passages_in_order(text):
    status, passages = read(text)
    assert Status.of(status)
    assert all(text[p.start : p.end] == p.text for p in passages)
    offsets = [offset for p in passages for offset in (p.start, p.end)]
    assert offsets == sorted(offsets)


@given(st.lists(st.sampled_from([part for part in PARTS if part != "\ud83d"])).map("".join))
def test_passages_hold_every_word(text):
    _, passages = read(text, keeps_all=True)
    assert "".join("".join(p.text for p in passages).split()) == "".join(text.split())
    assert all(p.words < 64 for p in passages)


def test_a_text_longer_than_a_block_is_split_at_its_sentences():
    _, passages = read(f"{NATURE} " * 600)
    assert {sentence for p in passages for sentence in p.sentences} == {NATURE}


def test_languages_never_share_a_passage():
    status, passages = read(f"{NATURE} Yes! {GERMAN} Ja. {GERMAN} {SAFETY} {FAITH}")
    assert status == "ok"
    german = [p.text for p in passages if p.outcome == (Status.NOT_ENGLISH, "de")]
    assert " ".join(german) == f"{GERMAN} Ja. {GERMAN}"
    assert read(f"{GERMAN} " * 5 + NATURE)[0] == "not English (de)"


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("MY KIDS. I'D DO WHAT I CAN", "My kids. I'd do what I can"),
        ("NHS", "NHS"),
        ("Save the NHS NOW", "Save the NHS NOW"),
    ],
)
def test_a_passage_in_capitals_is_read_in_small_letters(typed, read):
    _, (passage,) = passages_of(Argument(typed), Screen())
    assert (passage.argument.premise, passage.text) == (read, typed)
