"""The labelled data of a run, split by topic."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from axiolens.datasets.labelled import LabelledArguments
from axiolens.datasets.valueeval import read_split
from axiolens.errors import InputError, RecipeError, listing
from axiolens.progress import Reporter
from axiolens.sources.options import ReadOptions
from axiolens.study.coding.labels import read_labels
from axiolens.taxonomy import Taxonomy, read_taxonomy, schwartz
from axiolens.training.recipe import Recipe

MODEL_WRITTEN = "model-written"
MODEL_WRITTEN_FILE = Path(__file__).with_name("model-written.tsv")
FEW_EXAMPLES = 20
_LEAST_TOPICS = 10
_SELECTION_SHARE = 0.15  # of what is not held out
_PAPER_SHARES = (0.55, 0.25, 0.20)


@dataclass(frozen=True)
class Splits:
    taxonomy: Taxonomy
    training: LabelledArguments
    selection: LabelledArguments
    """Where the best epoch is chosen."""
    held_out: LabelledArguments
    """Where decisions are fitted and figures measured."""
    held_out_name: str
    other_domains: dict[str, LabelledArguments] = field(default_factory=dict)
    extra: list[LabelledArguments] = field(default_factory=list)
    agreement: dict[str, LabelledArguments] = field(default_factory=dict)
    """Tables, by name, whose labels the finished model is compared with."""
    calibration: LabelledArguments | None = None
    """Texts of many kinds, on which the scores of a text without a conclusion are calibrated."""

    @property
    def measured(self) -> set[str]:
        """The texts that the model is measured or calibrated on, and so must not learn from."""
        parts = [self.held_out, self.selection, self.calibration]
        parts += [*self.other_domains.values(), *self.agreement.values()]
        return {argument.premise.strip() for part in parts if part for argument in part.arguments}

    @property
    def files(self) -> list[Path]:
        parts = [self.training, self.held_out, *self.other_domains.values(), *self.extra]
        return list(dict.fromkeys(file for part in parts for file in part.files))


def read_splits(
    path: Path, recipe: Recipe, reporter: Reporter, options: ReadOptions | None = None
) -> Splits:
    """A folder of the shared task's files, or one table, which is split here."""
    taxonomy = read_taxonomy(Path(recipe.taxonomy)) if recipe.taxonomy else None
    others = {}
    also_learnt: list[LabelledArguments] = []
    if path.is_dir():
        taxonomy = taxonomy or schwartz()
        training, held_out = (read_split(path, s, taxonomy) for s in ("training", "validation"))
        selection, name = held_out, "the validation split"
        if recipe.data.resplit:
            training, selection, held_out = split(training + held_out, _PAPER_SHARES)
            name = "the last 20% of a re-split of training plus validation"
        elif share := recipe.data.learn_validation:
            *also_learnt, held_out = split(held_out, (share, 1 - share))
            selection, name = held_out, f"the last {1 - share:.0%} of the validation split"
        if (path / "labels-validation-zhihu.tsv").exists():
            others["zhihu"] = read_split(path, "validation-zhihu", taxonomy)
    else:
        settings = recipe.data
        taxonomy, rows, notes = read_labels(
            path,
            taxonomy,
            text_column=settings.text_column,
            label_columns=settings.labels,
            grades=settings.grades,
            options=options,
        )
        for note in notes + _rare_labels(rows, taxonomy):
            reporter.note(note)
        training, selection, held_out = _split_table(rows, recipe)
        name = f"{settings.validation_share:.0%} of the table, held out"
        if rows.soft:
            name += ", with its soft labels rounded"
    if len(set(held_out.topics)) < 2 or not held_out.labels[taxonomy.main].any():
        raise InputError(f"{path} leaves too few labelled texts to validate on. Add more.")
    measured = {argument.premise for part in (selection, held_out) for argument in part.arguments}
    extra = [_table(source, taxonomy, recipe, measured, reporter) for source in recipe.data.extra]
    learnt = {
        argument.premise for part in (training, *also_learnt, *extra) for argument in part.arguments
    }
    agreement = {
        Path(source).stem: _table(source, taxonomy, recipe, learnt, reporter)
        for source in recipe.data.agreement
    }
    if bare := [name for name, rows in agreement.items() if not rows.labels[taxonomy.main].any()]:
        raise InputError(f"data.agreement: no labelled text is left in {listing(bare)}.")
    parts = [_table(name, taxonomy, recipe, learnt, reporter) for name in recipe.data.calibration]
    calibration = sum(parts[1:], parts[0]) if parts else None
    if calibration is not None and not calibration.labels[taxonomy.main].any():
        raise InputError("data.calibration: no labelled text is left that is not also learnt from.")
    training = sum(also_learnt, _subset(training, recipe.data.limit))
    selection = _subset(selection, recipe.training.select_on)
    return Splits(
        taxonomy, training, selection, held_out, name, others, extra, agreement, calibration
    )


