"""An export that scores otherwise than its network is refused."""

import pytest
import tiny

from axiolens.errors import ModelError
from axiolens.training.output import export

ENTAILMENT = next(i for i, name in tiny.NLI_CLASSES.items() if name.lower() == "entailment")


@pytest.fixture
def distort(monkeypatch):
    """Makes the export add `shift` to one of the biases named `name`, or to all of them."""
    export_onnx = export.export_onnx

    def distort(name, shift, place=...):
        def distorted(network, *arguments, **options):
            bias = network.get_parameter(name).data
            bias[place] += shift
            export_onnx(network, *arguments, **options)
            bias[place] -= shift

        monkeypatch.setattr(export, "export_onnx", distorted)

    return distort


def test_a_network_that_8_bits_distort_is_refused(tmp_path, bert, labelled, distort):
    distort("head.bias", 1)
    changes = {"training.epochs": 1, "export.format": "onnx-int8"}
    with pytest.raises(ModelError, match=r"off by .* --set export\.format=onnx:"):
        tiny.train(bert, labelled, tmp_path / "m", changes)
    assert not (tmp_path / "m").exists()
    assert (tmp_path / "m.checkpoint").exists()


def test_a_rounded_nli_head_has_a_wider_limit(tmp_path, nli_bert, taxonomy_file, distort):
    def exported(kind):
        changes = {"method": "nli", "training.epochs": 0, "taxonomy": str(taxonomy_file)}
        return tiny.train(nli_bert, None, tmp_path / kind, changes | {"export.format": kind})

    # The untrained head's scores lie near one half, where they move by a quarter of the shift.
    distort("encoder.classifier.bias", 0.6, ENTAILMENT)
    with pytest.raises(ModelError, match=r"off by 0\.1"):
        exported("onnx-int8")
    distort("encoder.classifier.bias", 0.25, ENTAILMENT)
    with pytest.raises(ModelError, match=r"off by 0\.06"):
        exported("onnx")
    assert "model.onnx" in exported("onnx-int8").files
