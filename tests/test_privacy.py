"""Nothing leaves the machine, and nothing that identifies it is stored."""

import os
import re
import shutil
import subprocess
import sys
import tempfile

import pytest
from support import AXIOLENS, NATURE, numbered_texts, unavailable, write_csv

CUT_OFF = ["unshare", "--map-root-user", "--net"]
SERVE_ONE_REQUEST = """
import socket, threading, time, urllib.request, os
from axiolens.cli import main
def ask():
    while socket.socket().connect_ex(("127.0.0.1", 8000)):
        time.sleep(0.1)
    urllib.request.urlopen("http://127.0.0.1:8000/health").read()
    os._exit(0)
threading.Thread(target=ask).start()
main(["serve"])
"""


@pytest.fixture
def watched(tmp_path):
    """Run a command with an empty home, in a network of its own that has only loopback.

    Returns the addresses that it tried to reach, and the files that it left.
    """
    tools = all(map(shutil.which, ["unshare", "strace", "ip"]))
    if not tools or subprocess.run([*CUT_OFF, "true"]).returncode:
        unavailable("needs strace, ip and a network namespace")
    (home := tmp_path / "home").mkdir()
    write_csv(tmp_path / "in.csv", ["text"], [[text] for text in numbered_texts(6)])
    # Without CI's own variables, from which libraries conclude that they should keep quiet.
    environment = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    environment |= {"HOME": str(home), "TMPDIR": str(home)}

    def run(*command):
        calls = tmp_path / "calls.txt"
        trace = ["strace", "-f", "--seccomp-bpf", "-e", "connect,sendto,sendmsg,sendmmsg"]
        with_loopback = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
        whole = [*CUT_OFF, *with_loopback, *trace, "-o", calls, *command]
        done = subprocess.run(whole, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert not done.returncode, done.stderr
        addresses = re.findall(r'sa_family=AF_INET.*?htons\((\d+)\).*?"(.*?)"', calls.read_text())
        left = [path.name for path in home.rglob("*") if path.is_file()]
        return {f"{host}:{port}" for port, host in addresses}, left

    return run


def test_the_watch_sees_a_connection_and_a_file(watched):
    code = "import socket; socket.socket().connect_ex(('127.0.0.1', 9)); open('home/id', 'w')"
    assert watched(sys.executable, "-c", code) == ({"127.0.0.1:9"}, ["id"])


def test_detect_and_profile_try_no_connection_and_leave_no_id(watched):
    assert watched(*AXIOLENS, "detect", "in.csv", "-o", "scored.xlsx") == (set(), [])
    assert watched(*AXIOLENS, "profile", "scored.xlsx", "-o", "report.html") == (set(), [])


def test_python_tries_no_connection_and_leaves_no_id(watched):
    code = f"from axiolens.detection.detector import Detector; Detector().detect({NATURE!r})"
    assert watched(sys.executable, "-c", code) == (set(), [])


def test_the_server_speaks_only_to_its_client(watched):
    assert watched(sys.executable, "-c", SERVE_ONE_REQUEST) == ({"127.0.0.1:8000"}, [])


def test_ray_stays_on_loopback_and_its_workers_leave_no_id(watched):
    command = [*AXIOLENS, "detect", "in.csv", "--ray", "local", "-o", "shards"]
    with tempfile.TemporaryDirectory() as short:  # a socket's path has at most 107 bytes
        addresses, left = watched("env", f"RAY_TMPDIR={short}", *command)
    assert addresses and all("127.0.0.1:" in address for address in addresses)
    assert set(left) <= {"auth_token"}  # which keeps other users of the machine out of Ray


def test_child_processes_and_libraries_are_told_to_report_nothing(watched):
    code = """
import axiolens, huggingface_hub.constants
from ray._common.usage.usage_lib import usage_stats_enabled
assert huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY and not usage_stats_enabled()
import subprocess, sys
subprocess.run([sys.executable, "-c", "import onnxruntime"], check=True)
"""
    assert watched(sys.executable, "-c", code) == (set(), [])
