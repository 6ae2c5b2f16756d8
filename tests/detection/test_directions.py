import json

import numpy as np
import pandas as pd
import pytest
import tiny
from support import write_csv

from axiolens import Argument, AxiolensError, Detector
from axiolens.datasets.own_labels import read_own_labels
from axiolens.detection.analysis import Analysis
from axiolens.detection.running import carry_out
from axiolens.jobs.runs import scores_of_2024
from axiolens.models.decisions import Scaling
from axiolens.models.folder import ModelFolder
from axiolens.taxonomy import schwartz
from axiolens.texts.screening import Screen

UPHOLDS, THREATENED, OPPOSES = (f"the town {word} forest" for word in tiny.MARKS.values())
MAIN, FINE = schwartz().level().names, schwartz().fine.names


@pytest.fixture(scope="module")
def directed(directed_model):
    return Detector(directed_model, any_language=True)


def test_a_model_learns_the_three_directions_from_a_table(directed):
    upheld, threatened, opposed = directed.detect_many([UPHOLDS, THREATENED, OPPOSES])
    assert upheld.values == threatened.values == opposed.opposed == ["Nature"]
    assert opposed.values == upheld.opposed == threatened.opposed == []
    assert opposed.scores["Nature"] < 0.1
    assert (
        upheld.directions["upheld"]["Nature"] > 0.8 < threatened.directions["threatened"]["Nature"]
    )
    for found in (upheld, threatened, opposed):
        parts = found.directions["upheld"]["Nature"] + found.directions["threatened"]["Nature"]
        assert parts == pytest.approx(found.scores["Nature"], abs=1e-5)


def test_an_opposed_value_has_evidence(directed):
    evidence = directed.detect(OPPOSES, evidence="words").evidence
    assert list(evidence) == ["opposed: Nature"]
    assert {"against", "forest"} & {span.text for span in evidence["opposed: Nature"]}


@pytest.mark.parametrize("per", ["text", "passage"])
def test_a_table_lists_the_opposed_values_and_gets_their_scores_on_request(directed, per):
    frame = pd.DataFrame({"text": [UPHOLDS, OPPOSES, ""]})
    plain = directed.detect_frame(frame, per=per)
    assert plain["opposed"].tolist()[:2] == ["", "Nature"] and "opposed: Nature" not in plain
    whole = directed.detect_frame(frame, per=per, directions=True)
    expected = directed.detect(OPPOSES).directions
    assert whole["opposed: Nature"][1] == pytest.approx(expected["opposed"]["Nature"], abs=1e-4)
    assert whole["threatened: Faith"].isna().tolist() == [False, False, True]


def test_the_command_writes_directions_that_train_reads_back(cli, directed_model, tmp_path):
    texts = write_csv(tmp_path / "texts.csv", ["text"], [[UPHOLDS], [OPPOSES]])
    options = ["--model", directed_model, "--any-language", "--directions"]
    cli("detect", texts, "-o", tmp_path / "scored.csv", *options)
    sidecar = json.loads((tmp_path / "scored.csv.axiolens.json").read_text())
    assert sidecar["model"]["directions"] and sidecar["score_columns"] == sorted(tiny.CUES)
    _, rows, _ = read_own_labels(tmp_path / "scored.csv", None, text_column="text")
    assert rows.labels["opposed"].tolist() == [[False], [True]]
    assert "opposed: Nature" in cli("detect", "--text", OPPOSES, *options).out


def test_a_model_without_directions_refuses_to_give_them(cli, tiny_model):
    assert Detector(tiny_model, any_language=True).detect(OPPOSES).directions == {}
    refused = cli("detect", "--example", "--model", tiny_model, "--directions", fails=True)
    assert "no directions" in refused.error


@pytest.mark.parametrize("method", ["nli", "label_graph"])
def test_the_papers_methods_learn_directions(method, bert, taxonomy_file, tmp_path):
    table = tiny.directed_table(tmp_path / "directed.csv", rows=180)
    changes = {"method": method, "taxonomy": str(taxonomy_file), "training.select": "last"}
    manifest = tiny.train(bert, table, tmp_path / "model", changes | {"training.epochs": 14})
    assert manifest.agreement["held out"]["opposed_taken"] < 0.2
    assert set(manifest.directions) == {"threatened", "opposed"}


