import os
import re
import subprocess
import sys

from support import AXIOLENS, NATURE, SAFETY

from axiolens import Detector
from axiolens.models.folder import SHIPPED, ModelFolder

DETECT = ["detect", "--model", "accurate", "--text", NATURE]


def test_the_package_holds_only_adapters_on_pinned_bases():
    members = ModelFolder.open("accurate").members()
    assert 2 <= len(members) <= 4
    assert all(member.network.architecture.adapters for member in members)
    assert all(re.fullmatch("[0-9a-f]{40}", member.network.revision) for member in members)
    assert sum(file.stat().st_size for file in SHIPPED.rglob("*")) < 95e6  # a wheel may have 100


def test_it_finds_plain_values_on_its_real_bases():
    detector = Detector("accurate")
    nature, safety = detector.detect_many([NATURE, SAFETY])
    assert detector.calibrated
    assert (nature.values[0], safety.values[0]) == ("Universalism: nature", "Security: societal")


def test_without_the_network_it_names_what_it_needs(tmp_path):
    offline = os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    done = subprocess.run([*AXIOLENS, *DETECT], env=offline, capture_output=True, text=True)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert re.search(r"builds on \S+ \(\d\.\d GB\), which could not be downloaded", done.stderr)


def test_without_torch_it_names_the_extra():
    code = f"import sys; sys.modules['peft'] = None; from axiolens.cli import main; main({DETECT})"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "the extra 'train'" in done.stderr
