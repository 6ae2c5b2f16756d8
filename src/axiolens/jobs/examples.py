"""Example passages for a report whose rows are whole documents."""

from functools import cache

from axiolens.argument import Argument
from axiolens.detection.analysis import Analysis, carry_out
from axiolens.detection.loading import load_scorer
from axiolens.detection.reading import Reading
from axiolens.models.folder import ModelFolder, shipped_models
from axiolens.models.scorer import Scorer
from axiolens.profiles.corpus import Corpus, Example
from axiolens.reports.report import BestPassages
from axiolens.texts.screening import Screen

_MOST_CHARACTERS = 100_000  # of each document, so that a report never takes long


def passage_finder(
    corpus: Corpus, folder: ModelFolder | None = None, running: Scorer | None = None
) -> BestPassages | None:
    """Reads the few example documents again, if the model that scored them is at hand."""
    model = corpus.sidecar and corpus.sidecar.model
    if model and not folder and model.name in shipped_models():
        folder = ModelFolder.open(model.name)
    if not model or not folder or folder.hash != model.hash or folder.manifest.runtime != "onnx":
        return None
    analysis = Analysis(folder.manifest, corpus.level.name, Screen(keeps_all=True))
    scorer = cache(lambda: running or load_scorer(folder))

    @cache
    def read(text: str) -> Reading:
        return carry_out(analysis.plan([Argument(text[:_MOST_CHARACTERS])]), scorer())[0]

    def best_passage(value: str, example: Example) -> Example:
        reading = read(example.text)
        scores = reading.scores[:, column := analysis.names.index(value)]
        passage, best = reading.passages[scores.argmax()].text, float(scores.max())
        return Example(best, passage, example.key, best >= analysis.thresholds[column])

    return best_passage
