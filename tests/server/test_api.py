import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import httpx
import pytest
from support import GERMAN, NATURE, ROOT, SAFETY

from axiolens import Argument, Detector

LONG = f"{NATURE} " * 800
JSON = {"content-type": "application/json"}


def as_replied(found):
    """A model for one language names none."""
    return {name: field for name, field in asdict(found).items() if name != "language"}


def test_one_text_and_a_batch_give_the_detectors_results(url, detector):
    argument = {"text": SAFETY, "conclusion": "Hire more", "stance": "pro"}
    asked = argument | {"evidence": "words", "directions": True}
    one = httpx.post(f"{url}/v1/detect", json=asked).json()
    assert one == as_replied(detector.detect(Argument(*argument.values()), evidence="words"))
    texts = [NATURE, "", GERMAN, argument, f"{NATURE} \ud83d"]
    body = json.dumps({"texts": texts, "level": 4, "evidence": "passages", "directions": True})
    reply = httpx.post(
        f"{url}/v1/detect/batch", content=body, headers={"content-type": "application/json"}
    )
    texts[3] = Argument(*argument.values())
    expected = Detector(level=4).detect_many(texts, evidence=True)
    assert reply.json()["results"] == list(map(as_replied, expected))


def test_missing_answers_are_told_from_answers(url):
    def statuses(**options):
        body = {"texts": ["NA", "idk", "Skipped"], **options}
        return [
            r["status"] for r in httpx.post(f"{url}/v1/detect/batch", json=body).json()["results"]
        ]

    assert statuses() == ["missing", "non-answer", "ok"]
    assert statuses(missing=["skipped"], score_non_answers=True) == ["missing", "ok", "missing"]


def test_the_taxonomy_the_card_and_the_metrics(url, detector):
    assert len(httpx.get(f"{url}/v1/taxonomy").json()["levels"]) == 4
    model = httpx.get(f"{url}/v1/model").json()
    assert model["thresholds"]["category"] == detector.thresholds
    assert "does not measure a person" in model["card"]
    httpx.get(f"{url}/a-private-path")
    metrics = httpx.get(f"{url}/metrics").text
    assert 'axiolens_requests_total{route="/v1/model",status="200"}' in metrics
    assert "private" not in metrics


def test_one_text_gets_the_same_reply_by_the_shortcut_as_by_fastapi(url):
    for body in [{"text": NATURE, "level": 4}, {"text": f"{NATURE} \ud83d"}, {"text": 1}, [], 4]:
        short, usual = (
            httpx.post(f"{url}/v1/detect", content=json.dumps(body), headers={"content-type": kind})
            for kind in ("application/json", "application/json; charset=utf-8")
        )
        assert (short.status_code, short.text) == (usual.status_code, usual.text)
    metrics = httpx.get(f"{url}/metrics").text
    assert 'route="other",status="200"' not in metrics


@pytest.mark.parametrize(
    ("route", "request_", "status", "cause"),
    [
        ("detect", {"json": {"txt": "a"}}, 422, "text: Field required"),
        ("detect", {"json": {"text": "a", "level": "x"}}, 422, "no level 'x'"),
        ("detect/batch", {"json": {"texts": ["a"] * 1001}}, 422, "at most 1000"),
        ("detect/batch", {"json": {"texts": [{"text": "a", "stance": "pro"}]}}, 422, "texts.0"),
        ("detect", {"content": b"x" * 4_000_001}, 413, "limit of 4 MB"),
        ("detect", {"content": iter([b"x" * 2_000_001] * 2)}, 413, "Too Large"),
        ("detect", {"content": iter([b"x" * 2_000_001] * 2), "headers": JSON}, 413, "Too Large"),
        ("detect", {"headers": {"host": "other.example"}}, 403, "only to localhost"),
        ("detect", {"headers": {"sec-fetch-site": "cross-site"}}, 403, "other sites"),
        ("detect", {"headers": {"sec-fetch-site": "same-site"}}, 403, "other sites"),
        ("detect", {"headers": {"origin": "http://127.0.0.1:1"}}, 403, "other sites"),
    ],
)
def test_refusals_name_their_cause(url, route, request_, status, cause):
    reply = httpx.post(f"{url}/v1/{route}", **request_)
    assert reply.status_code == status and cause in reply.json()["detail"]


def test_nothing_is_loaded_from_another_host(url):
    page = httpx.get(url)
    assert "default-src 'self';" in page.headers["content-security-policy"]
    app = ROOT / "src/axiolens/app"
    files = [path.relative_to(app).as_posix() for path in app.glob("static/**/*.*")]
    for path in ["openapi.json", *files]:
        text = httpx.get(f"{url}/{path}").raise_for_status().text
        assert not re.findall(r"//(?!www.w3.org/2000/svg)\w\S+", text)
    # FastAPI's viewers of the description would fetch their scripts.
    assert [httpx.get(f"{url}/{name}").status_code for name in ("docs", "redoc")] == [404, 404]


def test_another_address_needs_a_key(cli):
    assert "--allow-no-key" in cli("serve", "--host", "0.0.0.0", fails=True).error


def test_a_key_guards_all_but_the_screens_files_and_health(serving):
    with serving("--api-key", "secret") as server, httpx.Client(base_url=server.url) as client:
        assert [client.get(path).status_code for path in ("/", "/health")] == [200, 200]
        assert "security" in client.get("/openapi.json").json()["paths"]["/v1/detect"]["post"]
        for path in ("/v1/model", "/metrics", "/app/studies"):
            assert client.get(path).status_code == 401
            assert client.get(path, headers={"authorization": "Bearer secre"}).status_code == 401
            assert client.get(path, headers={"authorization": "Bearer secret"}).status_code != 401


def test_a_long_text_blocks_nobody_outlives_sigterm_and_is_not_logged(serving):
    with serving("--max-queue", 4, SHUTDOWN_SECONDS=120) as server, ThreadPoolExecutor() as pool:

        def post(text):
            return httpx.post(f"{server.url}/v1/detect", json={"text": text}, timeout=120)

        long, _ = pool.submit(post, LONG), pool.submit(post, LONG)
        while 'passages{queue="large"} 128.0' not in httpx.get(f"{server.url}/metrics").text:
            time.sleep(0.01)
        refused = post(LONG)
        assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
        assert post(SAFETY).status_code == 200
        assert not long.done()
        server.terminate()
        assert long.result().json()["status"] == "ok"
        assert server.stdout.read() == ""


def test_work_is_given_up_with_its_client(url):
    def metric(name):
        return float(re.search(rf"^{name} (.*)", httpx.get(f"{url}/metrics").text, re.MULTILINE)[1])

    before = metric("axiolens_passages_total")
    with pytest.raises(httpx.ReadTimeout):
        httpx.post(f"{url}/v1/detect", json={"text": LONG * 60}, timeout=httpx.Timeout(9, read=0.2))
    while metric('axiolens_queued_passages{queue="large"}'):
        time.sleep(0.01)
    assert metric("axiolens_passages_total") - before < 12_000  # of 24,000


def test_schemathesis_finds_no_fault(url, tmp_path):
    command = [sys.executable, "-c", "from schemathesis.cli import schemathesis as run; run()"]
    options = ["--max-examples", "25", "--seed", "1", "--checks", "all"]
    # A level or a stance can fit the schema and still not exist.
    options += ["--exclude-checks", "positive_data_acceptance"]
    done = subprocess.run(
        [*command, "run", f"{url}/openapi.json", *options],
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert done.returncode == 0, done.stdout + done.stderr
