from axiolens import Argument
from axiolens.models.folder import ModelFolder
from axiolens.training.distillation.variations import variations

ARGUMENTS = [
    Argument(
        "Nuclear weapons make every war a threat to all", "We should ban nuclear weapons", "against"
    ),
    Argument("Children learn best when they are free to ask their own questions"),
]


def copies(count, arguments=ARGUMENTS):
    return variations(arguments, ModelFolder.open("default").tokenizer(), count)


def test_a_new_topic_replaces_the_old_in_premise_and_conclusion_alike():
    changed = copies(1)[0]
    topic = changed.conclusion.removeprefix("We should ban ")
    assert topic != "nuclear weapons" and len(topic.split()) == 2
    assert changed.premise == f"{topic} make every war a threat to all"
    assert changed.stance == "against"


def test_copies_are_the_same_each_time_so_that_cached_scores_serve():
    assert len(copies(4)) == 8 and copies(0) == []
    assert copies(4) == copies(4) == copies(8)[:8]


def test_no_copy_of_a_short_text_is_empty():
    assert all(copy.premise for copy in copies(100, [Argument("No"), Argument("7")]))
