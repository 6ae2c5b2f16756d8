import numpy as np
import pytest
import tiny
import torch
from torch_geometric.nn import GCNConv

from axiolens import Argument
from axiolens.datasets.valueeval import read_split
from axiolens.methods.label_graph import GraphConvolution, adjacency
from axiolens.methods.options import GraphOptions
from axiolens.networks.scorer import tensors
from axiolens.progress import Reporter
from axiolens.taxonomy import Taxonomy, schwartz
from axiolens.training.adversarial import Perturbation, adversarial_loss, applied
from axiolens.training.recipe import Adversarial, read_recipe
from axiolens.training.start import start
from axiolens.training.train import train

GOLD = np.array([[1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 0, 1], [0, 0, 0, 0]], bool)


def started(bert, gold, changes):
    names = ["nature", "safety", "faith", "the town"][: gold.shape[1]]
    taxonomy = Taxonomy.flat(names)
    begun = start(
        tiny.recipe(bert, {"method": "label_graph"} | changes), taxonomy, [taxonomy.level()], gold
    )
    windows = begun.layout.windows([Argument("we should think about the forest"), Argument("now")])
    feeds = begun.layout.feeds([begun.layout.input(parts[0]) for parts in windows])
    return begun.network.eval(), tensors(feeds, "cpu")


def test_the_dense_layer_equals_torch_geometrics():
    ours, theirs, labels = GraphConvolution(6, 5), GCNConv(6, 5), torch.randn(4, 6)
    torch.nn.init.normal_(ours.bias)
    theirs.lin.weight, theirs.bias = ours.linear.weight, ours.bias
    dense = torch.tensor(adjacency(GOLD, GraphOptions(edges="paper")), dtype=torch.float32)
    edges = torch.tensor([[0, 1, 1, 2], [1, 0, 2, 1]])
    torch.testing.assert_close(ours(labels[None], dense)[0], theirs(labels, edges))


def test_each_label_is_the_mean_of_its_tokens(bert):
    network, _ = started(bert, GOLD, {"graph.layers": 0})
    states = torch.randn(1, 12, 32)  # [CLS] nature ; safety ; faith ; the town [SEP]
    torch.testing.assert_close(network.label_vectors(states)[0, 3], states[0, 7:9].mean(0))


def test_a_name_is_shortened_only_where_it_stays_unique(bert):
    taxonomy = Taxonomy.flat(["town: nature", "town: safety", "Safety", "faith:"])
    recipe = tiny.recipe(bert, {"method": "label_graph", "graph.short_names": True})
    layout = start(recipe, taxonomy, [taxonomy.level()], GOLD).layout
    assert layout.spec.labels == ("nature", "town: safety", "Safety", "faith:")


def test_the_papers_graph_is_complete_on_the_training_data(data):
    gold = read_split(data / "valueeval23", "training", schwartz()).labels["category"]
    assert adjacency(gold, GraphOptions(edges="paper")) == pytest.approx(np.full((20, 20), 0.05))
    assert ((adjacency(gold, GraphOptions()) > 0).sum(1) <= 5).all()


@pytest.mark.parametrize(("edges", "collapses"), [("paper", True), ("conditional", False)])
def test_a_complete_graph_gives_every_label_the_same_vector(bert, edges, collapses):
    changes = {"graph.edges": edges, "graph.residual": False, "graph.layers": 1}
    network, _ = started(bert, np.vstack([GOLD, np.ones((1, 4), bool)]), changes)
    assert (network.label_vectors(torch.randn(1, 12, 32)).std(1).max() < 1e-5) == collapses


@pytest.mark.parametrize("edges", ["paper", "conditional"])
def test_a_label_that_meets_no_other_keeps_its_own_vector(edges):
    assert adjacency(GOLD, GraphOptions(edges=edges))[3].tolist() == [0, 0, 0, 1]


def test_the_papers_recipe_learns_on_a_tiny_deberta(tmp_path, labelled):
    changes = [f"backbone={tiny.backbone(tmp_path / 'b', 'deberta')}", "export.format=safetensors"]
    changes.append("training.precision=bfloat16")  # which this family cannot take
    # Its weights start at random, and need a higher rate than pretrained ones.
    changes += ["training.learning_rate=2e-3", "training.head_learning_rate=1e-3"]
    changes += ["training.epochs=14", "training.batch_size=16", "training.dropout=0"]
    recipe = read_recipe("label-graph-paper", changes)
    manifest = train(recipe, labelled, tmp_path / "m", Reporter(quiet=True))
    assert tiny.figures(manifest)["mean_f1"] > 0.8  # yes to everything has 0.5
    assert manifest.levels["value"].thresholds == (0.5, 0.5, 0.5) and not manifest.calibrated


@pytest.mark.parametrize("site", ["layer", "embeddings"])
def test_the_perturbation_stays_in_its_ball_off_padding_and_raises_the_loss(bert, site):
    network, inputs = started(bert, GOLD, {})
    settings, mask = Adversarial(steps=3, epsilon=0.05, site=site), inputs["attention_mask"]

    def loss():
        return torch.nn.functional.softplus(network(**inputs)).sum()

    perturbation, norms = Perturbation(mask, settings), []
    with applied(perturbation, network):
        for _ in range(6):
            perturbation.ascend(loss())
            norms.append(perturbation.shift.flatten(1).norm(dim=1))
    ball = (
        0.05 * (32 * mask.sum(1)).sqrt()
    )  # after a fresh layer norm, a token's length is sqrt(32)
    assert all((norm <= 1.001 * ball).all() for norm in norms)
    torch.testing.assert_close(norms[-1], ball, rtol=1e-3, atol=0)
    assert (mask == 0).any() and not perturbation.shift[mask == 0].any()
    assert adversarial_loss(network, loss, mask, settings) > loss()
    assert all(weights.grad is None for weights in network.parameters())
