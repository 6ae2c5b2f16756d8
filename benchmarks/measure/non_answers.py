"""How many wordy non-answers are recognised, and how many answers are taken for one.

    python -m benchmarks.measure.non_answers

No text here was fitted on, or used to choose a word or a setting. A short phrase such as "none" is
a non-answer by a list, whatever its label, and is left out.
"""

import time

from axiolens.texts.disclaimers import LONGEST, is_disclaimer
from axiolens.texts.non_answers import is_non_answer, is_phrase
from axiolens.texts.tidying import tidy
from benchmarks.build.non_answers import WRITTEN, with_values
from benchmarks.shared import DATA, record, rows_of


def held_out():
    short = rows_of(WRITTEN / "short-answers.tsv")
    seen = {row["Premise"] for row in (*short, *with_values(short))}
    labelled = rows_of(DATA / "directions.tsv")
    plain = (WRITTEN / "non-answers-held-out.txt").read_text(encoding="utf-8").splitlines()
    sets = {
        "plain": [{"Premise": text, "Answers": "no"} for text in plain],
        "written": [row for row in labelled if row["Source"].startswith("model-written")],
        "people": [row for row in labelled if not row["Source"].startswith("model-written")],
    }
    for name, rows in sets.items():
        kinds = {tidy(r["Premise"]).text: r["Answers"] for r in rows if r["Premise"] not in seen}
        seen |= {row["Premise"] for row in rows}
        yield name, {t: kind for t, kind in kinds.items() if len(t) <= LONGEST and not is_phrase(t)}


if __name__ == "__main__":
    sets, figures = dict(held_out()), {}
    for name, kinds in sets.items():
        flagged = [kind for text, kind in kinds.items() if is_non_answer(text)]
        figures[name] = {
            "non_answers": list(kinds.values()).count("no"),
            "found": flagged.count("no"),
            "answers": list(kinds.values()).count("yes"),
            "false_alarms": flagged.count("yes"),
        }
    started = time.process_time()
    timed = [is_disclaimer(text) for kinds in sets.values() for text in kinds]
    microseconds = 1e6 * (time.process_time() - started) / len(timed)
    record("non-answers", {"sets": figures, "microseconds": microseconds})
