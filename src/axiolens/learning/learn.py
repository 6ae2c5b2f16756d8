"""`axiolens learn`: a codebook, coded texts or both in, a model folder out."""

import json
import re
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from axiolens.errors import InputError, Message, Setting, listing
from axiolens.files import atomic_folder
from axiolens.learning.card import write_card
from axiolens.learning.classifier import Classifier
from axiolens.learning.coded import CodedTexts, Origin, as_read
from axiolens.learning.encoder import LANGUAGES, Embedded, Encoder, hashes_of
from axiolens.learning.features import FeatureMap
from axiolens.learning.head import with_head
from axiolens.learning.meaning import meaning_of
from axiolens.learning.validation import CrossValidation, fit_on
from axiolens.models.architecture import Architecture
from axiolens.models.decisions import Calibration
from axiolens.models.folder import CONFIG, MANIFEST, ONNX, TOKENIZER, model_parts
from axiolens.models.manifest import Manifest
from axiolens.overwriting import check_folder
from axiolens.progress import Reporter
from axiolens.scored.training_texts import TrainingTexts
from axiolens.taxonomy import Taxonomy
from axiolens.texts.language import ENGLISH, english_words, identify
from axiolens.texts.non_answers import is_non_answer
from axiolens.texts.words import LETTER, count_words

_LIBRARIES = ("axiolens", "numpy", "scipy", "tokenizers", "onnxruntime")
_LOOKED_AT = 500  # texts, for their languages
_FOREIGN = 0.1  # the share of texts from which a language counts


@dataclass(frozen=True)
class Learnt:
    """A classifier, and all that it was made from."""

    codebook: Taxonomy
    coded: CodedTexts
    features: FeatureMap
    classifier: Classifier
    validation: CrossValidation


def learn(
    codebook: Taxonomy,
    coded: CodedTexts,
    output: Path,
    reporter: Reporter,
    *,
    encoder: str | None = None,
    force: bool = False,
) -> Manifest:
    """Without an `encoder`, the languages of the texts, or else of the codebook, choose one."""
    check_folder(output, model_parts, force=force)
    check_evidence(codebook, coded)
    spoken = languages_in(coded.texts or [meaning_of(value) for value in codebook.level().values])
    chosen = Encoder(encoder or encoder_for(spoken), reporter)
    if chosen.kind == "english" and (others := [code for code in spoken if code != ENGLISH]):
        reporter.note(f"The encoder reads English alone, and some texts are in {listing(others)}.")
    languages = languages_of(chosen, spoken)
    if count := _coded_non_answers(coded, languages):
        reporter.note(
            Message(
                f'{count:,} texts such as "no idea" have a category. Scoring takes those for '
                "non-answers, unless you give it ",
                Setting("score_non_answers", True),
                ".",
            )
        )
    with reporter.bar("Reading the coded texts", total=len(coded)) as advance:
        embedded = chosen.embed(as_read(coded.texts, languages), advance)
    return save(fit(chosen, codebook, coded, embedded), languages, output, force=force)


def check_evidence(codebook: Taxonomy, coded: CodedTexts) -> None:
    """Refuse a category that nothing tells of."""
    seen = np.nansum(coded.codes, 0) > 0
    values = zip(codebook.level().values, seen, strict=True)
    if blank := [v.name for v, has in values if not (has or v.examples or meaning_of(v))]:
        raise InputError(
            f"Nothing says what is meant by {listing(blank)}. Describe it in the ",
            Setting("codebook"),
            ", or give coded texts that have it.",
        )


def _coded_non_answers(coded: CodedTexts, languages: tuple[str, ...]) -> int:
    pairs = zip(coded.texts, np.nansum(coded.codes, 1), strict=True)
    return sum(is_non_answer(text, languages) for text, total in pairs if total)


