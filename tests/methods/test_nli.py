import numpy as np
import pytest
import tiny
import torch
from support import NATURE, SAFETY
from transformers import AutoModelForSequenceClassification

from axiolens import Argument, Detector
from axiolens.detection.loading import load_scorer
from axiolens.errors import AxiolensError
from axiolens.models.folder import ModelFolder
from axiolens.networks.hardware import Hardware
from axiolens.networks.scorer import tensors
from axiolens.progress import Reporter
from axiolens.taxonomy import schwartz
from axiolens.training.data.lessons import make_epochs, output_levels
from axiolens.training.data.pairs import PairSampler
from axiolens.training.data.splits import read_splits
from axiolens.training.data.targets import gold_targets
from axiolens.training.recipe import NliOptions, read_recipe
from axiolens.training.start import start
from axiolens.training.train import train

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
    tiny.train(
        tmp_path / "m", None, tmp_path / "other", ZERO_SHOT | {"taxonomy": str(tmp_path / "t.toml")}
    )
    found = Detector(tmp_path / "other", any_language=True).detect_many(
        ["the police now", "the town now"]
    )
    assert [one.values for one in found] == [["Police"], []]


def test_the_papers_recipe_keeps_the_best_epoch_and_decides_at_one_half(
    tmp_path, labelled, taxonomy_file
):
    classes = dict(enumerate(["entailment", "neutral", "contradiction"]))
    backbone = tiny.backbone(tmp_path / "backbone", nli_classes=classes)
    changes = [f"backbone={backbone}", f"taxonomy={taxonomy_file}", "export.format=safetensors"]
    recipe = read_recipe("nli-paper", changes)
    manifest = train(recipe, labelled, tmp_path / "m", Reporter(quiet=True)).manifest
    scores = manifest.training["scores"]
    assert len(scores) == 4 and scores[manifest.training["kept_epoch"] - 1] == max(scores)
    assert manifest.levels["value"].thresholds == (0.5, 0.5, 0.5) and not manifest.calibrated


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
            gold_targets(gold, np.ones(5)), NliOptions(negatives=1, sampling=sampling)
        )
        rows, values = sampler.draw(np.random.default_rng(0)).T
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
