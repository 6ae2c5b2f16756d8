"""The languages of a model that is trained."""

import pytest
import tiny

from axiolens.errors import RecipeError
from axiolens.progress import Reporter
from axiolens.training.recipe import make_recipe
from axiolens.training.train import train

BRIEF = {"training.epochs": 1}


def test_a_recipe_states_them_and_later_models_inherit_them(tmp_path, bert, labelled):
    def languages(backbone, name, **changes):
        return tiny.train(backbone, labelled, tmp_path / name, BRIEF | changes).manifest.languages

    assert languages(bert, "plain") == ("en",)
    assert languages(bert, "parent", languages=["en", "de", "zh"]) == ("en", "de", "zh")
    assert languages(tmp_path / "parent", "child") == ("en", "de", "zh")
    assert languages(tmp_path / "parent", "german", languages="de") == ("de",)
    card = (tmp_path / "child" / "README.md").read_text(encoding="utf-8")
    assert "| Languages | English, German, Chinese |" in card and "than English" not in card

    def ensemble(*names):
        recipe = make_recipe({"members": [str(tmp_path / name) for name in names]}, {}, "It")
        return train(recipe, labelled, tmp_path / "both", Reporter(quiet=True)).manifest

    assert ensemble("child", "german").languages == ("de",)
    with pytest.raises(RecipeError, match="no language in common"):
        ensemble("plain", "german")


def test_a_language_that_cannot_be_recognised_is_refused(bert):
    with pytest.raises(RecipeError, match="'German' is not the ISO 639-1 code"):
        tiny.recipe(bert, {"languages": ["German"]})
