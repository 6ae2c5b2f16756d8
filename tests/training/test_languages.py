"""The languages of a model that is trained, and learning them from translations."""

import numpy as np
import pytest
import tiny
from support import GERMAN, LANGUAGES, read_csv, write_csv

from axiolens import Argument, Detector
from axiolens.detection.loading import load_scorer
from axiolens.errors import InputError, RecipeError
from axiolens.models.folder import ModelFolder
from axiolens.progress import Reporter
from axiolens.training.data.splits import read_splits
from axiolens.training.distillation.translations import side_by_side, translations
from axiolens.training.recipe import make_recipe, read_recipe
from axiolens.training.train import train

BRIEF = {"training.epochs": 1}
HEADER = ["original", "translation"]
# A made-up language, of words that the tiny backbone has and its labelled texts lack.
FOREIGN = {"forest": "favor", "police": "against", "church": "text"}


def test_a_recipe_states_them_and_later_models_inherit_them(tmp_path, bert, labelled):
    def languages(backbone, name, **changes):
        return tiny.train(backbone, labelled, tmp_path / name, BRIEF | changes).languages

    assert languages(bert, "plain") == ("en",)
    assert languages(bert, "parent", languages=["en", "de", "zh"]) == ("en", "de", "zh")
    assert languages(tmp_path / "parent", "child") == ("en", "de", "zh")
    assert languages(tmp_path / "parent", "german", languages="de") == ("de",)
    card = (tmp_path / "child" / "README.md").read_text(encoding="utf-8")
    assert "| Languages | English, German, Chinese |" in card and "than English" not in card

    def ensemble(*names):
        recipe = make_recipe({"members": [str(tmp_path / name) for name in names]}, {}, "It")
        return train(recipe, labelled, tmp_path / "both", Reporter(quiet=True))

    assert ensemble("child", "german").languages == ("de",)
    with pytest.raises(RecipeError, match="no language in common"):
        ensemble("plain", "german")


def test_a_language_that_cannot_be_recognised_is_refused(bert):
    with pytest.raises(RecipeError, match="'German' is not the ISO 639-1 code"):
        tiny.recipe(bert, {"languages": ["German"]})


@pytest.fixture
def translated(tmp_path):
    texts = [row["text"] for row in read_csv(tiny.table(tmp_path / "texts.csv", 500))]
    pairs = [[text, " ".join(FOREIGN.get(word, word) for word in text.split())] for text in texts]
    return write_csv(tmp_path / "translated.csv", HEADER, pairs)


def test_a_student_learns_a_language_that_its_teacher_cannot_read(
    tmp_path, bert, labelled, tiny_model, translated
):
    changes = {"distil.teachers": str(tiny_model), "distil.translations": str(translated)}
    trained = tiny.train(
        bert, labelled, tmp_path / "student", changes | {"training.select": "last"}
    )
    assert "translated.csv" in trained.data

    def found(model):
        texts = [f"we should think about the {word}" for word in FOREIGN.values()]
        return [one.values for one in Detector(model).detect_many(texts)]

    assert found(tmp_path / "student") == [["Nature"], ["Safety"], ["Faith"]] != found(tiny_model)


def test_consistency_draws_a_translation_and_its_original_together(
    tmp_path, bert, labelled, tiny_model, translated
):
    def gap(weight):
        changes = {"distil.teachers": str(tiny_model), "distil.translations": str(translated)}
        changes |= {"distil.consistency": weight, "training.epochs": 2, "training.select": "last"}
        tiny.train(bert, labelled, tmp_path / str(weight), changes)
        scorer = load_scorer(ModelFolder.open(tmp_path / str(weight)))
        originals, copies = (
            scorer.logits([Argument(f"the town and its {word}") for word in words])
            for words in (FOREIGN.keys(), FOREIGN.values())
        )
        return np.abs(originals - copies).mean() / originals.std()

    assert gap(1) < gap(0) / 2


def test_a_held_out_original_teaches_nothing(tmp_path, bert, labelled):
    quiet, path = Reporter(quiet=True), tmp_path / "t.csv"
    recipe = tiny.recipe(bert, {"distil.teachers": "default", "distil.translations": str(path)})
    splits = read_splits(labelled, recipe, quiet)
    pairs = [["the town", "die Stadt"], ["new", "neu"], ["new", "nuevo"], ["alone", ""]]
    write_csv(path, HEADER, [*pairs, [splits.held_out.arguments[0].premise, "geheim"]])
    assert translations(recipe.distil, splits, quiet) == {
        "the town": [Argument("die Stadt")],
        "new": [Argument("neu"), Argument("nuevo")],
    }
    write_csv(path, ["original", "text"], pairs)
    with pytest.raises(InputError, match="translation"):
        translations(recipe.distil, splits, quiet)


def test_each_translation_is_read_once_and_beside_its_bare_original():
    known = [Argument("now"), Argument("the town ", "we should", "against"), Argument("new")]
    town, new = [Argument("die Stadt")], [Argument(f"neu {n}") for n in range(6)]
    beside, copies = side_by_side(known, {"the town": town, "new": new}, first=10)
    assert copies == [(1, Argument("the town")), (2, Argument("new"))]
    assert beside == {10: town, 2: new[:4], 11: new[4:]}


def test_the_multilingual_recipe_and_own_labels_on_top_of_it(
    tmp_path, bert, labelled, tiny_model, translated
):
    def run(name, *settings):
        recipe = read_recipe(name, [*settings, "training.epochs=1", "data.extra=[]"])
        return train(recipe, labelled, tmp_path / name, Reporter(quiet=True))

    taught = [f"distil.teachers={tiny_model}", f"distil.translations={translated}"]
    parent = run("multilingual", f"backbone={bert}", "training.frozen_layers=1", *taught)
    assert set(parent.languages) == set(LANGUAGES) and parent.network.needs_base_model
    assert "has not been measured" in (tmp_path / "multilingual" / "README.md").read_text("utf-8")
    frozen = ["training.frozen_embeddings=true", "export.format=learnt"]
    child = run("own-labels", f"backbone={tmp_path / 'multilingual'}", *frozen)
    assert child.languages == parent.languages
    assert child.network.architecture.pooling == parent.network.architecture.pooling == "mean"
    assert Detector(tmp_path / "own-labels").detect(GERMAN).language == "de"
