"""Simulated studies in which the truth is known, for `false_findings`.

A study draws validation arguments with the default model's scores, and goes through `sample` and
`profile` as a user's would. The gold labels stand in for a coder.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa

from axiolens import Detector, study
from axiolens.datasets.valueeval import read_split
from axiolens.models.folder import ModelFolder
from axiolens.models.note import model_note
from axiolens.scored.sidecar import Sidecar
from axiolens.scored.table import ScoredTable
from axiolens.scored.training_texts import TrainingTexts
from axiolens.sources.table import Table
from axiolens.stats.sampling import random_order
from axiolens.taxonomy import schwartz
from benchmarks.shared import DATA, RESULTS, VALUEEVAL, rows_of

NAMES = schwartz().level().names
PLANTED, SWAPPED = NAMES.index("Achievement"), 0.4
"""For power, this share of the first group's texts gives way to texts with this value."""
ABSENT = [NAMES.index(name) for name in ("Stimulation", "Hedonism", "Universalism: nature")]
ON_TOPIC = 0.5


class Population:
    def __init__(self):
        split = read_split(VALUEEVAL, "validation", schwartz())
        self.scores = np.load(RESULTS / "default" / "validation-scores.npy").astype(float)
        self.gold = split.labels["category"].astype(bool)
        self.words = np.array([len(argument.premise.split()) for argument in split.arguments])
        topics = np.unique([a.conclusion for a in split.arguments], return_inverse=True)[1]
        self._by_topic, self._sizes = np.argsort(topics, stable=True), np.bincount(topics)[topics]
        self._starts = np.searchsorted(topics[self._by_topic], topics)
        noise = (self.scores * ~self.gold).sum(0) / (~self.gold).sum(0)
        model = model_note(ModelFolder.open("default"), with_context=True)
        model.noise = {"category": dict(zip(NAMES, noise.tolist(), strict=True))}
        self.sidecar = Sidecar(
            **{"axiolens": "", "model": model, "level": "category", "thresholds": {}},
            **{"options": {}, "text_columns": ["text"], "score_columns": NAMES},
            columns={name: name for name in ("words", "start")},
        )

    def any(self, random, size, chances=None):
        chances = None if chances is None else chances / chances.sum()
        return random.choice(len(self.gold), size, p=chances)

    def on_the_topic_of(self, random, texts):
        return self._by_topic[self._starts[texts] + random.integers(self._sizes[texts])]

    @cached_property
    def genres(self):
        """For each genre, the scores of texts in which a model's labels have none of `ABSENT`."""
        texts, detector = {}, Detector()
        for row in rows_of(DATA / "model-labelled.tsv"):
            absent = not any(NAMES[i] in row["Sure"] + row["Possible"] for i in ABSENT)
            if absent and row["Drawn"] == "random" and not row["Conclusion"]:
                texts.setdefault(row["Source"], []).append(row["Premise"])
        found = [detector.detect_many(own[:200]) for own in texts.values() if len(own) >= 200]
        return [np.array([[*d.scores.values()] for d in own if d.scores]) for own in found]


class Draft:
    """One study's table while it is being made. `texts` are positions in the population."""

    def __init__(self, design, population, random):
        self.population, self.random, self.model = population, random, {}
        groups = np.repeat(np.arange(len(design.clusters)), design.clusters)
        count = len(groups)
        cluster = np.repeat(np.arange(count), random.integers(*design.rows, count, endpoint=True))
        self.size, self.clustered = len(cluster), len(cluster) > count
        self.columns = {
            "group": random.choice(groups, self.size) if design.shared else groups[cluster],
            "cluster": cluster,
            "age": (random.uniform(20, 60, count) + np.where(groups == 0, 20, 0))[cluster],
            "region": random.choice(["north", "south", "east", "west"], count)[cluster],
            "weight": random.lognormal(0, 0.6, count)[cluster],
            "text": np.arange(self.size).astype(str),
        }
        self.first, self.texts = self.columns["group"] == 0, self.any()
        self.share_topics(cluster, ON_TOPIC)

    def any(self, chances=None):
        return self.population.any(self.random, self.size, chances)

    def having(self, value):
        return self.any(self.population.gold[:, value])

    def swap(self, chance, others):
        self.texts = np.where(self.random.random(self.size) < chance, others, self.texts)

    def share_topics(self, clusters, chance):
        topics = self.population.any(self.random, clusters.max() + 1)[clusters]
        self.swap(chance, self.population.on_the_topic_of(self.random, topics))

    def take(self, rows):
        self.columns = {name: column[rows] for name, column in self.columns.items()}
        self.texts, self.first, self.size = self.texts[rows], self.first[rows], len(rows)

    def source(self):
        columns, population = dict(self.columns), self.population
        scores = columns.pop("scores", population.scores[self.texts])
        table = {
            **{
                "row": np.arange(self.size),
                "status": ["ok"] * self.size,
                "values": [""] * self.size,
            },
            **dict(zip(NAMES, scores.T, strict=True)),
            "words": population.words[self.texts],
        }
        model = population.sidecar.model.model_copy(update=self.model)
        sidecar = population.sidecar.model_copy(update={"model": model})
        return ScoredTable.of(Table.of(pa.table(table | columns)), sidecar)


