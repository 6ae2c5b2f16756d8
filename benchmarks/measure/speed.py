"""The manual's table of speed, from one run: our models, the processor's limit, and two peers.

    pip install ctranslate2
    python -m benchmarks.measure.speed [--against FOLDER] [--rows 8000] [--models NAME...]

FOLDER is an unpacked earlier release, which is timed on the same texts.
"""

import argparse
import csv
import json
import os
import statistics
import subprocess
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from axiolens.cores import usable_cores
from axiolens.detection.loading import load_scorer
from axiolens.models.folder import CONFIG, ModelFolder
from benchmarks.measure.speed_inputs import (
    documents,
    in_other_scripts,
    short_answers,
    some_arguments,
    transcripts,
)
from benchmarks.shared import AXIOLENS, ROOT, corpus, record, timed

CORES = usable_cores()
# Of the rows, each model gets the share that takes it about ten seconds.
SHARES = {"default": 1 / 2, "accurate": 1 / 40, "multilingual": 1 / 16}
WITH_PEERS = ["default", "accurate"]
# These run in a process of their own, so that an earlier release can run them too.
DETECTOR = """
import json, sys, time
from axiolens import Argument, Detector
detector = Detector(sys.argv[1])
list(detector.detect_many(["Be kind.", "Wir sollten einander helfen."]))  # word lists load once
texts = [Argument(*parts) for parts in json.load(sys.stdin)]
began = time.perf_counter()
list(detector.detect_many(texts))
print(len(texts) / (time.perf_counter() - began))
"""
FRAME = """
import json, sys, time, pandas
from axiolens import Detector
detector, frame = Detector(), pandas.DataFrame({"text": json.load(sys.stdin)})
detector.detect_frame(pandas.DataFrame({"text": ["Be kind.", "Wir sollten einander helfen."]}))
began = time.perf_counter()
detector.detect_frame(frame)
print(len(frame) / (time.perf_counter() - began))
"""
COMMAND = """
import json, sys, time
from axiolens.cli import main
from axiolens.models.onnx_scorer import OnnxScorer
run, start, spent = OnnxScorer._run, [], []
def metered(*given):
    start[:] = start or [time.process_time()]
    began, logits = time.thread_time(), run(*given)
    spent.append(time.thread_time() - began)
    return logits
OnnxScorer._run = metered
try:
    main(sys.argv[1:])
finally:
    rest = time.process_time() - start[0] - sum(spent)
    print(json.dumps({"start": start[0], "network": sum(spent), "rest": rest}))
"""


def launch(words, release, given=""):
    """The seconds that a process takes with this release's code, and what it prints."""
    own = {"PYTHONPATH": str(release.resolve() / "src"), "CUDA_VISIBLE_DEVICES": ""}
    said, options = [], {"input": given, "text": True, "env": os.environ | own}
    seconds = timed(lambda: said.append(subprocess.check_output(words, **options)))
    return seconds, said[0]


def detector_rate(model, texts, release):
    given = json.dumps(list(map(astuple, texts)))
    return float(launch([sys.executable, "-c", DETECTOR, model], release, given)[1])


def command_cost(table, kind, release, options=()):
    """Its seconds, and its processor seconds: before the first batch, in the network, and else."""
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "texts.csv")).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(table)
        words = ["detect", path, "-o", Path(folder, f"scored.{kind}"), "--quiet", *options]
        seconds, said = launch([sys.executable, "-c", COMMAND, *words], release)
    return {"rate": (len(table) - 1) / seconds, **json.loads(said)}


def feature_rates(rows, release, models):
    """Texts a second. The whole command is timed, and a document counts as its hundred texts."""

    def rate(texts, count, *options):
        table = [["text"], *([text] for text in texts)]
        return command_cost(table, "csv", release, options)["rate"] * count / len(texts)

    many, few, foreign = rows // 2, max(1, rows // 50), max(1, rows // 16)
    answers = json.dumps(short_answers(rows))
    rates = {
        "frame": float(launch([sys.executable, "-c", FRAME], release, answers)[1]),
        "documents": rate(documents(many), many),
        "transcripts": rate(transcripts(many), many),
        "words": rate(corpus(few), few, "--evidence", "words"),
    }
    if "multilingual" in models:
        rates["scripts"] = rate(in_other_scripts(foreign), foreign, "--model", "multilingual")
    return rates


def cold_start(release):
    words = [*AXIOLENS, "detect", "--text", "Be kind.", "--quiet"]
    return statistics.median(launch(words, release)[0] for _ in range(3))


def figures_of(release, models, texts):
    answers = enumerate(short_answers(len(texts)))
    long = [[i, *astuple(argument)] for i, argument in enumerate(texts)]
    return {
        "cold_start_seconds": cold_start(release),
        "detector": {m: detector_rate(m, part_for(m, texts), release) for m in models},
        "commands": {
            "csv": command_cost([["id", "premise", "conclusion", "stance"], *long], "csv", release),
            "xlsx": command_cost([["id", "text"], *answers], "xlsx", release),
        },
        "features": feature_rates(len(texts), release, models),
    }


def part_for(model, texts):
    return texts[: max(2, round(SHARES[model] * len(texts)))]


