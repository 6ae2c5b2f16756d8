"""Models that hold only what they learnt, assembled without torch and with a mock of the hub."""

import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pytest
import tiny
from filelock import FileLock
from safetensors.numpy import load_file

from axiolens import Argument, Detector
from axiolens.detection import loading
from axiolens.errors import InputError, ModelError, RecipeError
from axiolens.files import sha256
from axiolens.methods.loading import torch_scorers
from axiolens.models import assembly, downloads, store
from axiolens.models.folder import ModelFolder
from axiolens.models.onnx_weights import quantised, widened
from axiolens.progress import Reporter

REVISION = "0" * 40
TEXT = "we should think about the forest now"
WITHOUT_TORCH = (
    "import sys; sys.modules.update(torch=None, transformers=None, peft=None);"
    "from axiolens.cli import main; main(sys.argv[1:])"
)


@pytest.fixture(scope="module")
def trained(tmp_path_factory, bert, labelled):
    folder = tmp_path_factory.mktemp("store") / "adapters"
    changes = {"lora.rank": 4, "training.epochs": 20, "training.select": "last"}
    tiny.train(bert, labelled, folder, changes | {"export.format": "adapters"})
    return folder


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("AXIOLENS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def hub(bert, trained, tmp_path):
    """The trained model as if its base were published, and a way to use it in a plain install."""
    model = shutil.copytree(trained, tmp_path / "published")
    manifest = json.loads((model / "axiolens.json").read_bytes())
    manifest["network"] |= {"base_model": "tests/base", "revision": REVISION}
    (model / "axiolens.json").write_text(json.dumps(manifest))
    weights = (bert / "model.safetensors").read_bytes()
    state = SimpleNamespace(model=model, downloads=0, up=True)

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            wanted = self.path == f"/tests/base/resolve/{REVISION}/model.safetensors"
            self.send_response(200 if wanted and state.up else 404)
            self.send_header("X-Repo-Commit", REVISION)
            self.send_header("ETag", sha256(bert / "model.safetensors"))
            self.send_header("Content-Length", len(weights) if wanted and state.up else 0)
            self.end_headers()
            return wanted and state.up

        def do_GET(self):
            if self.do_HEAD():
                state.downloads += 1
                self.wfile.write(weights)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever).start()
        address = f"http://127.0.0.1:{server.server_port}"
        environment = os.environ | {"HF_ENDPOINT": address, "HF_HOME": str(tmp_path / "hf")}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        state.start = lambda *words: subprocess.Popen(
            [sys.executable, "-c", WITHOUT_TORCH, *words], env=environment, **pipes
        )
        state.detect = lambda folder=model: state.start("detect", "-m", folder, "--text", TEXT)
        yield state
        server.shutdown()


def said(process, code=0):
    output = process.communicate()[0]
    assert process.returncode == code and "Traceback" not in output, output
    return output


def test_it_scores_as_on_torch_and_holds_no_base_weights(trained, bert):
    folder, texts = ModelFolder.open(trained), [Argument(TEXT), Argument("police " * 90)]
    (on_torch,) = torch_scorers([folder], "cpu")
    found = loading.load_scorer(folder).logits(texts)
    assert found == pytest.approx(on_torch.logits(texts), abs=0.15) and found[0, 1] > 1
    base = (bert / "model.safetensors").read_bytes()
    assert base[-200:] not in (trained / "graph.onnx").read_bytes()


def test_a_gpu_takes_torch(trained, monkeypatch):
    monkeypatch.setattr(loading, "_finds_gpu", lambda: True)
    kinds = [
        type(loading.load_scorer(ModelFolder.open(trained), device=d)) for d in ("auto", "cpu")
    ]
    assert [kind.__name__ for kind in kinds] == ["TorchScorer", "OnnxScorer"]


def test_a_downloaded_folder_needs_no_base_model_where_there_is_a_gpu(
    trained, tmp_path, monkeypatch
):
    store.copy_for_offline_use(ModelFolder.open(trained), tmp_path / "copy", Reporter())
    monkeypatch.setattr(loading, "_finds_gpu", lambda: True)
    assert type(loading.load_scorer(ModelFolder.open(tmp_path / "copy"))).__name__ == "OnnxScorer"
    with pytest.raises(InputError, match="only on the CPU"):
        Detector(device="cuda")


def test_a_gpu_without_room_gets_smaller_batches_and_then_a_message(trained):
    (scorer,) = torch_scorers([ModelFolder.open(trained)], "cpu")
    texts, room = [Argument(TEXT + " now" * count) for count in range(7)], [2]
    expected = scorer.logits(texts)

    def allocate(_, __, feeds):
        if len(feeds["input_ids"]) > room[0]:
            raise RuntimeError("MPS backend out of memory")

    scorer.network.register_forward_pre_hook(allocate, with_kwargs=True)
    assert scorer.logits(texts) == pytest.approx(expected, abs=0.05)
    room[0] = 0
    with pytest.raises(ModelError, match="device='cpu'"):
        scorer.logits(texts)


