"""Which model to use. The app's preview and the command's summary both ask here."""

import json
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from axiolens.errors import Message, Setting
from axiolens.models.folder import DEFAULT, ModelFolder
from axiolens.models.store import bytes_to_fetch
from axiolens.texts.language import language_name

MULTILINGUAL, ACCURATE = "multilingual", "accurate"
_A_FEW_TEXTS, _A_FEW_IN_100 = 3, 2  # so many may be names or quotations in an English corpus
_ENOUGH_TO_STUDY = 30
_MINUTES = 30 * 60


@dataclass(frozen=True)
class Advice:
    model: str
    why: str
    """A clause that goes on from the model's name."""
    seconds: float | None
    download: int
    """In bytes."""

    @property
    def said(self) -> str:
        """The reason and the cost, to follow the model's name."""
        costs = [f"take {_duration(self.seconds)} on this computer"] if self.seconds else []
        if self.download:
            costs.append(f"download {self.download / 1e9:.1f} GB once")
        return f", which {self.why}." + (f" It would {' and '.join(costs)}." if costs else "")

    def note(self) -> Message:
        return Message("Use ", Setting("model", self.model), self.said)


def recommend(model: ModelFolder, languages: Counter[str], seconds: float | None) -> Advice | None:
    """A shipped model that would serve these texts better, if one would.

    Args:
        model: The one that is chosen. A model of other values gets no advice.
        languages: How many texts are in each language.
        seconds: How long that model takes, or would take, for all of these texts.
    """

    def advice(name: str, why: str) -> Advice:
        time = None if seconds is None else seconds_for(_shipped(name), model, seconds)
        return Advice(name, why, time, bytes_to_fetch(_shipped(name)))

    own, other, total = model.manifest, _shipped(MULTILINGUAL).manifest, languages.total()
    if own.taxonomy.level().names != other.taxonomy.level().names:
        return None
    gained = [c for c, _ in languages.most_common() if c in {*other.languages} - {*own.languages}]
    count = sum(languages[code] for code in gained)
    if count > min(max(_A_FEW_TEXTS, total * _A_FEW_IN_100 / 100), total / 2):
        return advice(MULTILINGUAL, f"reads {', '.join(map(language_name, gained))} and English")
    read = sum(languages[code] for code in own.languages)
    if model.hash != _shipped(DEFAULT).hash or read < max(_ENOUGH_TO_STUDY, total / 2):
        return None
    if seconds is None or seconds_for(_shipped(ACCURATE), model, seconds) > _MINUTES:
        return None
    return advice(ACCURATE, "is right more often, and is the one to publish with")


def seconds_for(model: ModelFolder, timed: ModelFolder, seconds: float) -> float:
    """From another model's time for the same texts, by the arithmetic that each does."""
    return seconds * _work(model.path) / _work(timed.path)


@cache
def _work(path: Path) -> float:
    """A transformer's multiplications for each token are its layers times its width squared."""
    work = 0.0
    for member in ModelFolder.open(str(path)).members():
        file = member.path / "config.json"
        config = json.loads(file.read_bytes()) if file.is_file() else {}
        work += config.get("num_hidden_layers", 6) * config.get("hidden_size", 384) ** 2
    return work


@cache
def _shipped(name: str) -> ModelFolder:
    return ModelFolder.open(name)


def _duration(seconds: float) -> str:
    if seconds < 90:
        return "about a minute" if seconds > 45 else "under a minute"
    return (
        f"about {seconds / 60:.0f} minutes"
        if seconds < 5400
        else f"about {seconds / 3600:.1f} hours"
    )
