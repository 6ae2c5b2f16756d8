import os
from pathlib import Path
from types import SimpleNamespace

import pytest
import tiny
from hypothesis import settings
from support import LANGUAGES, ROOT, copy_of_model, unavailable

from axiolens import Detector
from axiolens.cli import main
from axiolens.models.folder import locate

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
settings.load_profile("seeded")
os.environ |= {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}  # loopback
os.environ.setdefault("OMP_NUM_THREADS", "1")  # tiny networks only lose by threads
os.environ["NUMBA_DISABLE_JIT"] = "1"  # compiling ppi_py would take longer than running it


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Teachers' scores go to a temporary folder, while downloaded backbones stay shared."""
    with pytest.MonkeyPatch.context() as patch:
        cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
        patch.setenv("HF_HOME", os.environ.get("HF_HOME", str(cache / "huggingface")))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("AXIOLENS_DATA", ROOT.parent / "shared" / "data"))
    if not (folder / "valueeval23").is_dir():
        unavailable("needs the data folder: set AXIOLENS_DATA")
    return folder


@pytest.fixture(scope="session")
def detector():
    return Detector()


@pytest.fixture(scope="session")
def polyglot(tmp_path_factory):
    """A model that claims many languages. Its scores mean something only in English."""
    folder = tmp_path_factory.mktemp("models") / "polyglot"
    return copy_of_model(locate("default"), folder, languages=LANGUAGES)


@pytest.fixture
def cli(capsys):
    """Run a command in this process. It must succeed unless `fails`, and then `error` says why."""

    def run(*words, fails=False):
        capsys.readouterr()
        with pytest.raises(SystemExit) as ending:
            main(list(map(str, words)))
        out, err = capsys.readouterr()
        assert bool(ending.value.code) == fails, (ending.value.code, err)
        return SimpleNamespace(out=out, err=err, error=str(ending.value.code))

    return run


@pytest.fixture(scope="session")
def bert(tmp_path_factory):
    return tiny.backbone(tmp_path_factory.mktemp("bert"))


@pytest.fixture(scope="session")
def nli_bert(tmp_path_factory):
    return tiny.backbone(tmp_path_factory.mktemp("nli"), nli_classes=tiny.NLI_CLASSES)


@pytest.fixture(scope="session")
def labelled(tmp_path_factory):
    return tiny.table(tmp_path_factory.mktemp("labelled") / "labelled.csv")


@pytest.fixture(scope="session")
def taxonomy_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("taxonomy") / "own.toml"
    path.write_text(tiny.TAXONOMY)
    return path


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory, bert, labelled):
    folder = tmp_path_factory.mktemp("models") / "tiny"
    tiny.train(bert, labelled, folder, {"export.format": "onnx"})
    return folder


@pytest.fixture(scope="session")
def directed_model(tmp_path_factory, bert):
    folder = tmp_path_factory.mktemp("models")
    changes = {"training.epochs": 12, "training.select": "last"}
    tiny.train(bert, tiny.directed_table(folder / "directed.csv"), folder / "directed", changes)
    return folder / "directed"


@pytest.fixture(scope="module")
def browser():
    import shutil

    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        unavailable("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A tab whose script errors and requests are noted."""
    tab = browser.new_page()
    tab.errors, tab.asked = [], []
    tab.on("pageerror", lambda error: tab.errors.append(error))
    tab.on("request", lambda request: tab.asked.append(request.url))
    yield tab
    tab.close()
    assert not tab.errors
