import pytest
import tiny
import torch
from safetensors.torch import load_file
from support import read_csv, write_csv

from axiolens.progress import Reporter
from axiolens.training.data.splits import read_splits


def soft_table(path, rows=400):
    """Only a label's chance tells it from the others: no cell says that it is absent."""
    cells = [
        [row["text"], *(0.8 if name in row["labels"] else 0.05 for name in tiny.CUES)]
        for row in read_csv(tiny.table(path, rows))
    ]
    return write_csv(path, ["text", *tiny.CUES], cells)


@pytest.mark.parametrize(
    "changes",
    [{}, {"method": "nli", "training.epochs": 10}, {"method": "label_graph", "graph.width": 32}],
    ids=["classifier", "nli", "label-graph"],
)
def test_each_method_learns_from_soft_labels_where_gold_ones_are_few(
    tmp_path, nli_bert, labelled, taxonomy_file, changes
):
    changes |= {"data.limit": 4, "training.select": "last", "taxonomy": str(taxonomy_file)}
    changes |= {"data.extra": str(soft_table(tmp_path / "soft.csv"))}
    assert tiny.figures(tiny.train(nli_bert, labelled, tmp_path / "m", changes))["map"] > 0.9


def test_a_table_of_soft_labels_alone_trains_and_its_card_says_so(tmp_path, bert):
    trained = tiny.train(bert, soft_table(tmp_path / "soft.csv"), tmp_path / "m")
    assert tiny.figures(trained)["mean_f1"] > 0.9
    assert "soft labels rounded" in (tmp_path / "m" / "README.md").read_text(encoding="utf-8")


def test_the_card_gives_agreement_on_texts_that_were_not_learnt(tmp_path, bert, labelled):
    changes = {"data.agreement": str(soft_table(tmp_path / "posts.csv", 300))}
    agreement = tiny.train(bert, labelled, tmp_path / "m", changes).agreement["posts"]
    assert 60 <= agreement["texts"] < 150 and agreement["map"] > 0.9
    assert f"| posts ({agreement['texts']}) |" in (tmp_path / "m" / "README.md").read_text("utf-8")


def test_an_extra_table_does_not_leak_the_held_out_texts(bert, labelled):
    recipe = tiny.recipe(bert, {"data.extra": str(labelled)})
    splits = read_splits(labelled, recipe, Reporter(quiet=True))
    assert set(splits.extra[0].arguments) == set(splits.training.arguments)


def test_adapters_learn_on_and_stay_apart_from_their_base_model(tmp_path, bert, labelled):
    changes = {"lora.rank": 4, "training.learning_rate": 1e-2, "training.epochs": 2}
    tiny.train(bert, labelled, tmp_path / "first", changes)
    changes |= {"training.epochs": 1, "training.frozen_layers": 1}
    tiny.train(tmp_path / "first", labelled, tmp_path / "next", changes)
    first, then = (load_file(tmp_path / name / "model.safetensors") for name in ("first", "next"))
    assert first.keys() == then.keys()
    for name in first:
        assert torch.equal(first[name], then[name]) == ("layer.0" in name)
