"""A survey with open questions, from answers to corrected findings.

    python examples/survey.py [FOLDER]

It needs pandas. The survey is simulated from model-written answers: older people speak more of
tradition, and the Town party's voters are older. So the parties differ, but not at equal age.
The answers come from a short list, so the profile counts the copies of each as one cluster.
"""

import random
import sys
from pathlib import Path

import pandas as pd

import axiolens

ANSWERS = {
    "Tradition": [
        "Keeping the customs that our grandparents handed down",
        "My faith, and the old feasts that we keep every year",
        "That our heritage and traditions are not forgotten",
    ],
    "Universalism: nature": [
        "Protecting the rivers and the forests from pollution",
        "That we stop destroying the climate and the wildlife",
        "Clean air, and room for animals and wild plants",
    ],
    "Security: personal": [
        "Staying healthy and being able to pay my bills",
        "A secure job, so that I need not worry about the rent",
        "Good doctors nearby when one of us falls ill",
    ],
}
MEANT = {answer: value for value, answers in ANSWERS.items() for answer in answers}


def respondent(chance):
    party = chance.choice(["Country", "Town"])
    age = chance.randint(18, 60) + (20 if party == "Town" else 0)

    def answer():
        if chance.random() < 0.1:
            return chance.choice(["", "n/a", "don't know"])
        (value,) = chance.choices(list(ANSWERS), [age - 15, (85 - age) / 2, (85 - age) / 2])
        return chance.choice(ANSWERS[value])

    weight = round(chance.uniform(0.5, 2), 2)
    return {"party": party, "age": age, "weight": weight, "hopes": answer(), "matters": answer()}


folder = Path(sys.argv[1] if sys.argv[1:] else ".")
chance = random.Random(1)
survey = pd.DataFrame(respondent(chance) for _ in range(400))

# A row for each respondent and question. Blank answers and "don't know" get no scores.
scored = axiolens.Detector().detect_frame(survey, text_column=["hopes", "matters"])

# Each respondent is a cluster, and the comparison is also made at equal age.
found = axiolens.profile(scored, by="party", adjust="age", weights="weight")
shown = ["measure", "adjusted_for", "estimate", "low", "high", "adjusted_p"]
print(found.figures.query("value == 'Tradition' and versus == 'Town'")[shown].to_string())

# People would code this sheet. Here the simulation knows what each answer meant.
sheet = axiolens.sample(scored, 200, by="party")[["row", "question", "text", "draw"]]
for value in ANSWERS:
    sheet[value] = (sheet["text"].map(MEANT) == value).astype(int)

corrected = axiolens.profile(scored, by="party", adjust="age", weights="weight", coded=sheet)
print(corrected)
(folder / "survey-report.html").write_text(corrected.to_html(), encoding="utf-8")
