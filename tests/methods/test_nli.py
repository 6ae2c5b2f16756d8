import numpy as np
import pytest
import tiny
import torch
from support import NATURE, SAFETY
from transformers import AutoModelForSequenceClassification

from axiolens import Argument, Detector
from axiolens.detection.loading import load_scorer
from axiolens.errors import AxiolensError
from axiolens.methods.base import method_of
from axiolens.methods.nli import PairSampler
from axiolens.methods.options import NliOptions
from axiolens.models.decisions import Calibration
from axiolens.models.folder import ModelFolder
from axiolens.networks.hardware import Hardware
from axiolens.networks.scorer import tensors
from axiolens.progress import Reporter
from axiolens.taxonomy import Taxonomy, schwartz
from axiolens.training.data.splits import read_splits
from axiolens.training.output.zero_shot import neutral_texts
from axiolens.training.recipe import read_recipe
from axiolens.training.start import start
from axiolens.training.train import train
from axiolens.training.training_set import make_epochs, output_levels

ZERO_SHOT = {"method": "nli", "training.epochs": 0}


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1)])
def test_the_logit_is_entailment_minus_contradiction_found_by_name(
    tmp_path, taxonomy_file, order, monkeypatch
):
    monkeypatch.setattr(Hardware, "choose", lambda *_: Hardware(torch.device("cpu"), False))
    classes = dict(zip(order, ["entailment", "neutral", "contradiction"], strict=True))
    backbone = tiny.backbone(tmp_path / "backbone", nli_classes=classes)
    tiny.train(backbone, None, tmp_path / "m", ZERO_SHOT | {"taxonomy": str(taxonomy_file)})
    folder, text = ModelFolder.open(tmp_path / "m"), [Argument("the forest")]
    layout = folder.layout()
    feeds = layout.feeds([layout.input(layout.windows(text)[0][0], value) for value in range(3)])
    with torch.no_grad():
        own = AutoModelForSequenceClassification.from_pretrained(backbone)(**tensors(feeds, "cpu"))
    expected = own.logits[:, order[0]] - own.logits[:, order[2]]
    assert load_scorer(folder).logits(text)[0] == pytest.approx(expected.numpy(), abs=1e-6)


def test_a_new_head_learns_and_then_takes_another_taxonomy(tmp_path, bert, labelled, taxonomy_file):
    changes = {"method": "nli", "taxonomy": str(taxonomy_file), "training.epochs": 20}
    assert tiny.figures(tiny.train(bert, labelled, tmp_path / "m", changes))["mean_f1"] > 0.9
    (tmp_path / "t.toml").write_text(
        'values = [{name = "Police", hypothesis = "This text is about Safety: the police."}]'
    )
    changes = ZERO_SHOT | {"taxonomy": str(tmp_path / "t.toml"), "nli.controls": "The town."}
    other = tiny.train(tmp_path / "m", None, tmp_path / "other", changes)
    assert not other.network.layout.controls and other.levels["value"] == Calibration.plain(1)
    found = Detector(tmp_path / "other", any_language=True).detect_many(
        ["the police now", "the town now"]
    )
    assert [one.values for one in found] == [["Police"], []]


def test_the_papers_hypotheses_are_one_frame_around_the_names_of_the_finer_values():
    method, main = method_of(read_recipe("nli-paper")), schwartz().level()
    said = dict(zip(main.names, method.labels([main]), strict=True))
    assert {
        name: said[name].removeprefix("This sentence is about ")
        for name in ("Hedonism", "Power: dominance", "Tradition", "Stimulation")
    } == {
        # These three are word for word as in the paper's Table 1.
        "Hedonism": "having pleasure.",
        "Power: dominance": "having influence or having the right to command.",
        "Tradition": "respecting traditions or holding religious faith.",
        "Stimulation": "having an exciting life, having a varied life or being daring.",
    }
    assert method.labels([Taxonomy.flat(["Cost"]).level()]) == ("This sentence is about Cost.",)
    assert method_of(read_recipe("nli")).labels([main])[0] == main.values[0].hypothesis


def test_the_papers_recipe_learns_keeps_the_best_epoch_and_decides_at_one_half(
    tmp_path, nli_bert, labelled
):
    changes = [f"backbone={nli_bert}", "export.format=safetensors", "training.precision=float32"]
    # Its weights start at random, and there are few steps.
    changes += ["training.learning_rate=3e-3", "training.epochs=14", "training.warmup=10"]
    recipe = read_recipe("nli-paper", [*changes, "training.dropout=0"])
    trained = train(recipe, labelled, tmp_path / "m", Reporter(quiet=True))
    assert tiny.figures(trained)["mean_f1"] > 0.8  # yes to everything has 0.5
    scores = trained.training["scores"]
    assert scores[trained.training["kept_epoch"] - 1] == max(scores) > scores[0]
    assert trained.levels["value"].thresholds == (0.5, 0.5, 0.5) and not trained.calibrated