def longer(power):
    def draw(draft):
        draft.swap(draft.first, draft.any(draft.population.words**power))

    return draw


def confounded(draft):
    """The first group is older, and older people write more about security."""
    draft.swap((draft.columns["age"] - 20) / 120, draft.having(NAMES.index("Security: societal")))


def two_genres(draft):
    pair = draft.random.choice(len(draft.population.genres), 2, replace=False)
    drawn = [draft.random.choice(draft.population.genres[genre], draft.size) for genre in pair]
    draft.columns["scores"] = np.where(draft.first[:, None], *drawn)


def one_text_pasted(draft):
    rows, long = np.arange(draft.size), draft.population.words[draft.texts] >= 8
    rows[:50] = np.flatnonzero(draft.first & long)[-1]
    draft.take(rows)


def pasted_twice(draft):
    draft.take(np.r_[: draft.size - 1, : draft.size])


def user_ids(draft):
    draft.columns["user_id"], draft.clustered = draft.columns["cluster"], False


def yearly_topics(draft):
    """The first group, into which an effect may be planted, writes in the later years."""
    years = draft.random.integers(5, size=draft.size) + 5 * draft.first
    draft.columns["year"] = 2010 + years
    draft.share_topics(years, 0.2)


def documents(draft):
    """Their passages, of which each keeps all or as few as a fiftieth."""
    cluster = draft.columns["cluster"]
    kept = np.exp(draft.random.uniform(np.log(0.02), 0, cluster.max() + 1))[cluster]
    draft.take(
        np.flatnonzero(
            (draft.random.random(draft.size) < kept) | (np.diff(cluster, prepend=-1) > 0)
        )
    )
    draft.columns |= {"row": draft.columns["cluster"], "start": np.arange(draft.size)}
    draft.columns["words"], draft.clustered = np.full(draft.size, 20), False


def numbered_regions(draft):
    """The first group lives mostly in region 2, where people write more about security."""
    region = draft.random.integers(1, 4, draft.size)
    region[draft.first & (draft.random.random(draft.size) < 0.6)] = 2
    draft.columns["region"] = region
    draft.swap(0.4 * (region == 2), draft.having(NAMES.index("Security: societal")))


def refused_age(draft):
    draft.columns["age"][0] = 999


def missing_incomes(draft):
    """The groups differ only among the two fifths who give no income."""
    silent = draft.random.random(draft.size) < 0.4
    draft.columns["income"] = np.where(silent, np.nan, draft.random.lognormal(8, 0.5, draft.size))
    draft.swap(silent & draft.first, draft.having(NAMES.index("Security: societal")))


def interviewer(draft):
    """She speaks in a third of the passages, and asks the first group about nature."""
    asks = draft.random.random(draft.size) < 1 / 3
    draft.columns["speaker"] = np.where(asks, "Interviewer", "Respondent")
    draft.swap(asks & draft.first, draft.having(NAMES.index("Universalism: nature")))


def posts_and_letters(draft):
    draft.columns["words"] = np.ceil(draft.random.lognormal(np.where(draft.first, 2.3, 4.6), 0.3))


def uncalibrated(draft):
    draft.columns["scores"] = draft.population.scores[draft.texts] ** 0.2
    draft.model = {"calibrated": False}


def memorised(draft):
    """The model knows the labels of the 300 texts that the default seed would draw."""
    learnt = random_order(np.zeros(draft.size, np.intp), 1)[:300]
    scores = draft.population.scores[draft.texts]
    scores[learnt] = draft.population.gold[draft.texts[learnt]]
    draft.columns["scores"] = scores
    draft.model = {"training_texts": TrainingTexts.of(draft.columns["text"][learnt].tolist())}


def heavy_weight(draft):
    draft.columns["weight"] = np.where(np.arange(draft.size) == 0, 50.0, 1)


def two_columns(draft):
    """Women write more about security in every group, so there is no interaction."""
    draft.columns["sex"] = draft.random.choice(["f", "m"], draft.size)
    draft.swap(0.3 * (draft.columns["sex"] == "f"), draft.having(NAMES.index("Security: societal")))


