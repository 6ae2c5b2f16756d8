import threading

import numpy as np
import pytest
from fastapi import HTTPException

from axiolens import Argument
from axiolens.server.admission import Admission
from axiolens.server.engine import ROUND, Engine, StoppedError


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
    yield (engine := Engine(scorer))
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
