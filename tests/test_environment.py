"""How the Makefile builds and finds its environment. Scripts stand in for conda and Python."""

import os
import platform
import re
import runpy
import shutil
import subprocess
import sysconfig
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent
PINS = runpy.run_path(ROOT / "tools/pins.py")


@pytest.mark.parametrize(
    ("computer", "python", "cause"),
    [
        ("Linux x86_64 2.28", "3.11.0", None),
        ("Linux aarch64 2.36", "3.13.9", None),
        ("Darwin arm64 14.0", "3.12.1", None),
        ("Windows win-amd64 11", "3.13.0", None),
        ("Linux x86_64 2.36", "3.9.6", "this is 3.9.6.*make PYTHON="),
        ("Darwin arm64 26.1", "3.14.0", "gensim has no wheel.*conda"),
        ("Darwin x86_64 15.1", "3.14.0", "Intel Macs.*pip install"),
        ("Darwin arm64 13.6", "3.11.0", "macOS 14"),
        ("Windows win-arm64 11", "3.12.0", "only for x86-64"),
        ("Linux x86_64 2.17", "3.11.0", "glibc 2.28"),
        ("Linux ppc64le 2.36", "3.11.0", "x86-64 or 64-bit Arm"),
    ],
)
def test_a_system_without_wheels_is_told_why(monkeypatch, computer, python, cause):
    system, machine, version = computer.split()
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: machine)
    monkeypatch.setattr(sysconfig, "get_platform", lambda: machine)
    monkeypatch.setattr(platform, "mac_ver", lambda: (version,))
    monkeypatch.setattr(platform, "libc_ver", lambda: ("glibc", version))
    monkeypatch.setattr(platform, "python_version", lambda: python)
    said = PINS["obstacle"]()
    assert re.search(cause, said) if cause else said is None


def test_every_requirement_has_a_pin_that_meets_it():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    pins = {name.replace("_", "-"): version for name, version in PINS["pins"]().items()}
    for group in project["dependencies"], *project["optional-dependencies"].values():
        for required in map(Requirement, group):
            assert required.marker or pins[required.name] in required.specifier, required


@pytest.fixture
def clone(tmp_path):
    if not shutil.which("make"):
        pytest.skip("needs make")
    clone = tmp_path / "mes {études} d'été"
    shutil.copytree(ROOT / "tools", clone / "tools")
    for name in "Makefile", "environment.yml", "pyproject.toml":
        shutil.copy(ROOT / name, clone)
    (clone / ".venv").mkdir()
    (clone / ".venv/earlier").touch()
    script(clone / "echo", 'echo "ran $*"')
    return clone


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def make(clone, *arguments):
    command = ["make", "--silent", *arguments]
    only_path = {"PATH": os.environ["PATH"]}  # and none of the flags of a make that runs the tests
    return subprocess.run(command, cwd=clone, env=only_path, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("tool", "python"),
    [
        ("CONDA", "bin/python"),
        ("CONDA", "python.exe"),
        ("PYTHON", "bin/python"),
        ("PYTHON", "Scripts/python.exe"),
    ],
)
def test_each_layout_is_built_once_and_found(clone, tool, python):
    build = f"mkdir -p .venv/{Path(python).parent}; cp echo .venv/{python}; echo built"
    script(clone / "a tool", f'[ "$1" = tools/pins.py ] || {{ {build}; }}')
    first, second = (make(clone, "reproduce", "CONDA=", f"{tool}=./a tool").stdout for _ in "12")
    assert first.count("built") == 1 and first.count("pip install") == (tool == "PYTHON")
    assert first.endswith(second) and second == "ran -m reprolib reproduce\n"
    assert not list(clone.glob(".venv*/earlier"))


@pytest.mark.parametrize("tool", ["CONDA", "PYTHON"])
def test_a_refusal_or_a_failed_build_leaves_the_earlier_environment(clone, tool):
    half = "mkdir .venv; touch .venv/half; " if tool == "CONDA" else ""
    script(clone / "tool", f"{half}echo no wheel >&2; exit 1")
    done = make(clone, "reproduce", "CONDA=", f"{tool}=./tool")
    assert done.returncode and "no wheel" in done.stderr
    assert list(clone.glob(".venv*/*")) == [clone / ".venv/earlier"]


@pytest.mark.parametrize("packages", ["lib/python3.11/site-packages", "Lib/site-packages"])
def test_the_environment_finds_its_clone_in_any_locale(clone, packages):
    link = clone / ".venv" / packages / "_editable_impl_reprolib.pth"
    script(clone / "tool", f"mkdir -p .venv/{packages}; pwd > .venv/{packages}/{link.name}")
    make(clone, "environment", "CONDA=./tool")
    assert (link.parent / link.read_text("ascii").strip()).samefile(clone)
