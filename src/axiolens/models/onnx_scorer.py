"""The tuned path: a Scorer that needs only onnxruntime and tokenizers."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime

from axiolens.cores import usable_cores
from axiolens.models.layouts import Feeds, Layout
from axiolens.models.scorer import Logits, NetworkScorer, token_batches
from axiolens.models.workers import Workers

NO_OVERFLOW = "axiolens.no_overflow"
"""In a graph's metadata: its weights were rounded so that the quick 8-bit products are exact."""
_TOKEN_BUDGET = 256  # more would push a batch's activations out of one core's cache
# One node: c = MatMulInteger(uint8[8, 64] a, int8[64, 16] b)
_PRODUCT = Path(__file__).with_name("integer_product.onnx")
_CPU = ["CPUExecutionProvider"]
_SLOWER_WHEN_FUSED = ["BiasGeluFusion", "SkipLayerNormFusion"]  # than the nodes that they replace
_INFERS_ZERO_POINTS = (1, 30)  # before it, onnxruntime aborts on an exact product that states none

onnxruntime.disable_telemetry_events()  # for a program that imported onnxruntime before axiolens


@cache
def quick_products_overflow() -> bool:
    """On x86 without VNNI, the quickest 8-bit instruction clips large sums."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    a, b = np.full((8, 64), 255, np.uint8), np.full((64, 16), 127, np.int8)
    (found,) = onnxruntime.InferenceSession(_PRODUCT, options, _CPU).run(None, {"a": a, "b": b})
    return not np.array_equal(found, a.astype(np.int32) @ b)


def _session(path: Path, *, exact: bool) -> onnxruntime.InferenceSession:
    """`exact` takes a slower 8-bit instruction, which no weights can make overflow."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
    options.log_severity_level = 3
    model: Path | bytes = path
    if exact:
        options.add_session_config_entry("session.x64quantprecision", "1")
        if tuple(map(int, onnxruntime.__version__.split(".")[:2])) < _INFERS_ZERO_POINTS:
            from axiolens.models.onnx_weights import with_zero_points

            model = with_zero_points(path)
    return onnxruntime.InferenceSession(
        model, options, _CPU, disabled_optimizers=_SLOWER_WHEN_FUSED
    )


class OnnxScorer(NetworkScorer):
    """Each core runs batches of its own, which beats sharing a batch: no core waits for another.

    Only inputs of one length share a batch. Padding would move sums in their last bit, and
    8-bit rounding would blow that up, so a text's scores would depend on its neighbours.
    """

    def __init__(
        self, path: Path, layout: Layout, outputs: int, threads: int | None = None
    ) -> None:
        super().__init__(layout, outputs)
        self._session = _session(path, exact=False)
        marks = self._session.get_modelmeta().custom_metadata_map
        if NO_OVERFLOW not in marks and quick_products_overflow():
            del self._session  # so that a large model is not in memory twice
            self._session = _session(path, exact=True)
        self._inputs = [node.name for node in self._session.get_inputs()]
        self._threads = threads or usable_cores()

    def batches(self, lengths: Sequence[int]) -> Iterable[list[int]]:
        budget = min(_TOKEN_BUDGET, sum(lengths) // self._threads)
        return token_batches(lengths, budget, pad=False)

    def run(self, batches: Sequence[Feeds]) -> Iterator[Logits]:
        if len(batches) < 2 or self._threads == 1:
            return map(self._run, batches)
        return Workers.own(self._threads).begin(self._run, batches)

    def _run(self, feeds: Feeds) -> Logits:
        logits: Logits = self._session.run(None, {name: feeds[name] for name in self._inputs})[0]
        return logits
