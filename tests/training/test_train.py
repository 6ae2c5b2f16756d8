import numpy as np
import pytest
import tiny
import torch
from safetensors.torch import load_file
from support import NATURE, write_csv

from axiolens import Argument, Detector
from axiolens.detection.loading import load_scorer
from axiolens.errors import InputError, ModelError
from axiolens.methods import loading
from axiolens.models.folder import ModelFolder
from axiolens.progress import Reporter
from axiolens.taxonomy import schwartz
from axiolens.training import loop
from axiolens.training.data.splits import read_splits
from axiolens.training.distillation.corpus import unlabelled
from axiolens.training.distillation.teachers import teachers_probabilities
from axiolens.training.experiment import Experiment

TEXTS = [
    Argument("the forest"),
    Argument("we should think about the police " * 30),
    Argument("now"),
]


@pytest.mark.parametrize(
    ("family", "changes"),
    [
        ("bert", {"classifier.pooling": "cls", "training.epochs": 12}),
        ("t5", {}),
        ("bert", {"method": "nli", "training.epochs": 20}),
        (
            "deberta",
            {
                "method": "label_graph",
                "graph.width": 32,
                "adversarial.steps": 1,
                "training.epochs": 10,
            },
        ),
    ],
    ids=["classifier", "encoder-decoder", "nli", "label-graph"],
)
def test_each_method_learns_and_exports_with_parity(
    tmp_path, labelled, taxonomy_file, family, changes
):
    classes = tiny.NLI_CLASSES if changes.get("method") == "nli" else None
    backbone = tiny.backbone(tmp_path / "backbone", family, classes)
    changes = changes | {"export.format": "onnx", "taxonomy": str(taxonomy_file)}
    trained = tiny.train(backbone, labelled, tmp_path / "model", changes)
    assert tiny.figures(trained)["mean_f1"] > 0.9
    folder = ModelFolder.open(tmp_path / "model")
    on_torch = loading.TorchScorer(
        loading.load_network(folder),
        folder.layout(),
        folder.network.architecture.outputs,
        loading.Hardware.choose("cpu", "float32"),
    )
    assert load_scorer(folder).logits(TEXTS) == pytest.approx(on_torch.logits(TEXTS), abs=1e-3)
    assert Detector(folder.path, any_language=True).detect("think about the forest now").values == [
        "Nature"
    ]
    assert not (tmp_path / "model.checkpoint").exists()


def test_a_killed_run_resumes_to_the_same_weights(tmp_path, bert, labelled, monkeypatch):
    changes = {
        "training.epochs": 2,
        "training.checkpoint_seconds": 0,
        "training.dropout": 0.1,
        "training.average": 0.9,
    }
    tiny.train(bert, labelled, tmp_path / "whole", changes)
    backward, steps = loop._backward, []

    def dying(*arguments):
        steps.append(1)
        if len(steps) == 16:
            raise KeyboardInterrupt
        return backward(*arguments)

    monkeypatch.setattr(loop, "_backward", dying)
    with pytest.raises(KeyboardInterrupt):
        tiny.train(bert, labelled, tmp_path / "broken", changes)
    assert not (tmp_path / "broken").exists()
    with pytest.raises(InputError, match="another recipe"):
        tiny.train(bert, labelled, tmp_path / "broken", changes | {"seed": 2})
    trained = tiny.train(bert, labelled, tmp_path / "broken", changes)
    assert len(steps) == trained.training["step"] + 1
    whole, broken = (load_file(tmp_path / n / "model.safetensors") for n in ("whole", "broken"))
    assert all(torch.equal(whole[name], broken[name]) for name in whole)


def experiment(bert, labelled, scratch, changes):
    recipe, quiet = tiny.recipe(bert, changes), Reporter(quiet=True)
    return Experiment(recipe, read_splits(labelled, recipe, quiet), scratch, quiet)


