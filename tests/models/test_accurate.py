import json
import os
import re
import subprocess
import sys

from support import AXIOLENS, NATURE, SAFETY, fetch_base_model

from axiolens.models.folder import SHIPPED, ModelFolder


def test_the_package_holds_only_adapters_on_a_pinned_base():
    network = ModelFolder.open("accurate").network
    assert network.architecture.adapters and re.fullmatch("[0-9a-f]{40}", network.revision)
    assert sum(file.stat().st_size for file in SHIPPED.rglob("*")) < 95e6  # a wheel may have 100


def test_it_finds_plain_values_on_its_real_base_without_torch():
    fetch_base_model("accurate")
    code = f"""
import json, sys
sys.modules.update(torch=None, transformers=None, peft=None)
from axiolens import Detector
detector = Detector("accurate")
together, alone = list(detector.detect_many({[NATURE, SAFETY] * 2})), detector.detect({SAFETY!r})
assert detector.calibrated and together[1].scores == alone.scores
print(json.dumps([found.values[0] for found in together[:2]]))
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert not done.returncode, done.stderr[-2000:]
    assert json.loads(done.stdout) == ["Universalism: nature", "Security: societal"]


def test_without_the_network_it_names_what_it_needs(tmp_path):
    empty = dict.fromkeys(["HF_HUB_CACHE", "AXIOLENS_CACHE"], str(tmp_path))
    command = [*AXIOLENS, "detect", "--model", "accurate", "--text", NATURE]
    offline = os.environ | empty | {"HF_HUB_OFFLINE": "1"}
    done = subprocess.run(command, env=offline, capture_output=True, text=True)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert re.search(r"builds on \S+ \(\d\.\d GB\), which could not be downloaded", done.stderr)
