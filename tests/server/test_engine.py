import threading

import numpy as np
import pytest
from fastapi import HTTPException

from axiolens import Argument
from axiolens.detection.loading import load_scorer
from axiolens.models.folder import ModelFolder
from axiolens.server.admission import Admission
from axiolens.server.batching import ROUND, Batching, batching_for
from axiolens.server.engine import Engine, StoppedError


class Gated:
    """Answers each text with its number, once the gate is open."""

    def __init__(self):
        self.batches, self.entered, self.gate = [], threading.Event(), threading.Event()

    def logits(self, arguments):
        self.entered.set()
        self.gate.wait()
        self.batches.append([int(argument.premise) for argument in arguments])
        return np.array(self.batches[-1], np.float32)[:, None]


def plan(*numbers):
    return (yield [Argument(str(number)) for number in numbers]).ravel().tolist()


@pytest.fixture
def scorer():
    return Gated()


@pytest.fixture
def engine(scorer):
    yield (engine := Engine(Batching(scorer)))
    engine.stop()


def test_short_requests_share_the_next_batch_with_a_long_one(engine, scorer):
    long = engine.submit(plan(*range(1000)))
    scorer.entered.wait()
    short = [engine.submit(plan(-n)) for n in range(1, 6)]
    scorer.gate.set()
    assert [future.result() for future in short] == [[-n] for n in range(1, 6)]
    assert long.result() == list(range(1000))
    assert set(range(-5, 0)) < set(scorer.batches[1])
    assert max(map(len, scorer.batches)) == ROUND


def test_a_long_request_is_read_in_order_of_length(engine, scorer):
    scorer.gate.set()
    numbers = [n + 900 * (n % 2) for n in range(10, 10 + 2 * ROUND)]
    assert engine.submit(plan(*numbers)).result() == numbers
    assert scorer.batches == [numbers[1::2], numbers[::2]]


def test_texts_of_one_length_meet_in_one_call(scorer):
    class OddAndEven(Batching):
        calls_in_a_row = 5

        def prepare(self, arguments):
            return [(int(argument.premise) % 2, argument) for argument in arguments]

    engine = Engine(OddAndEven(scorer))
    futures = [engine.submit(plan(0))]
    scorer.entered.wait()
    futures += [engine.submit(plan(n)) for n in range(1, 7)]
    futures[5].cancel()
    scorer.gate.set()
    assert futures[6].result() == [6]
    assert scorer.batches == [[0], [1, 3], [2, 4, 6]]
    engine.stop()


def test_many_workers_give_each_request_the_scorers_own_logits():
    scorer = load_scorer(ModelFolder.open("default"))
    longer_than_a_window = Argument("Keep our rivers clean. " * (scorer.layout.spec.window // 4))
    asked = [Argument(f"Keep {'our ' * (n % 5)}{n} rivers clean.") for n in range(40)]
    parts = [[*asked[:20], longer_than_a_window], *([argument] for argument in asked[20:])]

    def twice(part):
        return np.vstack([(yield part), (yield part[:1])])

    engine = Engine(batching_for(scorer, threads=3))
    for part, future in [(part, engine.submit(twice(part))) for part in parts]:
        assert np.array_equal(future.result(), scorer.logits([*part, part[0]]))
    engine.stop()


def test_a_failure_reaches_its_request_and_the_engine_goes_on(engine, scorer):
    scorer.gate.set()
    with pytest.raises(ValueError, match="invalid literal"):
        engine.submit(plan("x")).result()
    assert engine.submit(plan(1)).result() == [1]
    engine.stop()
    with pytest.raises(StoppedError):
        engine.submit(plan(1))


def test_large_requests_fill_only_their_own_queue():
    admission, long = Admission(1), [Argument("word " * 10_000)]
    with admission.place(long, None), admission.place(long, None):
        with pytest.raises(HTTPException) as refusal, admission.place(long, None):
            pass
        with admission.place([Argument("short")], None):
            assert admission.waiting["small"] == 1
    assert (refusal.value.status_code, refusal.value.headers) == (503, {"Retry-After": "1"})
    assert admission.waiting == {"small": 0, "large": 0}