def test_the_last_of_the_best_epochs_is_kept_and_frozen_layers_stay(tmp_path, bert, labelled):
    run = experiment(bert, labelled, tmp_path, {"training.epochs": 3, "training.frozen_layers": 1})
    network, scores, states = run.start.network, iter([0.9, 0.9, 0.5]), []
    before = {name: weights.clone() for name, weights in network.state_dict().items()}
    run._score = lambda: next(scores)
    history = run.run(lambda *_: states.append(network.head.weight.clone()))
    assert history.kept_epoch == 2
    assert torch.equal(network.head.weight, states[1]) and not torch.equal(states[1], states[2])
    moved = [name for name, w in network.state_dict().items() if not torch.equal(w, before[name])]
    assert moved and all("layer.1" in name or "head" in name for name in moved)


def test_splits_share_no_topic(data, bert):
    recipe = tiny.recipe(bert, {"data.resplit": True})
    splits = read_splits(data / "valueeval23", recipe, Reporter(quiet=True))
    parts = splits.training, splits.selection, splits.held_out
    assert [len(part) / 7289 for part in parts] == pytest.approx([0.55, 0.25, 0.2], abs=0.02)
    assert sum(len(set(p.topics)) for p in parts) == len({t for p in parts for t in p.topics})
    assert "re-split" in splits.held_out_name


def test_a_tables_best_epoch_is_chosen_on_other_rows_than_its_card_reports(bert, labelled):
    best, last = (
        read_splits(labelled, tiny.recipe(bert, {"training.select": by}), Reporter(quiet=True))
        for by in ("map", "last")
    )
    parts = best.training, best.selection, best.held_out
    assert all(parts) and best.held_out.ids == last.held_out.ids
    assert sum(len(set(p.topics)) for p in parts) == len({t for p in parts for t in p.topics})
    assert len(last.training) == len(best.training) + len(best.selection)


def test_adapters_stand_alone_and_an_ensemble_loads_their_base_once(
    tmp_path, bert, labelled, monkeypatch
):
    members = [tmp_path / "one", tmp_path / "two"]
    for seed, folder in enumerate(members):
        changes = {"lora.rank": 4, "seed": seed, "training.epochs": 10}
        assert tiny.figures(tiny.train(bert, labelled, folder, changes))["map"] > 0.8
    assert all("lora_" in n or "head" in n for n in load_file(members[0] / "model.safetensors"))
    tiny.train("", labelled, tmp_path / "both", {"members": list(map(str, members))})
    ensemble = load_scorer(ModelFolder.open(tmp_path / "both"))
    each = [load_scorer(ModelFolder.open(folder)).logits(TEXTS) for folder in members]
    assert ensemble.logits(TEXTS) == pytest.approx(np.mean(each, 0), abs=0.2)
    tables = [m.network.encoder.get_input_embeddings().weight for m in ensemble.members]
    assert tables[0] is tables[1]
    monkeypatch.setattr(loading.psutil, "virtual_memory", lambda: type("", (), {"available": 1}))
    with pytest.raises(ModelError, match="GB of memory"):
        Detector(tmp_path / "both")


def test_a_student_learns_from_its_teacher_where_labels_are_few(
    tmp_path, bert, labelled, tiny_model
):
    few = {"data.limit": 4, "training.select": "last"}
    alone = tiny.train(bert, labelled, tmp_path / "alone", few)
    distil = {
        "distil.teachers": str(tiny_model),
        "distil.texts": str(tiny.table(tmp_path / "u.csv", 500)),
    }
    taught = tiny.train(bert, labelled, tmp_path / "taught", few | distil)
    assert tiny.figures(taught)["map"] > 0.95 > tiny.figures(alone)["map"]


def test_teachers_give_the_calibrated_scores_of_both_levels():
    texts, main = [Argument(NATURE), Argument("Taxes are too high.")], schwartz().level()
    taught = teachers_probabilities(["default"], texts, main, Reporter(quiet=True))
    detected = [
        [list(found.scores.values()) for found in Detector(level=level).detect_many(texts)]
        for level in ("category", "value")
    ]
    assert np.hstack([taught["category"], taught["value"]]) == pytest.approx(
        np.hstack(detected), abs=1e-3
    )


