from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from axiolens import Argument
from axiolens.app import progress
from axiolens.models.cache import CachedScorer


@pytest.mark.parametrize(("rate", "steps"), [(512, [64, 512, 24]), (16, [64] * 9 + [24])])
def test_a_step_is_a_second_of_the_model_whatever_was_saved(monkeypatch, rate, steps):
    asked = []

    def logits(arguments):
        asked.append(len(arguments))
        return np.array([[float(argument.premise)] for argument in arguments])

    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: sum(asked) / rate))
    arguments = [Argument(str(number)) for number in range(728)]
    with closing(CachedScorer(SimpleNamespace(logits=logits), None)) as cached:
        cached.logits(arguments[:128])
        cached.scored, asked[:] = 0, []
        watched = progress.WatchedScorer(cached, progress.Run(None), len(arguments))
        assert watched.logits(arguments).ravel().tolist() == list(range(728))
    assert asked == steps