def _split_table(rows: LabelledArguments, recipe: Recipe) -> list[LabelledArguments]:
    """The best epoch is chosen on rows of its own, or the card's figures would flatter it."""
    share, settings = recipe.data.validation_share, recipe.training
    if settings.select == "last" or not settings.epochs:
        training, held_out = split(rows, (1 - share, share))
        return [training, held_out, held_out]
    chosen_on = _SELECTION_SHARE * (1 - share)
    return split(rows, (1 - share - chosen_on, chosen_on, share))


def split(rows: LabelledArguments, shares: tuple[float, ...]) -> list[LabelledArguments]:
    """Parts that share no topic. They ignore the seed, so that runs can be compared."""
    names = sorted(set(rows.topics))
    if len(names) < _LEAST_TOPICS:
        raise InputError(
            f"{rows.files[0]} has {len(names)} different texts or conclusions. "
            f"Holding some out takes at least {_LEAST_TOPICS}."
        )
    place = dict(zip(names, np.random.default_rng(0).permutation(len(names)), strict=True))
    places = np.array([place[topic] for topic in rows.topics])
    sizes = np.bincount(places)
    part = np.searchsorted(np.cumsum(shares), (sizes.cumsum() - sizes / 2) / len(rows))[places]
    return [rows.take(np.flatnonzero(part == number).tolist()) for number in range(len(shares))]


def fixed_sample(count: int, size: int) -> list[int]:
    """At most `size` of `count` row numbers, in order and the same whatever the run's seed."""
    return sorted(np.random.default_rng(0).permutation(count)[:size].tolist())


def _subset(rows: LabelledArguments, size: int | None) -> LabelledArguments:
    return rows if size is None else rows.take(fixed_sample(len(rows), size))


def _table(
    source: str, taxonomy: Taxonomy, recipe: Recipe, taken: set[str], reporter: Reporter
) -> LabelledArguments:
    """A further table, without the texts in `taken`: none is both learnt from and measured on."""
    path = MODEL_WRITTEN_FILE if source == MODEL_WRITTEN else Path(source)
    try:
        _, rows, notes = read_labels(path, taxonomy, grades=recipe.data.grades)
    except InputError as error:
        if source != MODEL_WRITTEN:
            raise
        raise RecipeError(
            "This recipe also learns from bundled examples of Schwartz's values, but the data has "
            f"other values: {listing(taxonomy.level().names)}. Use the recipe own-labels, or "
            "leave the examples out with --set 'data.extra=[]'."
        ) from error
    kept = [row for row, argument in enumerate(rows.arguments) if argument.premise not in taken]
    if len(kept) < len(rows):
        notes.append(f"{path}: left out {len(rows) - len(kept):,} texts that another part has")
    for note in notes if source != MODEL_WRITTEN else ():
        reporter.note(note)
    return rows.take(kept)


def _rare_labels(rows: LabelledArguments, taxonomy: Taxonomy) -> list[str]:
    counts = zip(taxonomy.level().names, rows.labels[taxonomy.main].sum(0), strict=True)
    if rare := [f"{name} ({count})" for name, count in counts if count < FEW_EXAMPLES]:
        return [
            f"Warning: with fewer than {FEW_EXAMPLES} examples, these labels will be learnt and "
            f"measured poorly: {listing(rare, most=50)}"
        ]
    return []
