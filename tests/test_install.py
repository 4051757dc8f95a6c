"""Install the package as a user would, into a new environment outside the checkout."""

import json
import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest

pytestmark = pytest.mark.install
ROOT = Path(__file__).parent.parent


def run(*command, cwd, check=True):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0 or not check, done.stderr
    return done


def pins(folder):
    """The published versions, so that a library's new release cannot fail this test."""
    (folder / "pins.txt").write_text(run(sys.executable, "tools/pins.py", cwd=ROOT).stdout)
    return folder / "pins.txt"


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_core_works_alone_and_the_study_with_its_extra(origin, tmp_path):
    tmp_path /= "mes {études}"
    tmp_path.mkdir()
    if origin == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT, cwd=tmp_path)
        url = next(tmp_path.glob("reprolib-*.whl")).as_uri()
    else:
        url = f"git+{ROOT.as_uri()}".replace(":///", "://localhost/")  # older pips need a host
    venv.create(tmp_path / "env", with_pip=True, symlinks=True)
    install = [tmp_path / "env/bin/pip", "install", "--no-compile", "-c", pins(tmp_path)]
    reprolib = tmp_path / "env/bin/reprolib"

    run(*install, f"reprolib @ {url}", cwd=tmp_path)
    assert not list(tmp_path.glob("env/lib/*/site-packages/torch"))
    run(reprolib, "data", "sample", ".", cwd=tmp_path)
    for command, key in [
        ("summarize decision.txt", "sentences"),
        ("summarize decision-fr.txt --style sections", "sentences"),
        ("roles decision.txt", "sentences"),
        ("outcome decision.txt", "opinions"),
        ("agree ratings.csv", "cohen_kappa"),
        ("augment decision.txt --method delete", "texts"),
        ("augment decision.txt --method swap", "texts"),
        ("augment decision.txt --method synonym", "texts"),
    ]:
        assert json.loads(run(reprolib, *command.split(), "--json", cwd=tmp_path).stdout)[key]
    refused = run(reprolib, "reproduce", cwd=tmp_path, check=False)
    assert refused.returncode == 1 and "'study' extra" in refused.stderr

    run(*install, f"reprolib[study] @ {url}", cwd=tmp_path)
    notebooks = [] if origin == "wheel" else ["00", "02"]
    run(reprolib, "reproduce", *notebooks, "--data", "sample", cwd=tmp_path)
    assert (
        "agreement.bva_kappa_reason"
        in (tmp_path / "build/sample/figures/scoreboard.csv").read_text()
    )
