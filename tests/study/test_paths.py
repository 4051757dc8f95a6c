"""A study runs wherever it, its results, its user's file and its temporary files are."""

import sys
import tempfile

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from reprolib.study import begin, places
from reprolib.study.runner import reproduce

CODE = """import pandas as pd
from reprolib import study
run = study.begin("01_tiny", own_data=path)
run.table("copy", pd.read_csv(path))"""


def test_no_path_is_read_as_a_template(tmp_path, monkeypatch):
    name = "l'été {études} {prefix} {0 ${HOME} 100% [a]"
    home = tmp_path / name
    (home / "clone/notebooks").mkdir(parents=True)
    (home / "environment").symlink_to(sys.prefix)
    python = sys.executable.replace(sys.prefix, str(home / "environment"), 1)
    monkeypatch.setattr(sys, "executable", python)
    monkeypatch.setenv("PYTHONPATH", str(places.published()))
    monkeypatch.setattr(places, "checkout", lambda: home / "clone")
    monkeypatch.setattr(tempfile, "tempdir", str(home))
    for variable in "TMPDIR", "REPROLIB_CACHE":
        monkeypatch.setenv(variable, str(home))
    cells = [new_code_cell('path = ""', metadata={"tags": ["parameters"]}), new_code_cell(CODE)]
    nbformat.write(new_notebook(cells=cells), home / "clone/notebooks/01_tiny.ipynb")
    mine = home / f"{name}.csv"

    [failed] = reproduce(data="real", out=home / "out", parameters={"path": str(mine)})
    assert "FileNotFoundError" in failed.error and (home / "out/failed/01_tiny.ipynb").exists()
    mine.write_text("a\n1\n")
    [done] = reproduce(data="real", out=home / "out", parameters={"path": str(mine)})
    assert not done.error
    assert (home / "out/figures/01_tiny/copy.csv").read_text("utf-8-sig") == "a\n1\n"


def test_a_run_by_hand_keeps_the_model_of_an_earlier_file(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(places, "build", lambda: tmp_path)
    monkeypatch.delenv("REPROLIB_FIGURES", raising=False)
    monkeypatch.delenv("REPROLIB_MODELS", raising=False)
    runs = []
    for project in ("first", "second"):
        (tmp_path / project).mkdir()
        (tmp_path / project / "ratings.csv").write_text(f"text,label\n{project},issue\n")
        runs.append(begin("09_own", own_data=tmp_path / project / "ratings.csv"))
        assert str(runs[-1].models_folder.parent) in capsys.readouterr().out
    assert runs[0].models_folder != runs[1].models_folder
    assert runs[0].folder != runs[1].folder
