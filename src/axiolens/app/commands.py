"""The commands that repeat a study, in the folder of its export."""

import re
import shlex
import subprocess
import sys
from pathlib import PurePosixPath
from typing import Any

from axiolens.app.importing import sources_of
from axiolens.app.record import Asked, Reading, Setup, State
from axiolens.app.scorers import LEARNT
from axiolens.app.store import FILES, SCORED, Study
from axiolens.errors import Setting, as_flag
from axiolens.scored.sidecar import read_sidecar

FINAL_CODES, ALL_WAVES, CODEBOOK_FILE = "codes.csv", "all-waves.parquet", "codebook.csv"
_PLAIN = re.compile(r"[\w./=+-]+", re.ASCII)
# Signs that keep a meaning within double quotes in sh, cmd.exe or PowerShell, where they do.
_UNSAFE_IN_QUOTES = re.compile(r'["`\n]|\$[\w({@*#?$!-]|!(?!=)|%.*%|\\([\\$]|$)')


def commands(study: Study, asked: Asked | None = None) -> list[str]:
    """A wave whose files differ in more than their encoding has no command, only its scores."""
    asked = asked or study.read().asked
    further = [wave for wave, own in study.waves() if own.state is State.SCORED]
    question = _chosen(asked) | {"coded": FINAL_CODES if asked.coded else None}
    scoring = [_scoring(part, study) for part in (study, *further) if part.files()]
    profile = _line("profile", ALL_WAVES if further else SCORED, question, "report.html")
    learning = _learning(study) if study.read().setup.model.endswith(f"/{LEARNT}") else None
    return [*filter(None, [learning, *scoring]), profile]


def _learning(study: Study) -> str:
    """From the codebook and the codes as they are now."""
    sidecar = read_sidecar(study.folder / SCORED)
    coded = FINAL_CODES if sidecar and sidecar.model.training_texts else None
    encoder = "multilingual" if sidecar and "multilingual" in sidecar.model.base_models[0] else None
    options = {"codebook": CODEBOOK_FILE, "coded": coded, "encoder": encoder or "english"}
    return _line("learn", "", options, LEARNT)


def _scoring(part: Study, study: Study) -> str | None:
    setup, files = part.read().setup, list(part.files())
    folder = PurePosixPath(part.folder.relative_to(study.folder).as_posix())
    inputs = sources_of(part, setup)
    readings = [setup] if "" in inputs else [setup.files.get(name, setup) for name in inputs]
    shared = set(Reading.model_fields) - {"encoding"}
    if len({reading.model_dump_json(include=shared) for reading in readings}) > 1:
        return None
    options = setup.model_dump(exclude_defaults=True, exclude={"files", "renamed", *shared})
    if setup.model.endswith(f"/{LEARNT}"):
        options["model"] = LEARNT
    options |= readings[0].model_dump(include=shared)
    options["encoding"] = readings[0].encoding
    if len(files) > 1:
        own = [f"{name}={r.encoding or 'utf-8'}" for name, r in setup.files.items()]
        options["encoding"] = [*filter(None, [setup.encoding]), *own]
    sidecar = read_sidecar(part.folder / SCORED)
    options["evidence"] = "passages" if setup.per == "text" else None
    options["directions"] = bool(sidecar and sidecar.options.get("directions")) or None
    options["metadata"] = setup.metadata and folder / FILES / setup.metadata
    source = folder / FILES / (files[0] if len(files) == 1 else "")
    return _line("detect", str(source), options, str(folder / SCORED))


def _chosen(options: Setup | Asked) -> dict[str, Any]:
    return options.model_dump(exclude_defaults=True)


def _line(command: str, source: str, options: dict[str, Any], output: str) -> str:
    words = ["axiolens", command, *filter(None, [source])]
    for name, given in options.items():
        flag = as_flag(Setting(name))
        for value in given if isinstance(given, list) else [given]:
            if value is not None:
                words += [flag] if value is True else [flag, str(value)]
    return " ".join(map(quoted, [*words, "-o", output]))


def quoted(word: str) -> str:
    """Double quotes serve in every shell. What they leave a meaning is quoted for this system's."""
    if _PLAIN.fullmatch(word):
        return word
    if not _UNSAFE_IN_QUOTES.search(word):
        return f'"{word}"'
    if sys.platform != "win32":
        return shlex.quote(word)
    # A caret takes the meaning from each sign for cmd.exe, which then passes the quotes on.
    return re.sub(r'["%!^&|<>()]', r"^\g<0>", subprocess.list2cmdline([word.replace("\n", " ")]))
