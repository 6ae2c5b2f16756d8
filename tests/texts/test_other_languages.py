"""Reading texts for a model that lists other languages. The examples are model-written."""
# ruff: noqa: RUF001

import csv

import pytest
from support import CHINESE, FINNISH, GERMAN, LANGUAGES, NATURE, ROOT

from axiolens import Argument
from axiolens.texts.language import english_words
from axiolens.texts.non_answers import is_non_answer
from axiolens.texts.passages import passages_of
from axiolens.texts.screening import Screen
from axiolens.texts.sentences import LONGEST_PASSAGE
from axiolens.texts.words import word_places

# For each language: non-answers, and last an answer that starts or ends like one.
REPLIES = {
    "ar": ["لا أعرف", "لا اعرف بصراحة", "لَا أَدْرِي", "لا أعرف كيف سندفع الإيجار"],
    "bg": ["Не знам.", "нямам мнение", "Няма работа"],
    "cs": ["Nevím", "to opravdu nevim", "Žádné daně"],
    "de": ["Weiß nicht", "ich weiss es nicht.", "k.A.", "Keine Ahnung!", "Keine Steuern"],
    "el": ["Δεν ξέρω", "ΔΕΝ ΞΕΡΩ", "Όχι πόλεμος"],
    "es": ["No sé", "no lo se, la verdad", "NS/NC", "No más guerras"],
    "fa": ["نمی\u200cدانم", "نميدونم", "نظری ندارم", "هیچ چیز مهمتر از خانواده نیست"],
    "fr": ["Je ne sais pas", "Je n'ai aucune idée.", "RAS", "Non à la guerre"],
    "he": ["לא יודעת", "אין לי מושג", "אין צדק"],
    "hi": ["पता नहीं", "मुझे नहीं पता।", "पैसा नहीं है"],
    "id": ["Tidak tahu", "gak tau", "Tidak ada korupsi"],
    "it": ["Non lo so", "Nessun commento", "Niente tasse"],
    "ja": ["特になし", "よくわかりません。", "お金がない"],
    "ko": ["잘 모르겠습니다", "해당 사항 없음", "돈이 없음"],
    "nl": ["Weet ik niet", "n.v.t.", "Geen oorlog"],
    "pl": ["Nie wiem", "trudno powiedziec", "Brak pracy"],
    "pt": ["Não sei", "nao sei dizer", "Não à corrupção"],
    "ru": ["Не знаю", "Затрудняюсь ответить", "Нет войне"],
    "sv": ["Vet ej", "Jag har ingen aning", "Inga skatter"],
    "tr": ["BİLMİYORUM", "Hayir", "Fikrim yok", "Adalet yok"],
    "uk": ["Не пам'ятаю", "Важко сказати", "Немає роботи"],
    "zh": ["不知道", "我也不太清楚。", "沒有意見", "没有自由"],
}


def read(text, languages=LANGUAGES, **screen):
    outcome, passages = passages_of(Argument(text), Screen(languages=tuple(languages), **screen))
    return str(outcome), passages


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_non_answers_count_in_the_models_languages_only(language):
    *non_answers, answer = REPLIES[language]
    assert [text for text in non_answers if read(text)[0] != "non-answer"] == []
    assert not is_non_answer(answer, LANGUAGES)
    assert not any(map(is_non_answer, non_answers))


def test_no_english_answer_becomes_a_non_answer():
    path = ROOT / "benchmarks" / "build" / "model-written" / "survey-answers.tsv"
    with path.open(encoding="utf-8") as file:
        answers = [row["Premise"] for row in csv.DictReader(file, delimiter="\t")]
    answers += [word for word in english_words() if len(word) < 8]
    new = {text for text in answers if is_non_answer(text, LANGUAGES) and not is_non_answer(text)}
    assert new == {"non", "née", "sim", "nix"}  # another language's bare yes, no or nothing


def test_only_a_language_that_is_not_listed_is_flagged():
    assert [read(text)[0] for text in (NATURE, GERMAN, CHINESE)] == ["ok"] * 3
    assert read(FINNISH)[0] == "other language (fi)"
    assert read(NATURE, ["de"])[0] == "other language (en)"
    status, passages = read(f"{GERMAN} {GERMAN} {NATURE} {FINNISH}")
    assert [(str(p.outcome), p.language) for p in passages] == [
        ("ok", "de"),
        ("other language (fi)", "fi"),
    ]
    assert status == "ok"
    assert [(str(p.outcome), p.language) for p in read(FINNISH, any_language=True)[1]] == [
        ("ok", "fi")
    ]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Wir treffen uns am 3. Mai bzw. Anfang Juni im Rathaus.", "Alle sind eingeladen."],
        ["我爱我的家。", "你喜欢这个城市吗?", "这里很安全!"],
        ["家族が一番大切です。", "あなたはどう思いますか?"],
        ["मुझे अपने परिवार से प्यार है।", "शिक्षा सबका अधिकार है।"],
        ["هل تحب بلدك؟", "الحرية أهم شيء في الحياة."],
        ["Τι είναι πιο σημαντικό για σένα;", "Είναι πάντα πρώτη η οικογένειά μου."],
    ],
)
def test_sentences_end_by_the_rules_of_their_language(sentences):
    _, (passage,) = read(" ".join(sentences))
    assert list(passage.sentences) == sentences


def test_a_long_text_without_spaces_has_passages_of_the_usual_length():
    sentence = "我们必须保护森林和河流\uff0c因为孩子们需要干净的空气和水\uff01"
    _, passages = read(sentence * 8)
    assert [p.text for p in passages] == [sentence] * 8
    assert all(12 <= p.words <= LONGEST_PASSAGE for p in passages)


def test_thai_is_cut_at_its_spaces():
    clause = "ครอบครัวของฉันสำคัญที่สุดในชีวิต"
    _, passages = read(" ".join([clause] * 30), ["en", "th"])
    assert len(passages) > 3 and {part for p in passages for part in p.text.split()} == {clause}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("我们要保护环境, don't 😀 we", ["我们", "要", "保护", "环境", "don't", "we"]),
        ("家族のiPhone健康", ["家族の", "iPhone", "健康"]),
        ("我們應該保護環境", ["我們", "應該", "保護", "環境"]),
        ("ฉันรักสุขภาพ", ["ฉัน", "รัก", "สุขภาพ"]),
    ],
)
def test_words_are_found_where_there_are_no_spaces(text, words):
    assert [text[start:end] for start, end in word_places(text)] == words


@pytest.mark.parametrize(
    ("typed", "premise"),
    [
        ("우리는 NATO를 믿어야 합니다", "우리는 NATO를 믿어야 합니다"),
        ("RODZINA I ZDROWIE SĄ NAJWAŻNIEJSZE", "Rodzina i zdrowie są najważniejsze"),
    ],
)
def test_capitals_are_not_read_by_english_rules(typed, premise):
    assert read(typed)[1][0].argument.premise == premise
