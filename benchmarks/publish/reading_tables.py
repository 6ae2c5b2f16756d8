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
        f"above .95 for different values. Of those {stated['values']} values, {stated['found']} "
        f"are found in the joined texts. The {len(listed)} whole speeches that were tried "
        f"list {min(listed)} to {max(listed)} values each.\n\n"
        f"{method('reading')}"
    )


def reading_time():
    rows = [
        [f"{f['texts']:,} {kind}", f"{f['model_milliseconds']:.1f} ms", f"{f['added']:.0%}"]
        for kind, f in result("reading-time")["kinds"].items()
    ]
    return measured("reading-time", ["Texts", "The model alone, each", "The rule adds"], rows)


def languages():
    found = result("languages")
    timed = "microseconds" in found["libraries"]["axiolens"]
    rows = [
        [
            name,
            *(format(f[key], digits) for key, (_, digits) in FLAGGED.items()),
            f"{f['named_rightly']:.1%}",
            f"{f['megabytes']:.0f}",
            f"{found['wheels_asked'] - len(f['lacking_wheels'])} of {found['wheels_asked']}",
            *([f"{f['microseconds']:.0f}"] if timed else []),
        ]
        for name, f in found["libraries"].items()
    ]
    header = [
        "Identifier",
        *(f"{title} ({found['texts'][key]:,})" for key, (title, _) in FLAGGED.items()),
        *("Sentences named rightly", "MB", "Wheels"),
        *(["Microseconds a text"] if timed else []),
    ]
    return measured("languages", header, rows)
