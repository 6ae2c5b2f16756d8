"""`axiolens learn`, on a tiny encoder and on the published one."""

import json

import numpy as np
import pandas as pd
import pytest
import tiny
from support import FAITH, GERMAN, NATURE, SAFETY, read_csv, run_python, unavailable, write_csv

import axiolens
from axiolens import AxiolensError, Detector
from axiolens.errors import ModelError
from axiolens.learning import learn as learning
from axiolens.learning.coded import read_coded
from axiolens.learning.encoder import ENCODERS, Encoder
from axiolens.models.folder import ModelFolder
from axiolens.models.store import base_weights
from axiolens.progress import Reporter
from axiolens.sources.dispatch import read_table
from axiolens.taxonomy import Taxonomy

QUIET = Reporter(quiet=True)
CODEBOOK = [["c1", "Nature and pollution", ""], ["c2", "", "Thieves; Call the police"]]


@pytest.fixture(scope="module")
def english():
    try:
        return Encoder("english", QUIET)
    except ModelError:
        unavailable("needs all-MiniLM-L6-v2 from Hugging Face")


@pytest.fixture
def one_each(tmp_path, labelled):
    rows = [row.values() for row in read_csv(labelled) if ";" not in row["labels"]]
    return write_csv(tmp_path / "one.csv", ["text", "labels"], rows)


def test_a_learnt_model_is_an_ordinary_folder_with_an_honest_card(cli, tmp_path, bert, labelled):
    model, scored = tmp_path / "model", tmp_path / "scored.csv"
    assert "mean F1" in cli("learn", "--coded", labelled, "--encoder", bert, "-o", model).out
    cli("detect", labelled, "--model", model, "--any-language", "-o", scored)
    rows = read_csv(scored)
    right = [set(row["values"].split("; ")) == set(row["labels"].split("; ")) for row in rows]
    assert np.mean(right) > 0.95

    manifest, card = ModelFolder.open(model).manifest, (model / "README.md").read_text()
    assert manifest.calibrated and not manifest.exclusive
    assert all(0 < noise < 0.1 for noise in manifest.noise["value"].values())
    assert len(manifest.validation["value"]["premise"]["curve"]) == 4
    assert "What this folder reveals" in card and "95% interval" in card
    stored = b"".join(file.read_bytes() for file in model.iterdir())
    assert not any(row["text"].encode() in stored for row in rows if len(row["text"]) > 25)
    assert str(tmp_path.parent).encode() not in stored
    cli("learn", "--coded", labelled, "--encoder", bert, "-o", model)  # replaces its own output


@pytest.mark.parametrize("exclusive", [False, True])
def test_the_folder_scores_as_the_fit_does(tmp_path, bert, labelled, one_each, exclusive):
    codebook, coded = read_coded([read_table(one_each if exclusive else labelled)], None, [])
    encoder = Encoder(str(bert), QUIET)
    learnt = learning.fit(encoder, codebook, coded, encoder.embed(coded.texts))
    manifest = learning.save(learnt, ("en",), tmp_path / "model")
    assert bool(manifest.exclusive) == exclusive

    texts = ["forest forest police", "unheard of", *coded.texts[:30]]
    expected = learnt.classifier.scores(learnt.features(encoder.embed(texts)))
    found = list(Detector(tmp_path / "model", any_language=True).detect_many(texts))
    assert [list(f.scores.values()) for f in found] == pytest.approx(expected, abs=2e-4)
    assert len(found[0].values) == (1 if exclusive else 2)


def test_a_text_as_long_as_the_coded_ones_is_read_in_one_piece(tmp_path, bert, labelled):
    filler = "We should think about the town and its people now. " * 5
    frame = pd.read_csv(labelled, keep_default_na=False).assign(text=lambda f: filler + f.text)
    detector = axiolens.learn(coded=frame, encoder=bert, output=tmp_path / "model")
    text = filler * 2 + "We should think about the forest."
    plain, shown = detector.detect(text), detector.detect(text, evidence=True)
    assert plain.scores == shown.scores and "Nature" in plain.values
    assert "forest" in shown.evidence["Nature"][0].text


def test_a_category_without_a_column_was_not_asked(tmp_path):
    first = write_csv(tmp_path / "a.csv", ["text", "Cost"], [["The rent is high", 1]])
    second = write_csv(tmp_path / "b.csv", ["text", "cost", "Trust"], [["They lie to us", 0, 1]])
    codebook, coded = read_coded([read_table(first), read_table(second)], None, [])
    assert codebook.level().names == ["Cost", "Trust"]
    assert np.isnan(coded.codes[coded.texts.index("The rent is high"), 1])


