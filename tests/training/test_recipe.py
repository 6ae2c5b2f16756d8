import numpy as np
import pytest
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from axiolens.training.data.targets import gold_targets, positive_weights
from axiolens.training.losses import cross_entropy
from axiolens.training.optimiser import rate_share
from axiolens.training.recipe import BUILT_IN, Loss, Training, read_recipe


@pytest.mark.parametrize("path", sorted(BUILT_IN.glob("*.toml")), ids=lambda path: path.stem)
def test_built_in_recipes_are_valid(path):
    needed = {"accurate": "members=default"}.get(path.stem, "distil.teachers=default")
    assert read_recipe(path.stem, ["seed=7", needed]).seed == 7


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["default"], "--set distil.teachers=FOLDER"),
        (["clasifier"], "Did you mean 'classifier'"),
        (["classifier", "--set", "training.epoch=2"], "Did you mean 'epochs'"),
        (["classifier", "--set", "training.learning_rate=-1"], "greater than 0"),
        (["classifier", "--set", "epochs"], "KEY=VALUE"),
        (["classifier", "--set", "backbone=./no/such/folder"], "Cannot load the backbone"),
    ],
)
def test_a_mistake_is_named_before_training(cli, labelled, tmp_path, words, cause):
    assert cause in cli("train", *words, "--data", labelled, "-o", tmp_path / "m", fails=True).error
    assert not list(tmp_path.iterdir())


def test_the_rate_warms_up_and_decays():
    shares = [rate_share(step, 6, Training(warmup=2)) for step in range(6)]
    assert shares == [0.5, 1, 1, 0.75, 0.5, 0.25]


def test_the_loss_is_torchs_weighted_cross_entropy():
    gold = np.array([[1, 1], [0, 1], [0, 0], [0, 0], [0, 0]], bool)
    weights = positive_weights(gold, Loss(positive_weight="odds"))
    assert weights.tolist() == [4, 1.5]
    logits = torch.linspace(-2, 2, 10).view(5, 2)
    expected = binary_cross_entropy_with_logits(
        logits,
        torch.tensor(gold).float(),
        pos_weight=torch.tensor(weights).float(),
        reduction="sum",
    )
    targets = torch.from_numpy(gold_targets(gold, weights))
    assert cross_entropy(logits, targets) == pytest.approx(expected / 5)
    assert cross_entropy(logits, targets, negative_focus=2) < expected / 5
