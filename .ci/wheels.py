"""Check that `pip install .` needs no compiler on any platform for which onnxruntime has a wheel.

python .ci/wheels.py
"""

import subprocess
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PYTHONS = ("3.11", "3.12", "3.13", "3.14")
GLIBCS = ("manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, 29)))
PLATFORMS = {
    "Windows": ["win_amd64"],
    "macOS on Arm": ["macosx_14_0_arm64"],
    "macOS on Intel": ["macosx_13_0_x86_64"],
    "Linux on x86": [f"{glibc}_x86_64" for glibc in GLIBCS],
    "Linux on Arm": [f"{glibc}_aarch64" for glibc in GLIBCS],
}
PROJECT = tomllib.loads(Path(__file__).parents[1].joinpath("pyproject.toml").read_text("utf-8"))
NEEDED = PROJECT["project"]["dependencies"]


def download(requirements, platform, python, folder):
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--only-binary", ":all:"]
    command += ["--dest", folder, "--python-version", python]
    command += [f"--platform={tag}" for tag in PLATFORMS[platform]]
    return subprocess.run([*command, *requirements], capture_output=True, text=True)


def check(platform):
    """Whether all is well. One folder serves a platform, so shared wheels are fetched once."""
    runtime = ["--no-deps", *(name for name in NEEDED if name.startswith("onnxruntime"))]
    installs = []
    with tempfile.TemporaryDirectory() as folder:
        for python in PYTHONS:
            if not (done := download(NEEDED, platform, python, folder)).returncode:
                installs.append(python)
            elif not download(runtime, platform, python, folder).returncode:
                print(f"{platform}, Python {python}: a wheel is missing.\n{done.stderr}")
                return False
    print(f"{platform}: wheels for Python {', '.join(installs) or 'in no version'}", flush=True)
    return bool(installs)


if __name__ == "__main__":
    with ThreadPoolExecutor(2) as pool:
        sys.exit(not all(list(pool.map(check, PLATFORMS))))