@pytest.mark.parametrize(
    ("codebook", "coded", "message"),
    [
        (None, None, "Give a codebook"),
        ({"name": ["c1", "Cost"]}, None, "meant by 'c1'"),
        ({"name": ["Cost", "cost"]}, None, "repeated"),
        ({"name": ["Cost", ""], "description": ["", "Rent"]}, None, "row 2.*no name"),
        ({"title": ["Cost"]}, None, "needs the columns 'name'"),
        ({"name": ["Cost"]}, {"text": ["The rent"], "labels": ["Costs"]}, "Did you mean 'Cost'"),
        (None, {"text": ["", "?"], "labels": ["Cost", "Cost"]}, "no coded text"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing(tmp_path, bert, codebook, coded, message):
    frames = {k: pd.DataFrame(v) for k, v in {"codebook": codebook, "coded": coded}.items() if v}
    with pytest.raises(AxiolensError, match=message):
        axiolens.learn(**frames, encoder=bert, output=tmp_path / "model")
    assert not list(tmp_path.iterdir())


def test_a_folder_of_the_users_is_not_overwritten(cli, tmp_path, bert, labelled):
    (tmp_path / "notes.txt").write_text("mine")
    ran = cli("learn", "--coded", labelled, "--encoder", bert, "-o", tmp_path, fails=True)
    assert "notes.txt" in ran.error


def test_a_category_of_non_answers_is_pointed_out(cli, tmp_path, bert):
    rows = [["Don't know", "Unsure"], ["We should think about the forest", "Nature"]]
    coded = write_csv(tmp_path / "coded.csv", ["text", "labels"], rows)
    ran = cli("learn", "--coded", coded, "--encoder", bert, "-o", tmp_path / "model")
    assert "--score-non-answers" in ran.err and "accuracy is unknown" in ran.out


def test_the_texts_choose_the_encoder():
    assert learning.encoder_for(learning.languages_in([NATURE] * 30 + [GERMAN])) == "english"
    assert learning.languages_in([NATURE, GERMAN, GERMAN]) == ["de", "en"]


def test_the_graph_is_the_published_encoder(english):
    import torch
    from transformers import AutoModel, AutoTokenizer

    folder = base_weights(ENCODERS["english"], QUIET).parent
    tokenizer = AutoTokenizer.from_pretrained(english.folder)
    with torch.no_grad():
        states = AutoModel.from_pretrained(folder)(**tokenizer(NATURE, return_tensors="pt"))[0]
    expected = torch.nn.functional.normalize(states.mean(1))[0].numpy()
    assert english.embed([NATURE]).pooled[0, : english.width] @ expected > 0.995


def test_a_codebook_alone_gives_ranks_without_torch(english, tmp_path):
    codebook = write_csv(tmp_path / "book.csv", ["Name", "Description", "Examples"], CODEBOOK)
    model = tmp_path / "model"
    call = f"axiolens.learn(codebook={str(codebook)!r}, output={str(model)!r})"
    printed = run_python(f"import sys, axiolens; {call}; print({{'torch'}} & set(sys.modules))")
    detector = Detector(model)
    assert printed.strip() == "set()" and not detector.calibrated
    texts = [
        NATURE,
        SAFETY,
        "I bought a hat on Monday.",
        *(f"{FAITH} That makes {n}." for n in range(40)),
    ]
    found = list(detector.detect_many(texts))
    assert [one.values for one in found[:3]] == [["c1"], ["c2"], []]
    assert [detector.detect(text).scores for text in texts] == [one.scores for one in found]
    assert "Thieves" not in json.dumps(json.loads((model / "axiolens.json").read_bytes()))
    assert "**Unknown.**" in (model / "README.md").read_text()


def test_training_keeps_fingerprints_and_cannot_go_on_from_a_learnt_model(
    tmp_path, bert, labelled, tiny_model
):
    known = ModelFolder.open(tiny_model).manifest.training_texts
    assert (known.find(row["text"] for row in read_csv(labelled)) >= 0).all()
    assert "fingerprints" in (tiny_model / "README.md").read_text()
    axiolens.learn(coded=labelled, encoder=bert, output=tmp_path / "learnt")
    with pytest.raises(AxiolensError, match="axiolens learn"):
        tiny.train(tmp_path / "learnt", labelled, tmp_path / "trained")


def test_a_codebook_tells_its_columns_and_its_commas_from_others(tmp_path):
    codebook = Taxonomy.flat(["Cost, rent", "Trust"])
    flags = [["The rent is high", 1, 1], ["They lie to us", 0, 0]]
    lists = [["The rent is high", "cost, rent"], ["They lie to us", "Trust"]]
    for header, rows in [(["text", "female", "Cost, rent"], flags), (["text", "label"], lists)]:
        table = read_table(write_csv(tmp_path / "coded.csv", header, rows))
        _, coded = read_coded([table], codebook, [])
        assert coded.codes[coded.texts.index("The rent is high"), 0] == 1
