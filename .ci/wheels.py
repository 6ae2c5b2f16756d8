"""Check that `pip install .` needs no compiler on any platform for which onnxruntime has a wheel.

    pip install uv && python .ci/wheels.py

uv resolves every version of Python, which takes seconds. pip, which takes far longer, then
downloads the wheels for each platform's newest one.
"""

import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

PYTHONS = ("3.11", "3.12", "3.13", "3.14")
GLIBCS = ("manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, 29)))
# The oldest system that we support, in uv's words and in pip's.
PLATFORMS = {
    "Windows": ("x86_64-pc-windows-msvc", ["win_amd64"]),
    "macOS on Arm": ("aarch64-apple-darwin", ["macosx_14_0_arm64"]),
    "macOS on Intel": ("x86_64-apple-darwin", ["macosx_13_0_x86_64"]),
    "Linux on x86": ("x86_64-manylinux_2_28", [f"{glibc}_x86_64" for glibc in GLIBCS]),
    "Linux on Arm": ("aarch64-manylinux_2_28", [f"{glibc}_aarch64" for glibc in GLIBCS]),
}
PROJECT = tomllib.loads(Path(__file__).parents[1].joinpath("pyproject.toml").read_text("utf-8"))
NEEDED = PROJECT["project"]["dependencies"]
RUNTIME = [name for name in NEEDED if name.startswith("onnxruntime")]


def resolve(requirements, platform, python):
    target, tags = PLATFORMS[platform]
    command = [sys.executable, "-m", "uv", "pip", "compile", "-", "--only-binary", ":all:"]
    command += ["--python-version", python, "--python-platform", target]
    command += ["--no-header", "--no-annotate"]
    macos = {"MACOSX_DEPLOYMENT_TARGET": f"{tags[0].split('_')[1]}.0"} if "apple" in target else {}
    text = {"input": "\n".join(requirements), "capture_output": True, "text": True}
    return subprocess.run(command, env=os.environ | macos, **text)


def download(pins, platform, python):
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary", ":all:"]
        command += ["--dest", folder, "--python-version", python]
        command += [f"--platform={tag}" for tag in PLATFORMS[platform][1]]
        return subprocess.run([*command, *pins], capture_output=True, text=True)


def check(platform):
    resolved = {}
    for python in PYTHONS:
        if not (done := resolve(NEEDED, platform, python)).returncode:
            resolved[python] = done.stdout.split()
        elif not resolve(RUNTIME, platform, python).returncode:
            sys.exit(f"{platform}, Python {python}: a wheel is missing.\n{done.stderr}")
    if not resolved:
        sys.exit(f"{platform}: no version of Python resolves.\n{done.stderr}")
    newest = max(resolved)
    if (done := download(resolved[newest], platform, newest)).returncode:
        sys.exit(f"{platform}, Python {newest}: pip misses a wheel.\n{done.stderr}")
    print(f"{platform}: wheels for Python {', '.join(resolved)}", flush=True)


if __name__ == "__main__":
    for name in PLATFORMS:
        check(name)
