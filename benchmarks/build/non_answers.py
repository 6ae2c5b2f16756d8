"""Fit the weights that tell a wordy non-answer from an answer, and write them into the package.

    python -m benchmarks.build.non_answers

The examples are the patterns in model-written/non-answers.toml, and the texts beside them.
`benchmarks.measure.non_answers` measures the result on others.
"""

import json
import random
import re
import tomllib
from collections import Counter

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from axiolens.texts.disclaimers import LONGEST, Vocabulary, features, words_of
from benchmarks.shared import ROOT, rows_of

WRITTEN = ROOT / "benchmarks" / "build" / "model-written"
WEIGHTS = ROOT / "src" / "axiolens" / "texts" / "data" / "disclaimers.json"
EXAMPLES = tomllib.loads((WRITTEN / "non-answers.toml").read_text(encoding="utf-8"))
PATTERNS = {**EXAMPLES.pop("lists"), **EXAMPLES}
CONTENT = ("topic", "thing", "do", "harm", "people", "reason", "plain", "value_word")
"""These lists stand for any words, so theirs get no weights."""
DRAWS = 30_000  # of each kind of example
COMMON_WORDS = 80
SHORT_ANSWER_WEIGHT = 8
SMALLEST_WEIGHT = 0.15


def drawn(name, rng):
    text = rng.choice(PATTERNS[name].strip().split("\n"))
    while "{" in text:
        text = re.sub(r"\{([^{}]*)\}", lambda choice: rng.choice(choice[1].split("|")), text)
    return re.sub(r"<(\w+)>", lambda slot: drawn(slot[1], rng), text)


def hedged(text, rng):
    before, after = (drawn(name, rng) if rng.random() < 0.2 else "" for name in ("before", "after"))
    return f"{before} {text} {after}"


def non_answer(rng):
    text = drawn("non_answers", rng)
    if rng.random() < 0.2:
        text += rng.choice([", ", ". ", " so ", " and ", " "]) + drawn("non_answers", rng)
    return hedged(text, rng)


def with_values(rows):
    others = ("survey-answers", "interview-talk", "first-person", "hard-negatives")
    rows = [*rows, *(row for name in others for row in rows_of(WRITTEN / f"{name}.tsv"))]
    return [row for row in rows if row["Sure"]]


def examples(rows, rng):
    """Each text, whether it is a non-answer, and its weight."""
    said = [row["Premise"] for row in rows if row["Sure"]]
    yield from ((row["Premise"], row["Answers"] == "no", SHORT_ANSWER_WEIGHT) for row in rows)
    everything = [row["Premise"] for row in with_values(rows)]
    yield from ((text, False, 1) for text in everything)
    for _ in range(DRAWS):
        yield non_answer(rng), True, 1
        yield hedged(drawn("answers", rng), rng), False, 1
        words = rng.choice(everything).split()  # a few of its words, as a terse answer has
        start = rng.randrange(len(words))
        yield " ".join(words[start : start + rng.randint(1, 6)]), False, 1
        answer = rng.choice([rng.choice(said)] * 3 + [drawn("thing", rng), drawn("answers", rng)])
        if rng.random() < 0.8:
            yield f"{non_answer(rng)} {drawn('but', rng)} {answer}", False, 1
        else:
            yield f"{answer}{rng.choice([',', '.', ' but', ' so', ''])} {non_answer(rng)}", False, 1


def vocabulary_of(rows):
    """The words of non-answers, and the commonest of answers."""
    own = [text for name, text in PATTERNS.items() if name not in (*CONTENT, "answers")]
    words = set(words_of(re.sub(r"<\w+>", " ", " ".join(own))))
    counts = Counter(word for row in rows for word in words_of(row["Premise"]))
    words |= {"we", "he", "she", "our", "because", "without", "than", "should", "if", "when"}
    return sorted(words | {word for word, _ in counts.most_common(COMMON_WORDS)})


def value_words(rows):
    """Those that mostly come with one value."""
    counts, pairs = Counter(), Counter()
    for row in with_values(rows):
        counts.update(words := set(words_of(row["Premise"])))
        pairs.update((word, value) for word in words for value in row["Sure"].split("; "))
    found = {word for (word, _), n in pairs.items() if n >= max(3, 0.35 * counts[word])}
    return found | set(words_of(" ".join(PATTERNS[name] for name in ("thing", "do", "harm"))))


def fitted(rows):
    words = vocabulary_of(rows)
    laden = sorted(value_words(rows) - {*words})
    vocabulary, PATTERNS["value_word"] = Vocabulary(words, laden), "\n".join(laden)
    kept = [example for example in examples(rows, random.Random(0)) if len(example[0]) <= LONGEST]
    texts, labels, weights = zip(*kept, strict=True)
    counter = CountVectorizer(analyzer=lambda text: features(vocabulary.read(text)), min_df=5)
    model = LogisticRegression(C=0.3, solver="liblinear", random_state=0)
    model.fit(counter.fit_transform(texts), labels, sample_weight=weights)
    pairs = zip(counter.get_feature_names_out(), model.coef_[0], strict=True)
    return {
        "words": words,
        "value_words": laden,
        "bias": round(100 * model.intercept_[0]),
        "weights": {name: round(100 * x) for name, x in pairs if abs(x) >= SMALLEST_WEIGHT},
    }


if __name__ == "__main__":
    model = fitted(rows_of(WRITTEN / "short-answers.tsv"))
    WEIGHTS.write_text(json.dumps(model, separators=(",", ":")) + "\n", encoding="utf-8")
