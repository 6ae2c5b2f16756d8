"""The tables on how texts are read."""

from benchmarks.publish.markup import measured, method, short, table
from benchmarks.shared import result

CHANGES = {
    "spacing": "Other spacing",
    "markup": "Tags, entities and a link",
    "empty_words_after": "Ten empty words after the text",
    "empty_words_before": "Ten empty words before it",
    "no_punctuation": "No punctuation and no capitals",
}
NON_ANSWERS = {
    "plain": "Plain non-answers, model-written",
    "written": "Answers and roundabout evasions, model-written",
    "people": "Posts, stories, arguments and speeches by people",
}
FLAGGED = {
    "short_english": ("Short English", ".2%"),
    "english_phrases": ("English phrases", ".2%"),
    "latin_sentences": ("Foreign sentences, Latin script", ".1%"),
    "other_scripts": ("Other scripts", ".1%"),
    "latin_phrases": ("Foreign phrases", ".0%"),
}


def reading():
    found = result("reading")
    changes = [
        [
            CHANGES[name],
            short(f["mean"]),
            short(f["largest"]),
            f"{f['over_a_fifth']} of {f['texts']}",
        ]
        for name, f in found["changes"].items()
    ]
    validation = [
        [view.capitalize(), *(f"{short(f['f1'])} ({short(f['mean_f1'])})" for f in ways.values())]
        for view, ways in found["validation"].items()
    ]
    stated, listed = found["stated"], found["stated"]["values_in_speeches"]
    header = ["Change", "Largest change of a score, mean", "At most", "Texts over .2"]
    return (
        f"{table(header, changes)}\n\n"
        f"{table(['Official F1 (mean F1) on validation', 'Read whole', 'By the rule'], validation)}"
        f"\n\n{stated['texts']} texts were each joined from two to seven sentences, which score "
        f"above .9 for different values. Of those {stated['values']} values, {stated['found']} "
        f"are found in the joined texts. The {len(listed)} whole speeches that were tried "
        f"list {min(listed)} to {max(listed)} values each.\n\n"
        f"{method('reading')}"
    )


def languages():
    found = result("languages")
    rows = [
        [title, f"{found['texts'][key]:,}", format(found["flagged"][key], digits)]
        for key, (title, digits) in FLAGGED.items()
    ]
    rows.append(["Foreign sentences whose language is named rightly", "", f"{found['named']:.1%}"])
    return measured("languages", ["Flagged as not English", "Texts", "Share"], rows)


def non_answers():
    found = result("non-answers")
    rows = [
        [
            NON_ANSWERS[name],
            f"{f['found']} of {f['non_answers']}" if f["non_answers"] else "",
            f"{f['false_alarms']} of {f['answers']:,}" if f["answers"] else "",
        ]
        for name, f in found["sets"].items()
    ]
    header = ["Held-out texts of up to 200 characters", "Non-answers found", "Answers lost"]
    return measured("non-answers", header, rows)
