"""`axiolens tune`: Optuna's search, one study on disk for each phase."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import optuna
from filelock import FileLock, Timeout
from optuna.trial import TrialState

from axiolens.errors import DivergedError, InputError
from axiolens.files import atomic
from axiolens.overwriting import check_folder
from axiolens.progress import Reporter
from axiolens.reports.model_charts import trials_chart
from axiolens.sources.table import Table
from axiolens.sources.writing import save_table
from axiolens.stamps import changed, stamp
from axiolens.training.checkpoint import remove_checkpoint
from axiolens.training.data.splits import Splits, read_splits
from axiolens.training.experiment import Experiment, data_hashes
from axiolens.training.recipe import Recipe
from axiolens.training.search.plan import Phase, Range, Search, varied
from axiolens.training.train import train

_STUDY, _LOCK = "study.sqlite", "study.lock"
_ENDED = (TrialState.COMPLETE, TrialState.PRUNED)


@dataclass(frozen=True)
class Outcome:
    phase: int
    number: int
    pruned: bool
    score: float | None
    """The best epoch's, by the recipe's `training.select`. A run that diverged has none."""
    epochs: int
    settings: dict[str, Any]

    @property
    def name(self) -> str:
        return f"phase-{self.phase}-trial-{self.number}"


def run_search(
    search: Search,
    base: Recipe,
    data: Path,
    output: Path,
    reporter: Reporter,
    *,
    force: bool = False,
) -> Table:
    """Run the trials that are still owed, train the finalists, and return the table of trials."""
    if not (output / _LOCK).exists() and not (output / _STUDY).exists():
        check_folder(output, lambda _: (), force=force, inputs=[data])
    splits = read_splits(data, base, reporter)
    output.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(output / _LOCK).acquire(blocking=False)
    except Timeout as error:
        raise InputError(f"Another search is running in {output}. Wait for it to end.") from error
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    with lock:
        runner = _Runner(search, base, splits, output, reporter)
        outcomes = [o for n, phase in enumerate(search.phases, 1) for o in runner.phase(n, phase)]
        complete = [outcome for outcome in outcomes if not outcome.pruned]
        finalists = sorted(complete, key=lambda o: -(o.score or 0))[: search.finalists]
        save_table(_table(outcomes, finalists), output / "trials.csv")
        measure = "map" if base.training.select == "last" else base.training.select
        points = [(o.phase, o.score, o.pruned, o.settings) for o in outcomes if o.score is not None]
        with atomic(output / "trials.svg") as draft:
            draft.write_text(trials_chart(points, measure), encoding="utf-8")
        for outcome in finalists:
            if not (output / outcome.name).exists():
                reporter.note(f"Training {outcome.name} in full")
                train(varied(base, outcome.settings), data, output / outcome.name, reporter)
    return _table(outcomes, finalists)


@dataclass(frozen=True)
class _Runner:
    search: Search
    base: Recipe
    splits: Splits
    output: Path
    reporter: Reporter

    def phase(self, number: int, phase: Phase) -> list[Outcome]:
        study = self._study(number, phase)
        for cut_off in study.get_trials(states=[TrialState.RUNNING]):
            study.tell(cut_off.number, state=TrialState.FAIL)
            study.enqueue_trial(cut_off.params)
        while (done := len(study.get_trials(states=_ENDED))) < phase.trials:
            # A seed for each trial, or a resumed search would draw its first settings again.
            kinds = {"tpe": optuna.samplers.TPESampler, "random": optuna.samplers.RandomSampler}
            study.sampler = kinds[self.search.sampler](seed=self.base.seed + 10_000 * number + done)
            self.reporter.note(f"Phase {number}, trial {done + 1} of {phase.trials}")
            self._try(study, phase, self.output / f"phase-{number}-trial-{done + 1}.checkpoint")
        return [
            Outcome(
                number,
                position,
                trial.state == TrialState.PRUNED,
                max(trial.intermediate_values.values(), default=None),
                len(trial.intermediate_values),
                trial.user_attrs["settings"],
            )
            for position, trial in enumerate(study.get_trials(states=_ENDED), 1)
        ]

    def _study(self, number: int, phase: Phase) -> optuna.Study:
        study = optuna.create_study(
            storage=f"sqlite:///{self.output.resolve() / _STUDY}",
            study_name=f"phase-{number}",
            direction="maximize",
            pruner=optuna.pruners.MedianPruner(n_startup_trials=self.search.prune_after),
            load_if_exists=True,
        )
        parts = {
            "recipe": self.base.model_dump(mode="json", exclude_defaults=True),
            "search space": [phase.model_dump(mode="json")["space"], self.search.trial_epochs],
            "set of data": data_hashes(self.base, self.splits),
        }
        now = stamp(parts)
        if other := changed(now | study.user_attrs, now):
            raise InputError(f"{self.output} is of another {other[0]}. Choose another output.")
        for part, digest in now.items():
            study.set_user_attr(part, digest)
        return study

    def _try(self, study: optuna.Study, phase: Phase, scratch: Path) -> None:
        trial = study.ask()
        settings = {key: _suggest(trial, key, entry) for key, entry in phase.space.items()}
        trial.set_user_attr("settings", settings)
        short = {"training.epochs": self.search.trial_epochs} if self.search.trial_epochs else {}
        recipe = varied(self.base, short | settings)

        def on_epoch(epoch: int, score: float) -> None:
            trial.report(score, epoch)
            if epoch + 1 < recipe.training.epochs and trial.should_prune():
                raise optuna.TrialPruned

        try:
            scores = Experiment(recipe, self.splits, scratch, self.reporter).run(on_epoch).scores
        except (optuna.TrialPruned, DivergedError):
            study.tell(trial, state=TrialState.PRUNED)
        else:
            for epoch in set(range(len(scores))) - study.trials[-1].intermediate_values.keys():
                trial.report(scores[epoch], epoch)  # those from before a kill
            study.tell(trial, max(scores))
        remove_checkpoint(scratch)


def _suggest(trial: optuna.Trial, key: str, entry: Any) -> Any:
    if isinstance(entry, list):
        return trial.suggest_categorical(key, entry)
    if not isinstance(entry, Range):
        return entry
    step = entry.step or 1
    if isinstance(entry.low, int) and isinstance(entry.high, int) and isinstance(step, int):
        return trial.suggest_int(key, entry.low, entry.high, step=step, log=entry.log)
    return trial.suggest_float(key, entry.low, entry.high, step=entry.step, log=entry.log)


def _table(outcomes: list[Outcome], finalists: list[Outcome]) -> Table:
    keys = list(dict.fromkeys(key for outcome in outcomes for key in outcome.settings))
    rows = [
        [
            *(o.phase, o.number, "pruned" if o.pruned else "complete", o.score, o.epochs),
            *map(o.settings.get, keys),
            o.name if o in finalists else None,
        ]
        for o in outcomes
    ]
    columns = ["phase", "trial", "state", "score", "epochs", *keys, "model"]
    return Table.from_cells("The trials", columns, rows)
