"""A model whose base comes from a mock of the hub."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
import tiny
from playwright.sync_api import expect
from support import NATURE, write_csv
from workspace import button, choose, running_app, visit

REVISION = "0" * 40
AS_ACCURATE = """
import sys
sys.modules["torch"] = None
from axiolens.app import scorers
scorers._shipped = lambda _: scorers.ModelFolder.open({model!r})
"""


@pytest.fixture
def model(bert, labelled, tmp_path):
    tiny.train(bert, labelled, tmp_path / "model", {"lora.rank": 4, "export.format": "adapters"})
    manifest = json.loads((file := tmp_path / "model/axiolens.json").read_bytes())
    manifest["network"] |= {"base_model": "tests/base", "revision": REVISION}
    manifest["network"]["base_model_bytes"] = 1_400_000_000
    file.write_text(json.dumps(manifest))
    return str(file.parent)


@pytest.fixture
def hub(bert, model, tmp_path, monkeypatch):
    """It sends 32 MB and stalls. Once it is released, it has the weights or does not."""
    state = SimpleNamespace(released=threading.Event(), up=False, downloads=0)
    weights = (bert / "model.safetensors").read_bytes()

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            stalls = not state.released.is_set()
            content = bytes(32_000_000) if stalls else weights if state.up else b""
            self.send_response(200 if content else 404)
            self.send_header("X-Repo-Commit", REVISION)
            self.send_header("ETag", ("1" if stalls else "2") * 64)
            self.send_header("Content-Length", len(content) + stalls)
            self.end_headers()
            return content

        def do_GET(self):
            state.downloads += 1
            self.wfile.write(self.do_HEAD())
            state.released.wait()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "300")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        for name in ("HF_HOME", "HF_HUB_CACHE", "AXIOLENS_CACHE"):
            monkeypatch.setenv(name, str(tmp_path / name))
        yield state
        state.released.set()
        server.shutdown()


def test_it_says_its_size_shows_progress_and_holds_up_nothing(page, hub, model, table, tmp_path):
    def ask_to_score():
        button(page, "Score 63 texts").click()
        expect(page.get_by_role("dialog")).to_contain_text("a download of 1.4 GB")

    def watch_the_download():
        button(page, "Download and score").click()
        expect(page.get_by_text(re.compile(r"^3\d MB of 1.4 GB"))).to_be_visible()

    with running_app(tmp_path / "studies", first=AS_ACCURATE.format(model=model)) as app:
        visit(page, app)
        page.set_input_files("#files", table)
        choose(page, "Model", "accurate (to publish with)")
        expect(page.locator("#model-hint")).to_contain_text("downloads 1.4 GB")
        ask_to_score()
        assert hub.downloads == 0
        watch_the_download()
        button(page, "Cancel").click()
        ask_to_score()
        app.client.scored(write_csv(tmp_path / "other.csv", ["text"], [[NATURE]]))
        watch_the_download()
        assert hub.downloads == 1

        hub.released.set()
        expect(page.get_by_role("alert")).to_contain_text("could not be fetched")
        assert str(tmp_path) not in page.locator("main").inner_text()
        hub.up = True
        ask_to_score()
        button(page, "Download and score").click()
        expect(page.locator("pre")).to_contain_text("--model accurate")
        button(page, "Score again").click()
        expect(page.locator("#model :checked")).to_have_text("accurate (to publish with)")
        expect(page.locator("#model-hint")).not_to_contain_text("downloads")
