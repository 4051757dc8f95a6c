import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the folder of real decisions and corpora is not beside this checkout")
    return folder


@pytest.fixture
def mirror(shared, monkeypatch):
    monkeypatch.setenv("REPROLIB_MIRROR", str(shared / "data"))
    return shared / "data"


@pytest.fixture(scope="session")
def reprolib_command():
    """Run `reprolib` in a process of its own, as a user does."""

    def run(*arguments, cwd=None, **environment):
        return subprocess.run(
            [sys.executable, "-m", "reprolib", *map(str, arguments)],
            capture_output=True,
            text=True,
            cwd=cwd,
            env=os.environ | {name: str(value) for name, value in environment.items()},
        )

    return run
