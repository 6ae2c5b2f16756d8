import numpy as np

from axiolens import Argument
from axiolens.detection.loading import load_scorer
from axiolens.models import onnx_scorer
from axiolens.models.folder import ModelFolder


def test_the_chosen_8_bit_instruction_scores_like_the_exact_one(monkeypatch):
    folder, texts = ModelFolder.open("default"), [Argument("We owe our children a living planet.")]
    chosen = load_scorer(folder).logits(texts)
    monkeypatch.setattr(onnx_scorer, "quick_products_overflow", lambda: True)
    np.testing.assert_allclose(chosen, load_scorer(folder).logits(texts), atol=1e-4)