def test_without_labels_a_value_is_set_against_controls_and_neutral_texts(
    tmp_path, nli_bert, taxonomy_file, monkeypatch
):
    monkeypatch.setattr(Hardware, "choose", lambda *_: Hardware(torch.device("cpu"), False))
    changes = ZERO_SHOT | {"taxonomy": str(taxonomy_file)}
    plain = tiny.train(nli_bert, None, tmp_path / "plain", changes)
    assert plain.levels["value"] == Calibration.plain(3)

    # With two values' own hypotheses as the controls, the plain model says what to expect.
    changes["nli.controls"] = plain.network.layout.labels[1:]
    rule = tiny.train(nli_bert, None, tmp_path / "m", changes).levels["value"]
    before, after = (
        load_scorer(ModelFolder.open(tmp_path / name)).logits(neutral_texts())
        for name in ("plain", "m")
    )
    assert after == pytest.approx(before - before[:, 1:].mean(1, keepdims=True), abs=1e-6)
    assert rule.intercepts == pytest.approx(-np.quantile(after, 0.9, axis=0), abs=1e-4)
    assert any(rule.intercepts)
    assert "higher than in 90%" in (tmp_path / "m" / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ('{name = "A", description = " "}', "these have none: 'A'"),
        ('{name = "A", description = "x"}, {name = "B", description = "X"}', "same description"),
        ('{name = "A", description = "x"}', "needs an NLI head"),
    ],
)
def test_zero_shot_mistakes_are_named(tmp_path, bert, values, cause):
    (tmp_path / "t.toml").write_text(f"values = [{values}]")
    with pytest.raises(AxiolensError, match=cause):
        tiny.train(bert, None, tmp_path / "m", ZERO_SHOT | {"taxonomy": str(tmp_path / "t.toml")})


def test_zero_shot_with_a_real_model(cli, tmp_path):
    values = (
        '{name = "Nature", description = "Protecting the environment."}, '
        '{name = "Crime", description = "Policing and public safety."}'
    )
    (tmp_path / "t.toml").write_text(f"values = [{values}]")
    cli("train", "zero-shot", "--taxonomy", tmp_path / "t.toml", "-o", tmp_path / "m")
    assert "uncalibrated" in cli("detect", "--text", NATURE, "--model", tmp_path / "m").err
    found = Detector(tmp_path / "m").detect_many([NATURE, SAFETY])
    assert [one.values[0] for one in found] == ["Nature", "Crime"]


def test_sampling_keeps_every_positive_and_hard_negatives_are_the_usual_companions():
    gold = np.array([[1, 1, 0, 0, 0]] * 100 + [[1, 0, 0, 0, 0]] * 400, bool)
    shares = {}
    for sampling in ("uniform", "hard"):
        sampler = PairSampler(
            np.stack([gold, ~gold], axis=1).astype(np.float32),
            NliOptions(negatives=1, sampling=sampling),
        )
        rows, values = np.array([pair[:2] for pair in sampler.draw(np.random.default_rng(0))]).T
        assert len(rows) == sampler.size == 1100 and gold[rows, values].sum() == 600
        shares[sampling] = (values[rows >= 100] == 1).sum() / 400
    assert shares["uniform"] < 0.35 and shares["hard"] > 0.7


def columns_met(backbone, data, changes):
    """The outputs that an epoch on the shared task's training split pulls on."""
    recipe, reporter = tiny.recipe(backbone, {"method": "nli"} | changes), Reporter(quiet=True)
    splits = read_splits(data / "valueeval23", recipe, reporter)
    layout = start(recipe, splits.taxonomy, output_levels(recipe, splits), None).layout
    batches = make_epochs(recipe, splits, layout, reporter).batches(0)
    return {example.tokens.column for batch in batches for example in batch}


def test_a_held_out_value_and_its_members_are_in_no_pair(bert, data):
    names = schwartz().level().names + schwartz().fine.names
    changes = {"data.limit": 5, "nli.hypotheses": "both"}
    assert columns_met(bert, data, changes) == set(range(74))
    met = columns_met(bert, data, changes | {"nli.held_out": "Tradition"})
    assert [name for column, name in enumerate(names) if column not in met] == [
        "Tradition",
        "Be respecting traditions",
        "Be holding religious faith",
    ]
    with pytest.raises(AxiolensError, match="Did you mean 'Tradition'"):
        columns_met(bert, data, {"nli.held_out": "Traditions"})
