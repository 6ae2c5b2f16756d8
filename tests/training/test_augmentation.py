from random import Random

import numpy as np
import pytest
import tiny

from axiolens import Argument
from axiolens.progress import Reporter
from axiolens.training.data.augmentation import as_spoken, with_other_groups, with_typos
from axiolens.training.data.splits import read_splits
from axiolens.training.experiment import Experiment
from axiolens.training.training_set import make_epochs


def test_groups_are_swapped_throughout_a_text_and_stay_apart():
    texts = [
        Argument("Nobody is named in the manual."),
        Argument("She told her son.", "Women should vote"),
        Argument("Christians and Muslims"),
    ]
    copies = with_other_groups(texts, 20, Random(0))
    assert copies[0] == (1, Argument("He told his daughter.", "Men should vote"))
    pairs = [copy.premise.split(" and ") for row, copy in copies[1:] if row == 2]
    assert len(pairs) == len(copies) - 1 > 3
    assert all(first != second and first != "Christians" for first, second in pairs)


@pytest.mark.parametrize(
    ("his", "hers"),
    [
        ("He lost his job.", "She lost her job."),
        ("I gave him a book, and the choice is his.", "I gave her a book, and the choice is hers."),
        ("His brothers thanked him.", "Her sisters thanked her."),
    ],
)
def test_pronouns_follow_a_swap_of_gender(his, hers):
    copies = with_other_groups([Argument(his), Argument(hers)], 1, Random(0))
    assert [copy.premise for _, copy in copies] == [hers, his]


def test_a_typo_changes_one_place_in_about_the_share_asked_for():
    copies = with_typos([Argument("fair wages")] * 400 + [Argument("ok")], 0.25, Random(0))
    assert 70 < len(copies) < 130
    for _, copy in copies:
        assert len(set(copy.premise.split()) - {"fair", "wages"}) == 1


def test_a_spoken_copy_keeps_every_word_and_its_context():
    argument = Argument("Wages, above all, aren't fair.", "We should strike", "in favor of")
    copies = [copy for _, copy in as_spoken([argument] * 400, 0.5, Random(0))]
    assert 160 < len(copies) < 240 and {copy.conclusion for copy in copies} == {"We should strike"}
    texts, bare = {copy.premise for copy in copies}, "wages above all aren't fair"
    assert bare in texts and argument.premise not in texts
    assert all(argument.premise in text or bare in text for text in texts)
    assert any(text.startswith("Wages") for text in texts)
    assert any(text.endswith("fair.") for text in texts)


def test_a_copy_has_the_labels_of_its_original(tmp_path, bert, labelled):
    recipe, quiet = tiny.recipe(bert, {"data.typos": 1}), Reporter(quiet=True)
    splits = read_splits(labelled, recipe, quiet)
    layout = Experiment(recipe, splits, tmp_path, quiet).start.layout
    originals, copies = np.split(make_epochs(recipe, splits, layout, quiet).sampler.targets, 2)
    assert np.array_equal(originals, copies)
