import pickle

import numpy as np
import pandas as pd
import pytest
from pyvalues.document import Document
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from support import FAITH, GERMAN, NATURE, SAFETY

from axiolens.integrations.pyvalues import AxiolensClassifier
from axiolens.integrations.sklearn import ValueTransformer


def test_pyvalues_gets_the_same_values_at_each_of_its_levels(detector):
    classifier = AxiolensClassifier()
    refined = classifier.classify_for_refined_values(NATURE)
    found = {name for name, score in refined.model_dump(by_alias=True).items() if score >= 0.5}
    assert found == set(detector.detect(NATURE).values) - {"Universalism: objectivity"}
    document = Document(id="a", segments=[FAITH, ""])
    first, blank = classifier.classify_document_for_original_values(document).values
    assert first.tradition > 0.5 and blank.tradition == 0
    with pytest.raises(ValueError, match="Unsupported language"):
        classifier.classify_for_refined_values(GERMAN, "de")


def test_a_pipeline_passes_on_feature_names(detector):
    frame = pd.DataFrame({"text": [NATURE, SAFETY, None, FAITH], "age": [1, 1, 1, 1]})
    features = make_column_transformer((ValueTransformer(fill_value=0), ["text"]))
    pipeline = clone(make_pipeline(features, LogisticRegression(C=100))).set_output(
        transform="pandas"
    )
    pipeline = pickle.loads(pickle.dumps(pipeline.fit(frame, [1, 0, 0, 0])))
    names = [f"valuetransformer__{name}" for name in detector.thresholds]
    assert list(pipeline[-1].feature_names_in_) == names
    assert list(pipeline.predict(frame)) == [1, 0, 0, 0]


def test_the_transformer_gives_the_detectors_scores(detector):
    scores = ValueTransformer().fit_transform([NATURE, ""])
    assert scores[0].tolist() == list(detector.detect(NATURE).scores.values())
    assert np.isnan(scores[1]).all()
    with pytest.raises(ValueError, match="one column"):
        ValueTransformer().fit_transform(np.array([["a", "b"]]))
