"""What `train` and the card tell a user, and why `train` refuses."""

from statistics import mean

import pytest
import tiny
from support import write_csv

from axiolens.errors import RecipeError
from axiolens.training.output.card import cautions


def card(folder):
    return (folder / "README.md").read_text(encoding="utf-8")


def test_it_names_the_model_that_training_started_from(tmp_path, bert, labelled):
    tiny.train(bert, labelled, tmp_path / "first", {"training.epochs": 1})
    tiny.train(tmp_path / "first", labelled, tmp_path / "second", {"training.epochs": 1})
    assert "Starts from" not in card(tmp_path / "first")
    assert "| Starts from | The model first |" in card(tmp_path / "second")


def test_it_lists_what_an_nli_model_is_asked(tmp_path, nli_bert, taxonomy_file):
    changes = {"method": "nli", "training.epochs": 0, "taxonomy": str(taxonomy_file)}
    model = tiny.train(nli_bert, None, tmp_path / "m", changes)
    for name, asked in zip(model.taxonomy.level().names, model.network.layout.labels, strict=True):
        assert f"| {name} | {asked} |" in card(tmp_path / "m")
    assert not cautions(model)


def test_weak_and_hardly_measured_values_are_named(cli, tmp_path, bert):
    # Every text is Common, and nothing in a text tells whether it is Rare.
    rows = [[f"the town {'now ' * i}", 1, int(i % 9 == 0)] for i in range(90)]
    table = write_csv(tmp_path / "coded.csv", ["text", "Common", "Rare"], rows)
    settings = [f"backbone={bert}", "training.epochs=1", "export.format=safetensors"]
    settings.append("training.precision=float32")  # the same on every processor
    options = [part for setting in settings for part in ("--set", setting)]
    said = cli("train", "own-labels", "--data", table, "-o", tmp_path / "m", *options).out
    for text in (said, card(tmp_path / "m")):
        assert "with an F1 under 0.4: Rare." in text
        assert "on fewer than 10 texts that have them: Rare." in text


def test_a_model_that_learnt_nothing_is_set_against_guessing(tmp_path, bert, labelled):
    fixed = {"decision.calibrate": False, "decision.thresholds": "fixed"}
    stalled = fixed | {"training.epochs": 1, "training.learning_rate": 1e-9}
    figures = tiny.figures(tiny.train(bert, labelled, tmp_path / "stalled", stalled))
    share = mean(f["support"] for f in figures["per_value"].values()) / figures["arguments"]
    assert f"every value has an F1 of {2 * share / (share + 1):.3f}." in card(tmp_path / "stalled")
    assert "a threshold that is not fitted" in card(tmp_path / "stalled")
    tiny.train(bert, labelled, tmp_path / "learnt")
    assert "guessing" not in card(tmp_path / "learnt")
    assert "not fitted" not in card(tmp_path / "learnt")


def test_the_bundled_examples_are_not_blamed_for_other_values(tmp_path, bert, labelled):
    with pytest.raises(RecipeError, match="examples of Schwartz's values, but the data has other"):
        tiny.train(bert, labelled, tmp_path / "m", {"data.extra": "model-written"})
