"""The classifier as ONNX nodes after the encoder's, so that a learnt model is one ordinary file."""

import numpy as np
import onnx
from onnx import TensorProto

from axiolens.learning.classifier import LEAST_RIVALS, RIDGE_SCALE, Classifier, Floats
from axiolens.learning.features import WORDING, FeatureMap
from axiolens.learning.graph import IDS, POOLED, WORDS, Graph


def with_head(features: FeatureMap, classifier: Classifier) -> onnx.ModelProto:
    """A model whose logits are those of `classifier` on `features`.

    The head computes in float64. In float32, its last digit would depend on a text's batch.
    """
    graph = Graph(features.encoder.graph(), "head", np.float64)
    pooled = _doubled(graph, POOLED)
    evidence = [_ridge(graph, pooled, features, classifier), *_fit(graph, pooled, features)]

    def weighed(parts: list[str], weights: Floats) -> str:
        pairs = zip(parts, np.delete(weights, 3, 0), strict=True)
        return graph.add("Sum", *(graph.add("Mul", *pair) for pair in pairs), weights[3])

    def log_of_others(each: str, least: float) -> str:
        others = graph.add("Abs", graph.add("Sub", graph.add("ReduceSum", each, [1]), each))
        return graph.add("Log", graph.add("Add", others, least))

    first = weighed(evidence, classifier.weights)
    if classifier.with_rivals is None:
        logits = graph.add("Sub", first, log_of_others(graph.add("Exp", first), 1.0))
    else:
        rivals = log_of_others(graph.add("Sigmoid", first), LEAST_RIVALS)
        logits = weighed([*evidence, rivals], classifier.with_rivals)
    output = graph.add("Cast", logits, to=TensorProto.FLOAT, name="logits")
    graph.set_output(output, len(classifier.thresholds))
    return graph.model


def _doubled(graph: Graph, name: str) -> str:
    return graph.add("Cast", name, to=TensorProto.DOUBLE)


def _ridge(graph: Graph, pooled: str, features: FeatureMap, classifier: Classifier) -> str:
    dense = RIDGE_SCALE * features.scale[:, None] * classifier.ridge.dense
    # Row 0 stands for all the tokens that no coded text holds.
    words = RIDGE_SCALE * WORDING**0.5 * np.insert(classifier.ridge.words, 0, 0, axis=0)
    rows = np.zeros(len(features.idf), int)
    rows[features.known] = np.arange(len(features.known)) + 1
    row = graph.add("Gather", rows, IDS)
    idf = graph.add("Gather", np.r_[features.idf.max(), features.idf[features.known]], row)

    # A token counts once, however often a text repeats it.
    same = graph.add("Equal", *(graph.add("Unsqueeze", IDS, [axis]) for axis in (1, 2)))
    share = graph.add("Div", idf, graph.add("ReduceSum", _doubled(graph, same), [2], keepdims=0))
    length = graph.add("Sqrt", graph.add("ReduceSum", graph.add("Mul", idf, share), [1]))
    weights = graph.add("Unsqueeze", graph.add("Div", share, length), [1])
    of_words = graph.add("MatMul", weights, graph.add("Gather", words, row))
    parts = graph.add("MatMul", pooled, dense), graph.add("Squeeze", of_words, [1])
    return graph.add("Sum", *parts, -features.centre @ dense)


def _fit(graph: Graph, pooled: str, features: FeatureMap) -> list[str]:
    sentences, words = features.prototypes
    meaning = graph.add("Slice", pooled, [0], [features.encoder.width], [1])
    of_tokens = graph.add("MatMul", graph.add("LpNormalization", _doubled(graph, WORDS)), words.T)
    likeness = [
        graph.add("MatMul", meaning, sentences.T),
        graph.add("ReduceMax", of_tokens, [1], keepdims=0),
    ]
    parts = zip(likeness, features.fit_centre, features.fit_scale, strict=True)
    return [graph.add("Mul", graph.add("Sub", x, centre), scale) for x, centre, scale in parts]
