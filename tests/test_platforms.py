"""What differs between the machines that users have."""

import json
import platform
import shutil
import subprocess
import sys
import tomllib

import pytest
from support import NATURE, ROOT, unavailable

from axiolens.jobs.cluster import actor_pool
from axiolens.models.folder import ModelFolder, shipped_models

RELEASED_8_BITS = ROOT / "tests" / "released" / "files" / "model-int8"


def test_a_released_8_bit_model_runs_on_x86_without_vnni():
    """CI also runs this under the oldest onnxruntime, which needs zero points to be stated."""
    if platform.machine() != "x86_64":
        pytest.skip("needs an x86 Python")
    if not shutil.which("qemu-x86_64"):
        unavailable("needs qemu-x86_64")
    code = f"""
import json
from axiolens import Argument
from axiolens.detection.loading import load_scorer
from axiolens.models.folder import ModelFolder
from axiolens.models.onnx_scorer import quick_products_overflow
assert quick_products_overflow()
scorer = load_scorer(ModelFolder.open({str(RELEASED_8_BITS)!r}))
print(json.dumps(scorer.logits([Argument("the forest")])[0].tolist()))
"""
    command = ["qemu-x86_64", "-cpu", "Haswell", sys.executable, "-c", code]
    done = subprocess.run(command, capture_output=True, text=True)
    assert not done.returncode, done.stderr[-2000:]
    faith, nature, safety = json.loads(done.stdout)
    assert nature > 0 > max(faith, safety)


def test_a_cpu_quota_limits_the_threads():
    quota = "mount -t tmpfs none /sys/fs/cgroup && echo 100000 100000 > /sys/fs/cgroup/cpu.max"
    container = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    if not shutil.which("unshare") or subprocess.run([*container, quota]).returncode:
        unavailable("needs a mount namespace")
    code = f"""
import os, threading
os.cpu_count, os.sched_getaffinity = lambda: 64, lambda _: set(range(64))
from axiolens import Detector
started, start = [], threading.Thread.start
threading.Thread.start = lambda thread: started.append(start(thread))
list(Detector().detect_many([{NATURE!r} * n for n in range(1, 6)]))
print(len(started))
"""
    command = [*container, f'{quota} && exec "$@"', "sh", sys.executable, "-c", code]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "0\n"


def test_each_gpu_gets_one_actor_and_no_other_actor_gets_any():
    assert actor_pool({"CPU": 32, "GPU": 4}, can_use_gpu=True) == (4, 1)
    assert actor_pool({"CPU": 32, "GPU": 4}, can_use_gpu=False) == (32, 0)
    assert actor_pool({"CPU": 32}, can_use_gpu=True) == (32, 0)


def test_the_notice_names_every_base_model_and_ships_with_its_licence():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    files = [file for pattern in project["license-files"] for file in ROOT.glob(pattern)]
    shipped = "".join(file.read_text(encoding="utf-8") for file in files)
    assert "TERMS AND CONDITIONS FOR USE, REPRODUCTION, AND DISTRIBUTION" in shipped
    for name in shipped_models():
        assert all(m.network.base_model in shipped for m in ModelFolder.open(name).members())