@dataclass(frozen=True)
class Design:
    clusters: tuple[int, ...]
    """In each group."""
    rows: tuple[int, int] = (1, 1)
    """The least and the most in a cluster."""
    shared: bool = False
    """Each row falls into a group by itself, so clusters are in all of them."""
    before: Callable | None = None
    """Alters a draft before an effect is planted, so that its groups need not have the truth."""
    after: Callable | None = None
    coded: int = 0
    drawn_by: tuple[str, ...] = ()
    options: dict = field(default_factory=dict)
    shares: tuple[float, float] | None = None
    """Of the planted value in the two groups, for an effect that must be found."""

    def run(self, population, random, planted):
        draft = Draft(self, population, random)
        if self.before:
            self.before(draft)
        if planted and self.shares:
            draft.texts = draft.any(~population.gold[:, PLANTED])
            draft.swap(np.where(draft.first, *self.shares), draft.having(PLANTED))
        elif planted:
            draft.swap(SWAPPED * draft.first, draft.having(PLANTED))
        if self.after:
            self.after(draft)
        source, sheets = draft.source(), []
        if self.coded:
            sheet = study.sample(
                source,
                self.coded,
                by=self.drawn_by,
                seed=1 if self.after is memorised else int(random.integers(9999)),
            )
            codes = population.gold[draft.texts[sheet["row"].to_numpy()]].astype(int)
            coded = {
                "row": sheet["row"],
                "draw": sheet["draw"],
                **dict(zip(NAMES, codes.T, strict=True)),
            }
            sheets = [Table.of(pa.table(coded))]
        options = {"by": ("group",), "cluster": "cluster" if draft.clustered else None}
        return study.profile(source, study.ProfileOptions(**options | self.options), sheets)


EVEN, WEIGHTS, CENTRE = (500, 500), {"weights": "weight"}, {"centre": True}
ADJUSTED = WEIGHTS | {"adjust": ("age", "region")}
DESIGNS = {
    "500 against 500": Design(EVEN),
    "100 against 900": Design((100, 900)),
    "30 against 270": Design((30, 270)),
    "Five groups, of 30 to 400": Design((120, 30, 70, 200, 400)),
    "100 against 900, weighted": Design((100, 900), options=WEIGHTS),
    "100 against 900, centred": Design((100, 900), options=CENTRE),
    "One weight of 50 among 1,000": Design(EVEN, after=heavy_weight, options=WEIGHTS),
    "Two crossed columns": Design(EVEN, before=two_columns, options={"by": ("group", "sex")}),
    "Two genres that lack a value": Design(EVEN, after=two_genres),
    "The same, centred": Design(EVEN, after=two_genres, options=CENTRE),
    "An uncalibrated model, by ranks": Design(EVEN, after=uncalibrated),
    "2 clusters against 20": Design((2, 20), (10, 60)),
    "6 clusters against 20, weighted": Design((6, 20), (10, 60), options=WEIGHTS),
    "2 speakers against 3": Design((2, 3), (40, 300)),
    "5 speakers in both groups": Design((2, 3), (40, 300), shared=True),
    "40 respondents against 160, up to 10 answers each": Design((40, 160), (3, 10)),
    "40 repeating user ids, not named": Design((20, 20), (10, 40), after=user_ids),
    "One text pasted 50 times into 1,000": Design(EVEN, after=one_text_pasted),
    "A table pasted in twice, plus one row": Design((250, 251), after=pasted_twice),
    "32 documents of 4 to 200 passages": Design((16, 16), (200, 200), after=documents),
    "16 documents of 4 to 200 passages": Design((8, 8), (200, 200), after=documents),
    "An interviewer asks one group about a value": Design((20, 20), (20, 30), after=interviewer),
    "One group writes longer texts": Design((600, 1400), before=longer(1)),
    "One group writes slightly longer texts": Design((300, 700), before=longer(0.2)),
    "Short posts against long letters, 60% against 9%": Design(
        (100, 100), after=posts_and_letters, shares=(0.6, 0.09)
    ),
    "Adjusted for a confounder, weighted": Design((300, 700), before=confounded, options=ADJUSTED),
    "Adjusted for regions coded 1, 2, 3": Design(
        EVEN, before=numbered_regions, options={"adjust": ("region",)}
    ),
    "Adjusted for an income that 40% lack": Design(
        EVEN, before=missing_incomes, options={"adjust": ("income",)}
    ),
    "A trend, with 200 respondents": Design((60, 140), (2, 6), options={"trend": "age", "by": ()}),
    "A trend, with an age of 999 declared": Design(
        EVEN, after=refused_age, options={"trend": "age", "by": (), "missing": ("999",)}
    ),
    "A trend in 10 years, a fifth of each on one topic": Design(
        EVEN, before=yearly_topics, options={"trend": "year", "by": ()}
    ),
    "The same, with `--over`": Design(
        EVEN, before=yearly_topics, options={"over": "year", "by": ()}
    ),
    "300 coded, groups of 50% and 50%": Design((1000, 1000), coded=300),
    "300 coded, groups of 10% and 90%, 71% against 1%": Design(
        (200, 1800), coded=300, shares=(0.71, 0.011)
    ),
    "The same, drawn by group": Design((200, 1800), coded=300, drawn_by=("group",)),
    "300 coded, 10 speeches against 12": Design((10, 12), (40, 120), coded=300),
    "300 coded, after the model was trained on 300": Design(
        (1000, 1000), after=memorised, coded=300
    ),
    "300 coded, centred": Design((600, 1400), coded=300, options=CENTRE),
    "300 coded, adjusted, weighted and clustered": Design(
        (150, 250), (2, 8), before=confounded, coded=300, options=ADJUSTED
    ),
}
