"""How often English is taken for another language, and another language for English.

python -m benchmarks.measure.languages
"""

import json
import random

import regex

from axiolens.texts.language import identify
from axiolens.texts.tidying import tidy
from axiolens.texts.words import LETTER, WORD, count_words
from benchmarks.shared import DATA, record, rows_of

SHORT = 12  # words


def samples():
    chance = random.Random(0)
    parallel = [row for path in sorted(DATA.glob("parallel/*.tsv")) for row in rows_of(path)]
    opinions = [row["Premise"] for row in rows_of(DATA / "unlabelled.tsv")]
    posts = [row["text"] for row in rows_of(DATA / "genres" / "posts-goemotions.tsv")]

    def phrase(text):
        words, count = WORD.findall(text), chance.randint(1, 3)
        start = chance.randrange(max(1, len(words) - count + 1))
        return " ".join(words[start : start + count])

    def tidied(pairs):
        pairs = ((tidy(text).text.replace("\n", " "), code) for text, code in pairs)
        return [(text, code) for text, code in pairs if LETTER.search(text)]

    short = sorted({text for text in opinions + posts if count_words(text) <= SHORT})
    foreign = tidied((row["text"], row["lang"]) for row in chance.sample(parallel, 4_400))
    latin = [pair for pair in foreign if not regex.search(r"(?V1)[\p{L}--\p{Latin}]", pair[0])]
    return {
        "short_english": tidied((text, "en") for text in chance.sample(short, 10_000)),
        "english_phrases": tidied((phrase(t), "en") for t in chance.sample(opinions, 10_000)),
        "latin_sentences": latin,
        "other_scripts": [pair for pair in foreign if not regex.search(r"\p{Latin}", pair[0])],
        "latin_phrases": tidied((phrase(text), code) for text, code in latin),
    }


if __name__ == "__main__":
    sets = samples()
    codes = {name: [identify(text) for text, _ in pairs] for name, pairs in sets.items()}
    named = [
        code == true
        for name in ("latin_sentences", "other_scripts")
        for code, (_, true) in zip(codes[name], sets[name], strict=True)
    ]
    found = {
        "texts": {name: len(pairs) for name, pairs in sets.items()},
        "flagged": {name: 1 - each.count("en") / len(each) for name, each in codes.items()},
        "named": sum(named) / len(named),
    }
    record("languages", found)
    print(json.dumps(found, indent=1))
