"""Where a model's ONNX file is: in its folder, or assembled once from its base model and cached."""

import hashlib
import json
import shutil
from pathlib import Path

from filelock import FileLock

from axiolens.errors import ModelError
from axiolens.files import atomic, cache_folder, sha256
from axiolens.models.downloads import downloading
from axiolens.models.folder import GRAPH, ONNX, SAFETENSORS, ModelFolder
from axiolens.models.manifest import Network
from axiolens.progress import Reporter

_MODELS = "models-2"  # counted up when `assemble` changes, so that cached files are made afresh
_OFFLINE = (
    "It needs the network once. For a machine without one, run `axiolens download --model NAME "
    "-o FOLDER` on another, copy that folder, and name it as the model. The default model works "
    "offline."
)


def has_onnx(folder: ModelFolder) -> bool:
    return ONNX in folder.manifest.files or GRAPH in folder.manifest.files


def onnx_file(folder: ModelFolder, reporter: Reporter) -> Path:
    """The file that onnxruntime runs. If the folder has only a graph, the first call makes it."""
    if ONNX in folder.manifest.files:
        return folder.part(ONNX)
    key, cache = _key(folder), cache_folder() / _MODELS
    if found := _intact(folder.path, key) or _intact(cache, key):
        return found
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / f"{key}.lock"):  # of several first uses, one works and the others wait
        return _intact(cache, key) or _assembled(folder, cache, key, reporter)


def bytes_to_fetch(folder: ModelFolder) -> int:
    """How much the first use of a model would download."""
    return sum(m.network.base_model_bytes for m in folder.members() if _must_be_fetched(m))


def _must_be_fetched(member: ModelFolder) -> bool:
    network = member.network
    if ONNX in member.manifest.files or not network.needs_base_model:
        return False
    places = (member.path, cache_folder() / _MODELS)
    if any(any(place.glob(f"{_key(member)}-*.onnx")) for place in places):
        return False
    if Path(network.base_model).is_dir():
        return False
    import huggingface_hub as hub

    cached = hub.try_to_load_from_cache(network.base_model, SAFETENSORS, revision=network.revision)
    return not isinstance(cached, str)


def copy_for_offline_use(folder: ModelFolder, target: Path, reporter: Reporter) -> None:
    """Fill an empty folder with the model and with all that it would otherwise fetch."""
    for file in filter(Path.is_file, folder.path.rglob("*")):  # without the package's permissions
        (copy := target / file.relative_to(folder.path)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    for member in folder.members():
        if not has_onnx(member):
            if member.network.architecture.adapters:
                raise ModelError(
                    f"{member.path} runs on torch only, and fetches its base model through the "
                    "cache of Hugging Face. Copy that cache to the other machine."
                )
        elif (file := onnx_file(member, reporter)).parent != member.path:
            shutil.copyfile(file, target / member.path.relative_to(folder.path) / file.name)


def base_weights(
    network: Network, reporter: Reporter, name: str = SAFETENSORS, *, afresh: bool = False
) -> Path:
    """A file of the base model, from its folder or from Hugging Face at the pinned revision."""
    if Path(network.base_model).is_dir():
        return Path(network.base_model, name)
    import huggingface_hub as hub

    where = {"repo_id": network.base_model, "filename": name, "revision": network.revision}
    cached = hub.try_to_load_from_cache(**where)  # type: ignore[arg-type]
    if isinstance(cached, str) and not afresh:
        return Path(cached)
    base = f"{network.base_model} ({network.base_model_bytes / 1e9:.1f} GB)"
    _check_room(Path(hub.constants.HF_HUB_CACHE), network.base_model_bytes, "HF_HOME")
    if name == SAFETENSORS:
        reporter.note(f"Downloading {base} from Hugging Face. This happens once.")
    hub.logging.set_verbosity_error()
    try:
        with downloading(network.base_model):
            return Path(hub.hf_hub_download(**where, force_download=afresh))  # type: ignore[call-overload]
    except Exception as error:  # each version of the client has its own HTTP library's errors
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise ModelError(
            f"This model builds on {base}, which could not be downloaded. {_OFFLINE} ({cause})"
        ) from error


def checked_base_weights(network: Network, reporter: Reporter) -> Path:
    """The very weights that the network names. A damaged download is fetched again."""
    base = base_weights(network, reporter)
    if sha256(base) != network.base_model_hash:
        base = base_weights(network, reporter, afresh=True)
        if sha256(base) != network.base_model_hash:
            raise ModelError(f"{base} is not the file that this model was trained on.")
    return base


def _key(folder: ModelFolder) -> str:
    """Thresholds and figures may change without changing the network."""
    parts = [folder.network.base_model_hash, folder.manifest.files]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def _intact(place: Path, key: str) -> Path | None:
    """An assembled file has its own hash in its name, so damage shows."""
    files = place.glob(f"{key}-*.onnx")
    return next((file for file in files if file.stem == f"{key}-{sha256(file)[:32]}"), None)


def _assembled(folder: ModelFolder, cache: Path, key: str, reporter: Reporter) -> Path:
    from axiolens.models.assembly import assemble

    network = folder.network
    for remains in cache.glob(f"*{key}-*"):  # a damaged file, or the draft of a killed run
        remains.unlink()
    _check_room(cache, network.base_model_bytes // 4, "AXIOLENS_CACHE")
    base = checked_base_weights(network, reporter)
    reporter.note(f"Preparing the model in {cache}. This happens once.")
    with atomic(unnamed := cache / f"{key}-new.onnx") as draft:
        parts = folder.part(GRAPH), folder.part(SAFETENSORS), base
        assemble(*parts, network.architecture.adapters, draft)
    return unnamed.replace(cache / f"{key}-{sha256(unnamed)[:32]}.onnx")


def _check_room(place: Path, size: int, variable: str) -> None:
    existing = next(folder for folder in (place, *place.absolute().parents) if folder.exists())
    if size > (free := shutil.disk_usage(existing).free):
        raise ModelError(
            f"This model needs {size / 1e9:.1f} GB in {place}, where {free / 1e9:.1f} GB is free. "
            f"Make room, or name another folder in the environment variable {variable}."
        )
