"""Tables on a system that, like Windows, neither deletes nor replaces a file that is open."""

import os
import time

import pytest
from support import NATURE, SAFETY, read_csv, write_csv

from axiolens.detection.loading import load_scorer
from axiolens.models.folder import ModelFolder
from axiolens.server.engine import Engine
from axiolens.server.uploads import Uploads


@pytest.fixture
def uploads():
    folder = ModelFolder.open("default")
    engine = Engine(load_scorer(folder, 1))
    yield (uploads := Uploads(folder, engine))
    engine.stop()
    uploads.close()


@pytest.fixture
def held_open(monkeypatch):
    """The inodes of files that may not be deleted or replaced."""
    held = set()

    def refusing(usual):
        def call(*paths, **options):
            target = paths[-1]
            if os.access(target, os.F_OK, dir_fd=options.get("dir_fd")):
                found = os.stat(target, dir_fd=options.get("dir_fd"))
                if found.st_ino in held:
                    raise PermissionError(13, "The file is in use", str(target))
            return usual(*paths, **options)

        return call

    for name in ("unlink", "replace"):
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))
    return held


def scored(uploads, upload, column):
    uploads.start(upload, column, None)
    while upload.state == "running":
        time.sleep(0.02)
    assert (upload.state, upload.error) == ("done", "")
    return read_csv(upload.scored)


def test_a_download_stops_neither_a_new_run_nor_the_removal(uploads, held_open):
    key, upload = uploads.add("town.csv", None, None)
    write_csv(upload.source, ["first", "second"], [[NATURE, SAFETY], [SAFETY, NATURE]])
    first = scored(uploads, upload, "first")
    held_open.add((downloading := upload.scored).stat().st_ino)
    assert scored(uploads, upload, "second") != first
    uploads.drop(key)
    assert downloading.exists()
    held_open.clear()
    uploads.drop_old()
    assert not upload.folder.exists()
