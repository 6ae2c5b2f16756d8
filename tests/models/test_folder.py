import json
import shutil

import pytest

from axiolens import Detector
from axiolens.errors import ModelError
from axiolens.models.folder import ModelFolder


def edit_manifest(folder, **changes):
    path = folder / "axiolens.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda f: (f / "model.onnx").unlink(), "model.onnx is missing"),
        (lambda f: (f / "tokenizer.json").write_text("{}"), "tokenizer.json has changed"),
        (lambda f: (f / "axiolens.json").write_text("{"), "not valid JSON"),
        (lambda f: (f / "axiolens.json").unlink(), "not a model folder"),
        (lambda f: edit_manifest(f, format=99), "format 99"),
        (lambda f: edit_manifest(f, levels={}), "no thresholds"),
        (shutil.rmtree, "There is no model"),
    ],
)
def test_a_damaged_folder_is_refused_with_its_cause(tiny_model, tmp_path, damage, cause):
    damage(shutil.copytree(tiny_model, tmp_path / "model"))
    with pytest.raises(ModelError, match=cause):
        Detector(tmp_path / "model")


def test_the_default_model_is_small_and_has_a_card():
    folder = ModelFolder.open("default")
    assert sum(file.stat().st_size for file in folder.path.iterdir()) < 40e6
    assert list(folder.manifest.levels) == ["value", "category", "basic", "higher-order"]
    card = (folder.path / "README.md").read_text(encoding="utf-8")
    assert all(part in card for part in ("does not measure a person", "Weak values", "CC BY-SA"))
