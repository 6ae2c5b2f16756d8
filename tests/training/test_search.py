import pytest
import tiny
from support import read_csv

from axiolens import Detector
from axiolens.errors import InputError, RecipeError
from axiolens.progress import Reporter
from axiolens.training import loop
from axiolens.training.recipe import read_recipe
from axiolens.training.search.plan import read_search
from axiolens.training.search.run import run_search

SEARCH = """
sampler = "random"
prune_after = 1
[[phases]]
trials = 6
space = { training.learning_rate = { low = 1e-5, high = 1e-2, log = true } }
[[phases]]
trials = 1
space = { training.batch_size = [32, 64], training.warmup = { low = 1, high = 4 }, seed = 3 }
"""


def test_the_papers_search():
    search = read_search("nli-paper", read_recipe("nli-paper"))
    assert ([phase.trials for phase in search.phases], search.finalists) == ([90, 50], 2)
    assert read_search("rates", read_recipe("classifier"), 3).phases[0].trials == 3


@pytest.mark.parametrize(
    ("space", "cause"),
    [
        ("training.learning_rat = [1e-3]", "Did you mean 'learning_rate'"),
        ("training.dropout = { low = 0.5, high = 2.0 }", "less than or equal to 1"),
        ("training.dropout = { low = 0.5, high = 0.1 }", "low < high"),
        ("training.dropout = { low = 0.1, hihg = 0.5 }", "Did you mean 'high'"),
        ("data.limit = [10, 20]", "same in all trials"),
    ],
)
def test_a_bad_space_is_refused_before_training(tmp_path, space, cause):
    (tmp_path / "s.toml").write_text(f"[[phases]]\ntrials = 2\n[phases.space]\n{space}")
    with pytest.raises(RecipeError, match=cause):
        read_search(str(tmp_path / "s.toml"), read_recipe("classifier"))


def test_a_search_prunes_resumes_and_trains_the_best(tmp_path, bert, labelled, monkeypatch):
    (tmp_path / "s.toml").write_text(SEARCH)
    base = tiny.recipe(bert, {"training.epochs": 2})
    search = read_search(str(tmp_path / "s.toml"), base)

    def run(name, recipe=base):
        return list(
            run_search(search, recipe, labelled, tmp_path / name, Reporter(quiet=True)).rows()
        )

    whole, backward, steps = run("whole"), loop._backward, []

    def dying(*arguments):
        steps.append(1)
        if len(steps) == 18:
            raise KeyboardInterrupt
        return backward(*arguments)

    monkeypatch.setattr(loop, "_backward", dying)
    with pytest.raises(KeyboardInterrupt):
        run("broken")
    assert run("broken") == whole
    trials = read_csv(tmp_path / "broken" / "trials.csv")
    assert {(t["state"], t["epochs"]) for t in trials} == {("complete", "2"), ("pruned", "1")}
    best = max(trials, key=lambda trial: float(trial["score"]))
    assert Detector(tmp_path / "broken" / best["model"]).calibrated
    assert "training.learning_rate" in (tmp_path / "broken" / "trials.svg").read_text()
    with pytest.raises(InputError, match="another recipe"):
        run("broken", tiny.recipe(bert))