def test_a_corpus_can_be_cut_to_a_fixed_sample(tmp_path, bert, labelled):
    corpus = write_csv(tmp_path / "u.csv", ["text"], [[f"the forest {i}"] for i in range(100)])
    recipe = tiny.recipe(
        bert, {"distil.teachers": "default", "distil.texts": str(corpus), "distil.limit": 10}
    )
    quiet = Reporter(quiet=True)
    splits = read_splits(labelled, recipe, quiet)
    sample = unlabelled(recipe.distil, splits, quiet)
    assert len(set(sample)) == 10 and sample == unlabelled(recipe.distil, splits, quiet)
    assert max(int(argument.premise.split()[-1]) for argument in sample) > 50


def test_own_labels_on_top_of_the_shipped_model(cli, tmp_path):
    rows = [[f"{NATURE} {i}", 1, int(i < 3)] for i in range(30)]
    rows += [[f"Taxes are too high by {i} dollars.", "", ""] for i in range(30)]
    table = write_csv(tmp_path / "own.csv", ["answer", "Green", "Rare"], rows)
    said = cli(
        "train", "own-labels", "--data", table, "-o", tmp_path / "m", "--set", "training.epochs=3"
    )
    assert "Rare (3)" in said.err
    green, money = Detector(tmp_path / "m").detect_many(["Save the whales.", "Rents are too high."])
    assert green.scores["Green"] > 0.5 > money.scores["Green"]


def test_a_real_backbone_on_the_shared_tasks_files(cli, data, tmp_path):
    options = [
        "--set",
        "data.limit=160",
        "--set",
        "training.epochs=1",
        "--set",
        "data.extra=model-written",
    ]
    small = tmp_path / "data"
    small.mkdir()
    for path in (data / "valueeval23").glob("*.tsv"):
        (small / path.name).write_bytes(b"".join(path.read_bytes().splitlines(True)[:300]))
    cli("train", "classifier", "--data", small, "-o", tmp_path / "m", *options)
    assert len(Detector(tmp_path / "m", level=54).detect(NATURE).scores) == 54
    card = (tmp_path / "m" / "README.md").read_text(encoding="utf-8")
    assert "Zhihu" in card and "Model-written" in card
    assert str(tmp_path) not in (tmp_path / "m" / "axiolens.json").read_text(encoding="utf-8")


def test_a_batch_in_parts_trains_as_a_whole_one(tmp_path, bert, labelled, monkeypatch):
    changes = {"training.epochs": 1, "training.dropout": 0, "training.precision": "float32"}
    whole = experiment(bert, labelled, tmp_path / "whole", changes)
    expected = whole.run().losses
    monkeypatch.setitem(loop._TOKENS_A_PASS, whole.hardware.device.type, 30)
    parts, passes = experiment(bert, labelled, tmp_path / "parts", changes), []
    parts.start.network.register_forward_hook(lambda *_: passes.append(1))
    history = parts.run()
    assert len(passes) > 2 * history.step
    assert history.losses == pytest.approx(expected, rel=1e-4)
    heads = [run.start.network.head.weight for run in (whole, parts)]
    assert torch.allclose(*heads, atol=1e-4)


def test_an_epoch_can_be_chosen_by_the_official_f1(bert, labelled, tmp_path):
    def after_one_epoch(measure):
        recipe = tiny.recipe(bert, {"training.select": measure, "training.epochs": 1})
        splits = read_splits(labelled, recipe, Reporter(quiet=True))
        return Experiment(recipe, splits, tmp_path / measure, Reporter(quiet=True)).run().scores[0]

    official, mean, micro = map(after_one_epoch, ["f1", "mean_f1", "micro_f1"])
    assert mean < official < 1 and official != micro  # a mean of harmonic means is the smaller
