import os
import socket
import subprocess
import time
from contextlib import ExitStack, nullcontext

import psutil
import pyarrow.parquet as pq
import pytest
from ray.cluster_utils import Cluster
from support import AXIOLENS, GERMAN, numbered_texts, read_csv, write_csv

from axiolens.jobs.ray_connection import without_usage_reporter


@pytest.fixture
def inputs(tmp_path):
    (folder := tmp_path / "in").mkdir()
    texts = [*numbered_texts(2400), "", GERMAN]
    for part in range(3):
        rows = [[f"0{part}", text] for text in texts[part::3]]
        write_csv(folder / f"{part}.csv", ["group", "text"], rows)
    return folder


def assert_equals_a_local_run(cli, inputs, shards, *options):
    local = shards.with_name("local.parquet")
    cli("detect", inputs, "-o", local, *options)
    assert pq.read_table(shards).to_pylist() == pq.read_table(local).to_pylist()
    assert all(p.name == "_axiolens.json" or p.suffix == ".parquet" for p in shards.iterdir())
    return local


def test_ray_on_this_machine_and_a_profile_of_its_shards(cli, inputs, polyglot, tmp_path):
    for path in inputs.iterdir():
        lines = path.read_text().splitlines()
        path.write_text("\n".join(lines[:80] + lines[-1:]))
    words = ["detect", inputs, "-m", polyglot, "--ray", "local", "-o", tmp_path / "shards"]
    subprocess.run([*AXIOLENS, *words], check=True)
    local = assert_equals_a_local_run(cli, inputs, tmp_path / "shards", "-m", polyglot)
    assert {"en", "de"} <= set(pq.read_table(local)["language"].to_pylist())
    cli("profile", tmp_path / "shards", "--by", "group", "-o", tmp_path / "a.csv")
    cli("profile", local, "--by", "group", "-o", tmp_path / "b.csv")
    assert read_csv(tmp_path / "a.csv") == read_csv(tmp_path / "b.csv")


def test_two_nodes_lose_and_double_no_row_when_a_worker_is_killed(cli, inputs, tmp_path):
    node = {"num_cpus": 1, "object_store_memory": 10**8, "include_dashboard": False}
    with without_usage_reporter():
        cluster = Cluster(initialize_head=True, head_node_args=node)
    try:
        cluster.add_node(**node)
        command = [*AXIOLENS, "detect", inputs, "--ray", cluster.address, "-o", tmp_path / "shards"]
        with subprocess.Popen(command) as job, ExitStack() as ending:
            ending.callback(job.kill)
            # Ray grows and shrinks the pool, so how many actors there are now is not fixed.
            while not (any(tmp_path.glob("shards.resume/shards/*.parquet")) and (busy := _busy())):
                assert job.poll() is None
                time.sleep(0.05)
            busy[0].kill()
            assert not (tmp_path / "shards").exists()
            assert job.wait(300) == 0
    finally:
        cluster.shutdown()
    assert_equals_a_local_run(cli, inputs, tmp_path / "shards")


def test_a_wrong_address_is_refused_at_once(cli, inputs, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        said = cli("detect", inputs, "--ray", address, "-o", tmp_path / "shards", fails=True)
    assert "Cannot reach Ray" in said.error


def _busy():
    """The actors that are in the middle of a task."""
    ours = psutil.Process(os.getpid()).children(recursive=True)
    return [p for p in ours if "_ShardWriter)).submit" in " ".join(_command_of(p))]


def _command_of(process):
    try:
        return process.cmdline()
    except psutil.Error:
        return []


def test_rays_time_out_gets_a_message(cli, inputs, tmp_path, monkeypatch):
    import ray.data.exceptions

    def stall(*_):
        raise ray.data.exceptions.ExecutionTimeoutError

    monkeypatch.setattr("axiolens.jobs.cluster.connected", lambda _: nullcontext(ray))
    monkeypatch.setattr("axiolens.jobs.cluster._pipeline", stall)
    said = cli("detect", inputs / "0.csv", "--ray", "local", "-o", tmp_path / "out", fails=True)
    assert "made no progress" in said.error
