"""Starting the screens: for the user of this machine, or for a server's visitors."""

import shutil
import socket
import threading
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from axiolens.app.homes import OwnFolder, Visitors
from axiolens.app.keys import Keys
from axiolens.app.routes import screens
from axiolens.errors import InputError
from axiolens.files import atomic
from axiolens.models.folder import DEFAULT, ModelFolder
from axiolens.progress import Reporter
from axiolens.server.app import create_app
from axiolens.server.guard import Access
from axiolens.server.run import listen, public_access, run, warm_engine
from axiolens.server.stopping import own_temporary_folder
from axiolens.sources import isolation
from axiolens.texts.language import identify

_LOOPBACK, _USUAL_PORT = "127.0.0.1", 8765
_RUNNING = ".axiolens-app"


def run_app(studies: Path | None, port: int | None, *, browser: bool) -> None:
    studies = (studies or user_data_path("axiolens", appauthor=False) / "studies").expanduser()
    studies.mkdir(0o700, parents=True, exist_ok=True)
    (own := studies / _RUNNING).mkdir(0o700, exist_ok=True)
    try:
        lock = FileLock(own / "lock").acquire(blocking=False)
    except Timeout:
        return _point_to_running(own, browser)
    with lock:
        (own / "address").unlink(missing_ok=True)
        (keys := Keys(own)).void_tickets()
        shutil.rmtree(scratch := own / "temporary", ignore_errors=True)  # what a kill has left
        scratch.mkdir(exist_ok=True)
        isolation.processes()  # now, since the temporary folder below is too deep for a socket
        with _listen_on_loopback(port) as listener, own_temporary_folder(scratch.absolute()):
            folder, key = ModelFolder.open(DEFAULT), keys.key()
            routes = partial(screens, OwnFolder(studies.resolve()))
            app = create_app(folder, warm_engine(folder), Access(key, personal=True), routes)
            app.post("/enter", include_in_schema=False)(keys.redeem)
            home = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"
            with atomic(own / "address") as draft:
                draft.write_text(home, encoding="utf-8")
            Reporter().note(f"The app is at {home}#key={key} (Ctrl-C stops it)")
            Reporter().note(f"Your studies are in {studies.resolve()}")
            # While the user chooses a file, load what its preview needs to tell languages apart.
            threading.Thread(target=identify, args=["Guten Morgen"], daemon=True).start()
            if browser:  # opening may not return until the browser is closed
                threading.Thread(target=keys.open_browser, args=[home], daemon=True).start()
            return run(app, listener)


def run_server(
    model: str,
    *,
    host: str,
    port: int,
    api_key: str | None,
    allow_no_key: bool,
    max_queue: int | None,
    threads: int | None,
) -> None:
    access, folder = public_access(host, api_key, allow_no_key), ModelFolder.open(model)
    with listen(host, port) as listener, own_temporary_folder():
        routes = partial(screens, Visitors())
        app = create_app(folder, warm_engine(folder, threads), access, routes, max_queue)
        name = f"[{host}]" if ":" in host else host
        Reporter().note(f"Serving on http://{name}:{listener.getsockname()[1]} (Ctrl-C stops it)")
        run(app, listener)


def _point_to_running(own: Path, browser: bool) -> None:
    if not (own / "address").exists():
        raise InputError("The app is already starting on these studies. Wait for it.")
    home, keys = (own / "address").read_text(encoding="utf-8"), Keys(own)
    Reporter().note(f"The app is already running at {home}#key={keys.key()}")
    if browser:
        keys.open_browser(home)


def _listen_on_loopback(port: int | None) -> socket.socket:
    try:
        return listen(_LOOPBACK, _USUAL_PORT if port is None else port)
    except InputError:
        if port is not None:
            raise
        return listen(_LOOPBACK, 0)
