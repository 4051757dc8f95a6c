"""The runner and `verify`, on a miniature study in a temporary checkout."""

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from typer.testing import CliRunner

from reprolib.cli import app
from reprolib.errors import InputError, UnavailableError
from reprolib.study import places
from reprolib.study.runner import reproduce


def write_notebook(root, *cells, sources=()):
    start = f"""import pandas as pd
from reprolib import study
run = study.begin("01_tiny", sources={list(sources)})"""
    parameters = new_code_cell("seed = 0", metadata={"tags": ["parameters"]})
    notebook = new_notebook(cells=[parameters, *map(new_code_cell, (start, *cells))])
    nbformat.write(notebook, root / "notebooks" / "01_tiny.ipynb")


def published(root):
    return {p: p.read_bytes() for p in root.rglob("*.*") if "build" not in p.parts and p.is_file()}


@pytest.fixture
def root(tmp_path, monkeypatch):
    root = tmp_path / "clone"
    (root / "notebooks").mkdir(parents=True)
    monkeypatch.setattr(places, "checkout", lambda: root)
    monkeypatch.setenv("REPROLIB_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("REPROLIB_MIRROR", raising=False)
    return root


TABLE = 'run.table("seeds", pd.DataFrame({"seed": [seed]})); run.score("tiny.seed", "none", seed)'


def test_a_real_run_publishes_and_verify_can_fail(root):
    write_notebook(root, TABLE)
    (root / "figures/01_tiny").mkdir(parents=True)
    (root / "figures/01_tiny/dropped.csv").write_text("old")
    assert not reproduce(data="real")[0].error
    assert not (root / "figures/01_tiny/dropped.csv").exists()
    assert pd.read_csv(root / "figures/scoreboard.csv").measure.tolist() == ["tiny.seed"]
    stored = (root / "notebooks/01_tiny.ipynb").read_text()
    assert "papermill" not in stored and str(root.parent) not in stored

    assert CliRunner().invoke(app, ["verify"]).exit_code == 0
    (root / "figures/01_tiny/seeds.csv").write_text("seed\n1\n")
    failed = CliRunner().invoke(app, ["verify"])
    assert failed.exit_code == 1
    assert "01_tiny/seeds.csv: row 1 (1), seed: 1 became 0" in failed.stdout


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("run.claim(False, 'the sky is green')", "the sky is green"),
        ("import os; os.kill(os.getpid(), 9)", "the kernel died"),
    ],
)
def test_a_failure_names_its_cell_and_changes_nothing(root, fault, cause):
    write_notebook(root, TABLE, fault)
    before = published(root)
    [outcome] = reproduce(data="real")
    assert "01_tiny failed in cell [4]" in outcome.error and cause in outcome.error
    assert published(root) == before


def test_other_parameters_leave_the_published_study_alone(root):
    write_notebook(root, TABLE)
    before = published(root)
    done = CliRunner().invoke(app, ["reproduce", "1", "-p", "seed", "7", "--data", "real"])
    assert done.exit_code == 0
    assert (root / "build/real/figures/01_tiny/seeds.csv").read_text() == "seed\n7\n"
    assert published(root) == before


def test_without_the_corpus_auto_says_that_it_used_the_sample(root):
    write_notebook(root, TABLE, sources=["bva"])
    before = published(root)
    done = CliRunner().invoke(app, ["reproduce", "--data", "auto"])
    assert done.exit_code == 0
    assert "ran on the sample" in done.stdout and "REPROLIB_MIRROR" in done.stdout
    assert "sample for none" in (root / "build/sample/figures/scoreboard.csv").read_text()
    assert published(root) == before
    with pytest.raises(UnavailableError, match="bva"):
        reproduce(data="real")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"parameters": {"sead": "7"}}, "no parameter 'sead'.*seed"),
        ({"parameters": {"seed": "seven"}}, "seed takes a value like 0"),
        ({"numbers": ["12"]}, "no notebook '12'"),
        ({"data": "fake"}, "auto, real, sample"),
    ],
)
def test_a_slip_is_refused_before_anything_runs(root, options, message):
    write_notebook(root, TABLE)
    with pytest.raises(InputError, match=message):
        reproduce(**options)
    assert not (root / "build").exists()


def test_the_sample_cannot_be_sent_over_the_published_study(root):
    write_notebook(root, TABLE)
    with pytest.raises(InputError, match="published study"):
        reproduce(data="sample", out=root)