def languages_in(texts: Sequence[str]) -> list[str]:
    """Those of a good part of the texts, commonest first."""
    some = [text for text in texts[:: 1 + len(texts) // _LOOKED_AT] if LETTER.search(text)]
    if sum(map(_has_english_words, some)) > (1 - _FOREIGN) * len(some):
        return [ENGLISH]  # without the second that it takes to load the identifier
    counts = Counter(map(identify, some))
    common = [code for code, count in counts.most_common() if count >= _FOREIGN * len(some)]
    # Answers in a dozen languages may have none that is common.
    scattered = counts[ENGLISH] < (1 - 2 * _FOREIGN) * len(some) and common in ([], [ENGLISH])
    return [code for code, _ in counts.most_common()] if scattered else common or [ENGLISH]


def _has_english_words(text: str) -> bool:
    words = re.findall(r"[^\W\d_]+", text.lower())
    return sum(word in english_words() for word in words) >= 0.75 * len(words)


def encoder_for(languages: Sequence[str]) -> str:
    return "english" if list(languages) == [ENGLISH] else "multilingual"


def languages_of(encoder: Encoder, spoken: Sequence[str]) -> tuple[str, ...]:
    """What a model will read. The commonest comes first, since it has the benefit of the doubt."""
    if encoder.kind == "english":
        return LANGUAGES["english"]
    named = [code for code in spoken if code != "und"]
    return tuple(dict.fromkeys([*named, *LANGUAGES.get(encoder.kind or "", ())])) or (ENGLISH,)


def fit(encoder: Encoder, codebook: Taxonomy, coded: CodedTexts, embedded: Embedded) -> Learnt:
    feature_map = FeatureMap.of(encoder, codebook.level(), embedded)
    features = feature_map(embedded)
    classifier = fit_on(coded, features, np.arange(len(coded)))
    return Learnt(codebook, coded, feature_map, classifier, CrossValidation.of(coded, features))


def save(
    learnt: Learnt, languages: tuple[str, ...], output: Path, *, force: bool = False
) -> Manifest:
    earlier = check_folder(output, model_parts, force=force)
    with atomic_folder(output, earlier) as draft:
        model = with_head(learnt.features, learnt.classifier)
        (draft / ONNX).write_bytes(model.SerializeToString())
        for part in (CONFIG, TOKENIZER):
            shutil.copyfile(learnt.features.encoder.folder / part, draft / part)
        manifest = _manifest(learnt, languages, hashes_of(draft))
        (draft / MANIFEST).write_bytes(manifest.model_dump_json(indent=1).encode() + b"\n")
        write_card(manifest, output.resolve().name, draft)
    return manifest


def _manifest(learnt: Learnt, languages: tuple[str, ...], files: dict[str, str]) -> Manifest:
    coded, classifier, validation = learnt.coded, learnt.classifier, learnt.validation
    level, base = learnt.codebook.level(), learnt.features.encoder.network
    network = {
        "base_model": base.base_model if base.revision else Path(base.base_model).name,
        "base_model_hash": None,  # the folder holds all the weights
        "architecture": Architecture(outputs=len(level.values)),
    }
    rule = {"thresholds": tuple(_rounded(classifier.thresholds.tolist()))}
    measured: dict[str, Any] = {}
    if validation.can_measure:
        figures = validation.figures(level.names) | {"curve": validation.learning_curve()}
        measured = {
            "validated_on": f"{figures['arguments']:,} coded texts, cross-validated",
            "validation": {level.name: {"premise": _rounded(figures)}},
            "noise": {level.name: _rounded(validation.noise(level.names))},
        }
    held_out = (
        part[coded.origins != Origin.TABLE] for part in (validation.scores, validation.found)
    )
    return Manifest(
        runtime="onnx",
        network=base.model_copy(update=network),
        taxonomy=learnt.codebook,
        languages=languages,
        calibrated=validation.can_measure,
        levels={level.name: Calibration.plain(len(level.values)).model_copy(update=rule)},
        exclusive=tuple(_rounded(classifier.shares.tolist())) if classifier.exclusive else (),
        read_whole=2 * max(map(count_words, coded.texts), default=0),
        training_texts=TrainingTexts.of(coded.texts, *held_out) if len(coded) else None,
        training={
            "command": "learn",
            "texts": len(coded),
            "chosen": int((coded.origins == Origin.CHOSEN).sum()),
            "with_value": dict(zip(level.names, (coded.codes >= 0.5).sum(0).tolist(), strict=True)),
            "known_tokens": len(learnt.features.known),
        },
        libraries={name: version(name) for name in _LIBRARIES},
        files=files,
        **measured,
    )


def _rounded(figures: Any) -> Any:
    return json.loads(json.dumps(figures), parse_float=lambda number: float(f"{float(number):.5g}"))
