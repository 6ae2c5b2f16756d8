"""Models that also learn from validation, and what is then said of their figures."""

import tiny

from axiolens.progress import Reporter
from axiolens.training.data.splits import read_splits


def test_a_final_model_learns_from_validation_but_not_from_what_it_is_measured_on(data, bert):
    recipe = tiny.recipe(bert, {"data.learn_validation": 0.7, "data.limit": 100})
    splits = read_splits(data / "valueeval23", recipe, Reporter(quiet=True))
    assert len(splits.training) + len(splits.held_out) == 100 + 1896
    assert 450 < len(splits.held_out) < 700
    assert not set(splits.training.topics) & set(splits.held_out.topics)


def test_figures_on_texts_that_a_model_or_its_parent_learnt_are_marked(cli, data, bert, tmp_path):
    (small := tmp_path / "data").mkdir()
    for split in ("training", "validation"):
        for path in (data / "valueeval23").glob(f"*-{split}.tsv"):
            (small / path.name).write_bytes(b"".join(path.read_bytes().splitlines(True)[:100]))

    def card(name, parent, share):
        changes = {"training.epochs": 1, "data.learn_validation": share}
        tiny.train(parent, small, tmp_path / name, changes)
        return (tmp_path / name / "README.md").read_text(encoding="utf-8")

    final = card("final", bert, 0.5)
    assert "do not evaluate it on the whole" in final and "optimistic" not in final
    assert "optimistic" in card("on-all", tmp_path / "final", 0)
    assert "optimistic" in card("grandchild", tmp_path / "on-all", 0)
    assert "optimistic" not in card("on-the-rest", tmp_path / "final", 0.5)

    run = ["detect", small / "arguments-validation.tsv", "--layout", "run", "--model"]
    assert "learnt from 50% of" in cli(*run, tmp_path / "final").err
    assert "learnt from" not in cli(*run, tmp_path / "on-all").err