def test_unfinished_downloads_go_unless_another_process_is_at_them(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    (blobs := tmp_path / "models--a--b" / "blobs").mkdir(parents=True)
    for name in ("killed.1.incomplete", "busy.2.incomplete", "whole"):
        (blobs / name).touch()
    with FileLock(tmp_path / ".locks" / "models--a--b" / "busy.lock"), downloads.downloading("a/b"):
        assert not (blobs / "killed.1.incomplete").exists()
        (blobs / "ours.3.incomplete").touch()
        downloads.abandon_downloads()
    assert sorted(file.name for file in blobs.iterdir()) == ["busy.2.incomplete", "whole"]


def test_first_uses_at_one_time_fetch_and_prepare_once(hub):
    outputs = list(map(said, [hub.detect(), hub.detect()]))
    assert all("Nature" in output for output in outputs)
    assert "".join(outputs).count("Downloading tests/base (0.0 GB)") == hub.downloads == 1
    assert "".join(outputs).count("Preparing") == 1


def test_damaged_caches_are_mended(hub, cache, tmp_path):
    said(hub.detect())
    for file in [*cache.glob("*/*.onnx"), *tmp_path.glob("hf/hub/*/snapshots/*/*")]:
        file.resolve().chmod(0o600)
        file.write_bytes(file.read_bytes()[:-4] + b"oops")
    assert "Nature" in said(hub.detect())
    assert hub.downloads == 2 and len(list(cache.glob("*/*.onnx"))) == 1


def test_without_the_hub_it_says_how_to_prepare_a_copy_and_that_copy_works(hub, cache, tmp_path):
    said(hub.start("download", "--model", hub.model, "-o", tmp_path / "copy"))
    hub.up = False
    shutil.rmtree(cache)
    shutil.rmtree(tmp_path / "hf")
    assert "axiolens download --model" in said(hub.detect(), code=1)
    assert "Nature" in said(hub.detect(tmp_path / "copy"))
    assert ModelFolder.open(tmp_path / "copy").hash == ModelFolder.open(hub.model).hash


def test_an_interrupted_first_use_leaves_nothing_that_is_trusted(trained, cache, monkeypatch):
    def interrupted(*parts):
        parts[-1].write_bytes(b"half")
        shutil.copy(parts[-1], str(parts[-1]).replace(".part", "0.part"))  # as after a kill
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(assembly, "assemble", interrupted)
        Detector(trained)
    assert Detector(trained).detect(TEXT).values == ["Nature"]
    assert [file.suffix for file in cache.glob("*/*") if file.suffix != ".lock"] == [".onnx"]


def test_too_little_room_is_said_before_any_work(trained, monkeypatch):
    monkeypatch.setattr(store.shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with pytest.raises(ModelError, match=r"is free.*AXIOLENS_CACHE"):
        Detector(trained)


def test_frozen_weights_come_from_the_base_model_also_after_more_training(
    bert, labelled, tiny_model, tmp_path, monkeypatch
):
    # bfloat16 is too coarse for the comparison with ONNX.
    monkeypatch.setattr("axiolens.networks.hardware._native_bfloat16", lambda device: False)

    def train(backbone, name, changes):
        tiny.train(backbone, labelled, tmp_path / name, changes | {"export.format": "learnt"})
        return set(load_file(tmp_path / name / "model.safetensors"))

    names = train(bert, "first", {"training.frozen_embeddings": True, "training.epochs": 12})
    assert any("layer.0" in name for name in names) and not any("embed" in name for name in names)
    more = {"training.frozen_layers": 1, "training.epochs": 1}
    assert train(tmp_path / "first", "second", more) == names
    folder, texts = ModelFolder.open(tmp_path / "second"), [Argument(TEXT)]
    (on_torch,) = torch_scorers([folder], "cpu")
    assert loading.load_scorer(folder).logits(texts) == pytest.approx(
        on_torch.logits(texts), abs=0.01
    )
    command = [sys.executable, "-c", WITHOUT_TORCH, "detect", "-m", folder.path, "--text", TEXT]
    fresh = os.environ | {"AXIOLENS_CACHE": str(tmp_path / "fresh")}
    assert "Nature" in subprocess.check_output(command, env=fresh, text=True)
    with pytest.raises(ModelError, match="not its base model's"):
        train(tiny_model, "third", more)
    with pytest.raises(RecipeError, match="frozen_embeddings"):
        train(bert, "fourth", {})


def test_what_a_parents_adapters_changed_is_stored_with_what_is_learnt(bert, labelled, tmp_path):
    def stored(name, frozen):
        parent, child = tmp_path / f"parent of {name}", tmp_path / name
        brief = {"training.epochs": 1, "training.precision": "float32"}
        adapters = {"lora.rank": 2, "export.format": "adapters", "training.frozen_layers": frozen}
        tiny.train(bert, labelled, parent, brief | adapters)
        head_only = {"export.format": "learnt", "training.frozen_layers": 1}
        tiny.train(parent, labelled, child, brief | head_only)
        return {name for name in load_file(child / "model.safetensors") if "layer.0" in name}

    assert any(name.endswith("query.weight") for name in stored("adapted", frozen=0))
    assert stored("untouched", frozen=1) == set()


def test_learnt_matrices_are_stored_in_8_bits_and_rounded_only_once():
    random = np.random.default_rng(0)
    weights = {"large": random.normal(size=(384, 384)), "bias": random.normal(size=384)}
    stored = quantised({name: array.astype(np.float32) for name, array in weights.items()})
    assert sum(array.nbytes for array in stored.values()) < 1.05 * weights["large"].size
    restored = {name: widened(stored)[name] for name in weights}
    assert np.abs(restored["large"] - weights["large"]).max() < 0.03
    assert (quantised(restored)["large.int8"] == stored["large.int8"]).all()