def test_a_student_learns_directions_from_its_teacher(directed_model, bert, tmp_path):
    texts = pd.read_csv(tiny.directed_table(tmp_path / "directed.csv")).fillna("")
    texts["labels"] += texts["threatened"]
    texts[["text", "labels"]].to_csv(tmp_path / "plain.csv", index=False)
    changes = {"distil.teachers": str(directed_model), "training.select": "last"}
    tiny.train(bert, tmp_path / "plain.csv", tmp_path / "m", changes | {"training.epochs": 12})
    assert Detector(tmp_path / "m", any_language=True).detect(OPPOSES).opposed == ["Nature"]


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        (["labels"], [["Faith; Opposed: Nature"], ["threatened:Nature"]]),
        (["values", "Threatened", "opposed"], [["Faith", "", "Nature"], ["Nature", "Nature", ""]]),
        (["upheld", "threatened", "opposed"], [["Faith", "", "Nature"], ["", "Nature", ""]]),
        (["Faith", "threatened: Nature", "opposed: Nature"], [[1, 0, 1], [0, 1, 0]]),
    ],
)
def test_a_table_may_carry_directions_in_several_forms(tmp_path, header, rows):
    lines = [[text, *row] for text, row in zip(["Pray, not plant", "Trees die"], rows, strict=True)]
    taxonomy, read, _ = read_own_labels(
        write_csv(tmp_path / "t.csv", ["text", *header], lines), None
    )
    assert taxonomy.level().names == ["Faith", "Nature"]
    assert {name: labels.astype(int).tolist() for name, labels in read.labels.items()} == {
        "value": [[1, 0], [0, 1]],
        "threatened": [[0, 0], [0, 1]],
        "opposed": [[0, 1], [0, 0]],
    }


class Fixed:
    """Gives each text the logits that are named, and -9 for all others."""

    def __init__(self, logits):
        directions = [f"{d}: {name}" for d in ("threatened", "opposed") for name in MAIN]
        self.row = [logits.get(name, -9) for name in [*MAIN, *FINE, *directions]]

    def logits(self, arguments):
        return np.array([self.row] * len(arguments), np.float32)


def detect(logits, level=None, text=None, alone=None):
    scalings = dict.fromkeys(["threatened", "opposed"], Scaling.plain(20))
    changes = {"directions": scalings, "alone": alone or {}}
    manifest = ModelFolder.open("default").manifest.model_copy(update=changes)
    analysis = Analysis(manifest, level, Screen())
    plan = analysis.plan([text or Argument("Old customs only hold us back.")])
    return analysis.detection(*carry_out(plan, Fixed(logits)))


@pytest.mark.parametrize(
    ("level", "name"),
    [
        ("category", "Tradition"),
        ("value", "Be respecting traditions"),
        ("higher-order", "Conservation"),
    ],
)
def test_a_value_that_is_more_opposed_than_appealed_to_is_found_at_no_level(level, name):
    about = {"Tradition": 2, "Be respecting traditions": 4}
    assert detect(about, level).values == [name]
    found = detect(about | {"opposed: Tradition": 6}, level)
    assert found.values == [] and found.opposed == [name]
    threatened = detect(about | {"threatened: Tradition": 6}, level)
    assert threatened.directions["threatened"][name] == pytest.approx(
        threatened.scores[name], abs=0.02
    )


def test_only_a_text_without_a_conclusion_takes_the_scaling_for_texts_alone():
    alone = {"category": Scaling(slopes=(1,) * 20, intercepts=(-5,) * 20)}
    argument = Argument("Old customs bind us.", "We should keep the fair")
    assert detect({"Tradition": 2}, text=argument, alone=alone) == detect(
        {"Tradition": 2}, text=argument
    )
    assert detect({"Tradition": 2}, alone=alone).scores["Tradition"] == pytest.approx(
        0.0474, abs=1e-4
    )


def test_attained_is_upheld_and_constrained_is_threatened_or_opposed():
    appeals, threatened, opposed = [0.8, 0.8, 0.0, 0.1], [0.0, 0.6, 0.0, 0.0], [0.0, 0.0, 0.8, 0.0]
    scores = scores_of_2024(np.array([appeals, threatened, opposed]), np.full(4, 0.2))
    assert scores.tolist() == [[0.875, 0], [0.21875, 0.65625], [0, 0.875], [0.25, 0]]


def test_an_ensemble_does_not_mix_models_with_and_without_directions(
    directed_model, tiny_model, bert, labelled, tmp_path
):
    members = {"backbone": "", "members": [str(directed_model), str(tiny_model)]}
    with pytest.raises(AxiolensError, match="all have directions"):
        tiny.train(bert, labelled, tmp_path / "both", members)