def inputs_of(layout, texts):
    return [layout.input(window) for windows in layout.windows(texts) for window in windows]


def graph_rate(texts):
    """The default's network alone, on batches that are ready."""
    scorer = load_scorer(ModelFolder.open("default"))
    inputs = inputs_of(scorer.layout, texts)
    batches = scorer.batches([len(tokens.ids) for tokens in inputs])
    feeds = [scorer.layout.feeds([inputs[i] for i in batch]) for batch in batches]
    list(scorer.run(feeds[:CORES]))
    return len(texts) / timed(lambda: list(scorer.run(feeds)))


def matrix_rate(tokens, inner, outer, repeats):
    """Multiplications a second, when every core does nothing but one 8-bit product."""
    a = helper.make_tensor_value_info("a", TensorProto.UINT8, [tokens, inner])
    c = helper.make_tensor_value_info("c", TensorProto.INT32, [tokens, outer])
    b = numpy_helper.from_array(np.ones((inner, outer), np.int8), "b")
    graph = helper.make_graph([helper.make_node("MatMulInteger", "ab", "c")], "c", [a], [c], [b])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)

    def multiply(_):
        feeds = {"a": np.ones((tokens, inner), np.uint8)}
        for _ in range(repeats):
            session.run(None, feeds)

    with ThreadPoolExecutor(CORES) as pool:
        seconds = timed(lambda: list(pool.map(multiply, range(CORES))))
    return CORES * repeats * tokens * inner * outer / seconds


def limit(model, texts, multiplications_a_second):
    """Arguments a second, if the model did nothing but its 8-bit products."""
    folder = ModelFolder.open(model)
    config = json.loads(folder.part(CONFIG).read_bytes())
    width, inputs = config["hidden_size"], inputs_of(folder.layout(), texts)
    tokens = sum(len(one.ids) for one in inputs)
    after_attention = width * (width + 2 * config["intermediate_size"])
    needed = tokens * config["num_hidden_layers"] * (3 * width**2 + after_attention)
    if folder.network.architecture.pooling == "cls":  # the last layer finishes one token
        needed -= (tokens - len(inputs)) * after_attention
    return len(texts) * multiplications_a_second / needed


def peer_rates(model, texts):
    """On the model's backbone. The head is untrained, which changes nothing in the time."""
    import ctranslate2
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    torch.set_num_threads(CORES)
    folder = ModelFolder.open(model)
    backbone = folder.network.base_model
    network = transformers.AutoModelForSequenceClassification.from_pretrained(
        backbone, num_labels=20, dtype=torch.float32
    )
    pipeline = transformers.pipeline(
        "text-classification", network, tokenizer=backbone, top_k=None, device="cpu"
    )
    pairs = [{"text": a.premise, "text_pair": f"{a.stance}: {a.conclusion}"} for a in texts]
    pairs = pairs[: max(2, len(pairs) // 8)]
    pipeline(pairs[:1])
    seconds = min(timed(lambda n=size: pipeline(pairs, batch_size=n)) for size in (1, 8))
    with tempfile.TemporaryDirectory() as converted:
        converter = ctranslate2.converters.TransformersConverter(backbone)
        converter.convert(converted, quantization="int8", force=True)
        encoder = ctranslate2.Encoder(
            converted, compute_type="int8", inter_threads=CORES, intra_threads=1
        )
    # It gets what our graph gets: tokens that are ready, sorted by length, in batches on each core.
    ids = sorted((one.ids for one in inputs_of(folder.layout(), texts[: len(texts) // 2])), key=len)
    batches = [ids[start : start + 8] for start in range(0, len(ids), 8)]
    encoder.forward_batch(ids[:1])
    with ThreadPoolExecutor(CORES) as pool:
        encoding = timed(lambda: list(pool.map(encoder.forward_batch, batches)))
    return {"pipeline": len(pairs) / seconds, "ctranslate2": len(ids) / encoding}


def measure(rows, models, against):
    texts, repeats = some_arguments(rows), max(1, rows // 40)
    shapes = [(256, 384, 1536), (256, 1536, 384), (256, 1024, 1024)]
    products = max(matrix_rate(*shape, repeats) for shape in 2 * shapes)
    figures = {
        "rows": rows,
        "multiplications_a_second": products,
        "limit": {m: limit(m, part_for(m, texts), products) for m in models},
        "graph": graph_rate(part_for("default", texts)),
        **figures_of(ROOT, models, texts),
    }
    if against:
        project = tomllib.loads((against / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        # Another release's `multilingual` is another network, so its rate would say nothing.
        alike = [model for model in models if model != "multilingual"]
        figures["earlier"] = {"version": project["version"], **figures_of(against, alike, texts)}
    peers = {m: peer_rates(m, part_for(m, texts)) for m in models if m in WITH_PEERS}
    return figures | {"peers": peers}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path)
    parser.add_argument("--rows", type=int, default=8000)
    parser.add_argument("--models", nargs="+", choices=SHARES, default=list(SHARES))
    given = parser.parse_args()
    if not find_spec("ctranslate2"):
        sys.exit("This needs CTranslate2: pip install ctranslate2")
    found = measure(given.rows, list(dict.fromkeys(["default", *given.models])), given.against)
    record("speed", found)
    print(json.dumps(found, indent=1))
