import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from support import write_csv

from axiolens.datasets import download
from axiolens.datasets.own_labels import read_own_labels
from axiolens.datasets.valueeval import read_split
from axiolens.errors import InputError
from axiolens.files import sha256
from axiolens.taxonomy import Taxonomy, schwartz


def test_the_shared_tasks_files_are_read_at_both_levels(data):
    rows = read_split(data / "valueeval23", "validation", schwartz())
    assert {k: v.shape for k, v in rows.labels.items()} == {
        "category": (1896, 20),
        "value": (1896, 54),
    }
    assert {argument.stance for argument in rows.arguments} == {"in favor of", "against"}


def test_labels_are_joined_by_id_and_not_by_order(tmp_path):
    write_csv(tmp_path / "arguments-x.tsv", ["Argument ID", "Premise"], [[1, "a"], [2, "b"]])
    write_csv(tmp_path / "labels-x.tsv", ["Argument ID", "B", "A"], [[2, 1, 0], [1, 0, 1]])
    rows = read_split(tmp_path, "x", Taxonomy.flat(["A", "B"]))
    assert rows.labels["value"].tolist() == [[True, False], [False, True]]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        (["Cost", "Trust"], [["1E+00", "1,00"], ["", ""], [0.0, "yes"]]),
        (["labels"], [["Cost; Trust"], [""], ["trust"]]),
        (["labels"], [["['Cost', 'Trust']"], ["[]"], ["['Trust']"]]),
    ],
)
def test_own_labels_in_either_form_keep_unlabelled_rows(tmp_path, header, cells):
    rows = [[f"text {i}", *row] for i, row in enumerate(cells)]
    taxonomy, found, _ = read_own_labels(
        write_csv(tmp_path / "t.csv", ["text", *header], rows), None
    )
    assert taxonomy.level().names == ["Cost", "Trust"]
    assert found.labels["value"].tolist() == [[True, True], [False, False], [False, True]]


@pytest.fixture
def mirror(tmp_path):
    (tmp_path / "served").mkdir()
    (tmp_path / "served" / "a.tsv").write_bytes(b"content")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_download_fetches_and_checks(cli, tmp_path, mirror, monkeypatch):
    monkeypatch.setattr(download, "CHECKSUMS", {"a.tsv": hashlib.sha256(b"content").hexdigest()})
    monkeypatch.setattr(download, "_RETRIES", 0)
    cli("download", "-o", tmp_path / "got", "--source", mirror)
    assert (tmp_path / "got" / "a.tsv").read_bytes() == b"content"
    with pytest.raises(InputError, match="checksum"):
        download.download(tmp_path / "bad", mirror, {"a.tsv": "0" * 64}, print)
    assert not list((tmp_path / "bad").iterdir())
    with pytest.raises(InputError, match="Cannot download"):
        download.download(tmp_path / "bad", mirror, {"missing.tsv": "0" * 64}, print)


def test_the_checksums_are_those_of_the_data(data):
    assert {n: sha256(data / "valueeval23" / n) for n in download.CHECKSUMS} == download.CHECKSUMS
