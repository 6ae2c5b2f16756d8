import numpy as np
import pytest
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from axiolens.taxonomy import Taxonomy
from axiolens.training.data.targets import TargetMaker
from axiolens.training.losses import cross_entropy
from axiolens.training.optimiser import schedule
from axiolens.training.recipe import BUILT_IN, Loss, Training, read_recipe
from axiolens.training.weights import Weights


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
        (["classifier", "--set", "method=label-graph"], "Did you mean 'label_graph'"),
        (["classifier", "--set", "epochs"], "KEY=VALUE"),
        (["classifier", "--set", "backbone=./no/such/folder"], "Cannot load the backbone"),
    ],
)
def test_a_mistake_is_named_before_training(cli, labelled, tmp_path, words, cause):
    assert cause in cli("train", *words, "--data", labelled, "-o", tmp_path / "m", fails=True).error
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"warmup": 2}, [0, 0.5, 1, 0.75, 0.5, 0.25]),
        ({"warmup": 0.5, "decay": "cosine"}, [0, 1 / 3, 2 / 3, 1, 0.75, 0.25]),
        ({"warmup": 0, "decay": "none"}, [1] * 6),
    ],
)
def test_the_rate_warms_up_and_decays(settings, expected):
    optimiser = torch.optim.SGD([torch.zeros(1)], lr=1)
    rates, seen = schedule(optimiser, 6, Training(**settings)), []
    for _ in range(6):
        seen += rates.get_last_lr()
        optimiser.step()
        rates.step()
    assert seen == pytest.approx(expected)


def test_the_average_leaves_out_the_untrained_start_and_only_stands_in():
    network = torch.nn.Linear(1, 1, bias=False)
    weights = Weights(network, 0.5)
    for number in (3, 6):
        torch.nn.init.constant_(network.weight, number)
        weights.update_average()
    with weights.averaged():
        weights.keep()
    assert network.weight.item() == 6
    weights.use_kept()
    assert network.weight.item() == pytest.approx((3 / 2 + 6) / 1.5)


def test_the_loss_is_torchs_weighted_cross_entropy():
    gold = np.array([[1, 1], [0, 1], [0, 0], [0, 0], [0, 0]], bool)
    labels, weights = {"value": gold}, [4, 1.5]
    targets_of = TargetMaker(
        Taxonomy.flat(["a", "b"]).levels, Loss(positive_weight="odds"), [labels]
    )
    logits = torch.linspace(-2, 2, 10).view(5, 2)
    expected = binary_cross_entropy_with_logits(
        logits,
        torch.tensor(gold).float(),
        pos_weight=torch.tensor(weights).float(),
        reduction="sum",
    )
    targets = torch.from_numpy(targets_of(labels))
    assert cross_entropy(logits, targets) == pytest.approx(expected / 5)
    assert cross_entropy(logits, targets, negative_focus=2) < expected / 5
