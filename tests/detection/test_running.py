"""The model works ahead of its caller, and that changes no result."""

import threading
import zlib

import numpy as np
import pytest

from axiolens import Argument, Detector
from axiolens.detection.running import CHUNK, carry_out_each
from axiolens.models import cache, workers
from axiolens.models.cache import RememberingScorer
from axiolens.models.onnx_scorer import OnnxScorer
from axiolens.models.workers import Workers


def logits_of(arguments):
    return np.array([[zlib.crc32(a.premise.encode()) % 9973] for a in arguments], np.float32)


class Eager:
    def __init__(self):
        self.begun = []

    def logits(self, arguments):
        return self.begin(arguments)()

    def begin(self, arguments):
        self.begun += arguments
        return lambda: logits_of(arguments)


def plan(name, *sizes):
    for turn, size in enumerate(sizes):
        asked = [Argument(f"{name} {turn} {n}") for n in range(size)]
        assert np.array_equal((yield asked), logits_of(asked))
    return name


def test_plans_end_in_order_and_each_gets_its_own_answers():
    sizes = [(2,), (3, 1, 1, 1), (), (2 * CHUNK + 1, 2), (1,), (), (4, 4)]
    plans = (plan(name, *own) for name, own in enumerate(sizes))
    assert list(carry_out_each(plans, Eager())) == list(range(len(sizes)))


def test_the_model_has_work_while_a_result_is_used_but_the_first_waits_for_no_input():
    results = carry_out_each((plan(name, 1) for name in range(100)), scorer := Eager())
    assert (next(results), len(scorer.begun)) == (0, 1)
    assert (next(results), len(scorer.begun)) == (1, 4)


def test_the_results_before_a_bad_input_come_first():
    def plans():
        yield from (plan(name, 1) for name in range(3))
        raise KeyError

    results = carry_out_each(plans(), Eager())
    assert [next(results) for _ in range(3)] == [0, 1, 2]
    with pytest.raises(KeyError):
        next(results)


@pytest.mark.parametrize(("order", "scored"), [((0, 1), 3), ((1, 0), 4)])
def test_calls_that_overlap_share_a_text_in_either_order(order, scored):
    calls = [list(map(Argument, "abab")), list(map(Argument, "bc"))]
    pending = list(map(RememberingScorer(model := Eager()).begin, calls))
    for at in order:
        assert np.array_equal(pending[at](), logits_of(calls[at]))
    assert len(model.begun) == scored


def test_what_is_remembered_is_bounded(monkeypatch):
    monkeypatch.setattr(cache, "_MOST_BYTES", 1000)
    scorer = RememberingScorer(model := Eager())
    for number in [*range(100), 99, 0]:
        asked = [Argument(str(number))]
        assert scorer.logits(asked) == logits_of(asked)
    assert len(model.begun) == 101


def test_a_detector_scores_a_repeated_text_once(monkeypatch):
    seen, begin = [], OnnxScorer.begin
    monkeypatch.setattr(OnnxScorer, "begin", lambda s, some: seen.extend(some) or begin(s, some))
    first, *others = Detector().detect_many(["We must protect nature.", "Be kind."] * 300)
    assert len(seen) == 2
    assert first == others[1] != others[0]
    assert first.values is not others[1].values


def test_batches_that_nobody_waits_for_are_left_until_somebody_does(monkeypatch):
    now, ran, go = [0], [], threading.Event()
    monkeypatch.setattr(workers, "monotonic", lambda: now[0])

    def network(batch):
        go.wait()
        now[0] += 1.5
        ran.append(batch)
        return -batch

    pool = Workers(1)
    results = pool.begin(network, range(1, 6))
    go.set()
    pool._pool.submit(int).result()
    assert ran == [1, 2]
    assert list(results) == [-1, -2, -3, -4, -5]
    assert ran == [1, 2, 3, 4, 5]
