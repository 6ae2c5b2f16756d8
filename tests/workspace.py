"""What tests of the app do again and again."""

import io
import zipfile
from contextlib import contextmanager

import httpx
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from servers import started, until
from support import GERMAN, NATURE, SAFETY, write_csv

MARKUP = "😀 <img src=x onerror=window.hit=1><b>Bold</b>"
expect.set_options(timeout=60_000)


class Client(httpx.Client):
    """The screens' requests, without a browser."""

    def __init__(self, address, visitor="v" * 32):
        url, _, key = address.partition("/#key=")
        headers = {"x-visitor": visitor} | ({"authorization": f"Bearer {key}"} if key else {})
        super().__init__(base_url=f"{url}/app/", headers=headers, timeout=60)

    def ask(self, path, json=None, **query):
        reply = self.request("GET" if json is None else "POST", path, json=json, params=query)
        assert reply.is_success, reply.text
        return reply.json() if "json" in reply.headers["content-type"] else reply.content

    def refused(self, path, json):
        reply = self.post(path, json=json)
        assert reply.status_code in (409, 422), reply.text
        return reply.json()["detail"]

    def add(self, *files, study="", root=None):
        """Upload to a new study, to a draft, or as a further wave."""
        query = {"study": study.removeprefix("studies/"), "arrival": ""}
        for file in files:
            name = file.relative_to(root).as_posix() if root else file.name
            query |= {"name": name, "last": file is files[-1]}
            reply = self.post("files", params=query, content=file.read_bytes())
            assert reply.is_success, reply.text
            query["arrival"] = reply.json()["id"]
        return f"studies/{query['arrival']}"

    def score(self, study, *, preview=True, **setup):
        setup = self.ask(study)["setup"] | setup
        self.ask(
            f"{study}/score", self.ask(f"{study}/preview", setup)["setup"] if preview else setup
        )
        until(lambda: self.ask(study)["state"] != "scoring")
        assert self.ask(study)["error"] is None
        return study

    def scored(self, *files, **setup):
        return self.score(self.add(*files), preview=False, **setup)

    def figures(self, study, asked, folder):
        found, file = self.ask(f"{study}/findings", {"asked": asked}), folder / "figures.csv"
        file.write_bytes(
            self.ask(f"{study}/figures.csv", {"asked": asked, "stamp": found["stamp"]})
        )
        return found, file

    def code(self, study, coder, codes, first=1):
        """Give the texts from `first` on these lists of values, as a new or known coder."""
        self.post(f"{study}/coders", json={"name": coder})
        progress = None
        for position, values in enumerate(codes, first):
            shown = self.ask(f"{study}/code", coder=coder, position=position)
            code = {"text": shown["id"], "seen": shown["marks"], "basis": shown["basis"]}
            code |= {"coder": coder, "marks": dict.fromkeys(values, "yes")}
            progress = self.ask(f"{study}/code", code)
        return progress

    def take_in(self, study, sheet, coder, **query):
        path = f"files/sheet/{study.removeprefix('studies/')}"
        query |= {"name": sheet.name, "coder": coder}
        return self.post(path, params=query, content=sheet.read_bytes()).json()

    def unpack(self, study, folder):
        zipfile.ZipFile(io.BytesIO(self.ask(f"{study}/export"))).extractall(folder)
        return folder


@contextmanager
def running_app(studies, port=0, **more):
    words = ["app", "--studies", studies, "--port", port, "--no-browser"]
    with started(words, studies.parent, **more) as app, Client(app.url) as app.client:
        app.studies, app.home = studies, app.url.partition("#")[0]
        app.port = httpx.URL(app.home).port
        yield app


def survey(path, rows=60):
    """The Greens mostly speak of nature, and the others of safety."""
    lines = []
    for i in range(rows):
        party, usual, other = [("Green", NATURE, SAFETY), (MARKUP, SAFETY, NATURE)][i % 2]
        text = f"{other if i % 10 < 2 else usual} That makes {i} of us."
        lines.append([party, 20 + i % 37, 2020 + i % 3, 1 + i % 4, text])
    lines += [["Green", 30, 2020, 1, text] for text in ("", GERMAN, f"{MARKUP} {NATURE}")]
    return write_csv(path, ["party", "age", "year", "wt", "answer"], lines)


def at_rest(page):
    expect(page.locator("h1")).to_be_visible()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def check_screen(page):
    """It passes axe-core, fits its window, names no flag, and has run none of a user's markup."""
    at_rest(page)
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response
    assert found["passes"]
    assert [(v["id"], v["nodes"][0]["html"]) for v in found["violations"]] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.locator("main img, main b").count() == 0
    said = page.locator("main :is(p, li, label, option)").all_text_contents()
    assert not [text for text in said if "--" in text]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def choose(page, control, choice):
    page.get_by_label(control, exact=True).select_option(label=choice)


def downloaded(page, name, folder):
    with page.expect_download() as download:
        button(page, name).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def visit(page, app, path=""):
    page.goto(app.url)
    at_rest(page)
    if path:
        page.goto(f"{app.home}#/{path}")
