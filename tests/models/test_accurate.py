import json
import os
import pickle
import re
import subprocess
import sys

import pandas as pd
import pytest
from support import AXIOLENS, NATURE, SAFETY, fetch_base_model, write_csv

from axiolens.integrations.pyvalues import AxiolensClassifier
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


def test_it_tells_an_appeal_from_opposition_in_a_run_and_in_pyvalues(cli, tmp_path):
    fetch_base_model("accurate")
    texts = ["We must protect our forests.", "Our rivers are dying.", "Who cares about nature?"]
    rows = [["a", number, text] for number, text in enumerate(texts)]
    table = write_csv(tmp_path / "texts.csv", ["Text-ID", "Sentence-ID", "Text"], rows)
    cli("detect", table, "--model", "accurate", "--layout", "run24", "-o", tmp_path / "run.tsv")
    run = pd.read_csv(tmp_path / "run.tsv", sep="\t")
    attained, constrained = (run[f"Universalism: nature {x}"] for x in ("attained", "constrained"))
    assert len(run.columns) == 2 + 2 * 19 and (attained + constrained > 0.5).all()
    assert (attained > constrained).tolist() == [True, False, False]
    classifier = pickle.loads(pickle.dumps(AxiolensClassifier("accurate")))
    given = classifier.classify_segments_for_refined_values_with_attainment(texts)
    assert [v.universalism_nature.attained for v in given] == pytest.approx(attained, abs=1e-4)
    assert classifier.classify_for_original_values(texts[0]).universalism > 0.5
