"""The runner and `verify`, on a miniature study in a temporary checkout."""

import json

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from typer.testing import CliRunner

from reprolib.cli import app
from reprolib.errors import InputError, UnavailableError
from reprolib.study import places, runner
from reprolib.study.marks import STAMP, check_published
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
    (root / "figures/01_tiny/run.json").write_text(json.dumps({"tolerances": {"dropped": 0}}))
    (root / "figures/01_tiny/mine.csv").write_text("mine")
    assert not reproduce(data="real")[0].error
    assert (root / "figures/01_tiny/mine.csv").read_text() == "mine"
    check_published(root / "notebooks/01_tiny.ipynb")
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
    assert (root / "build/real/figures/01_tiny/seeds.csv").read_text("utf-8-sig") == "seed\n7\n"
    assert published(root) == before


def test_without_the_corpus_auto_says_that_it_used_the_sample(root):
    write_notebook(root, TABLE, sources=["bva"])
    before = published(root)
    done = CliRunner().invoke(app, ["reproduce", "--data", "auto"])
    assert done.exit_code == 0
    assert done.stderr.startswith("To download: about 3.1 MB")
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
    other = root.parent / "another clone"
    (other / "reprolib/study").mkdir(parents=True)
    for out in other, other / "figures", other / "notebooks/trial":
        with pytest.raises(InputError, match="published study"):
            reproduce(data="sample", out=out)


def test_a_bad_folder_is_refused_before_the_work(root):
    write_notebook(root, "1 / 0")
    (root / "file").touch()
    for out in root / "file", root / "file/results":
        with pytest.raises(OSError, match="is a file, not a folder"):
            reproduce(data="sample", out=out)


def test_an_edited_source_is_run_and_a_second_run_changes_nothing(root):
    write_notebook(root, TABLE)
    reproduce(data="real")
    source = root / "notebooks/01_tiny.ipynb"
    edited = nbformat.read(source, as_version=4)
    edited.cells.append(new_code_cell("1 + 1", metadata={"jupyter": {"source_hidden": True}}))
    nbformat.write(edited, source)
    reproduce(data="real")
    assert nbformat.read(source, as_version=4).cells[-1].metadata.jupyter.source_hidden
    before = published(root)
    reproduce(data="real")
    assert published(root) == before and not (root / "build").exists()


def test_a_run_takes_away_only_what_a_run_wrote_and_nobody_edited(root, tmp_path):
    out = tmp_path / "out"
    figures = out / "figures/01_tiny"
    write_notebook(root, TABLE, 'run.table("dropped", pd.DataFrame({"a": [1]}))')
    reproduce(data="real", out=out)
    (figures / "my_chart.png").write_text("mine")
    write_notebook(root, TABLE)
    reproduce(data="real", out=out)
    assert (figures / "my_chart.png").exists() and not (figures / "dropped.csv").exists()

    for path in figures / "seeds.csv", out / "notebooks/01_tiny.ipynb":
        path.write_bytes(path.read_bytes().replace(b"seed", b"my notes"))
        with pytest.raises(InputError, match=f"{path.name} has been edited"):
            reproduce(data="real", out=out)

    (out / ".written.json").unlink()  # as in a folder from before there was a record
    assert not reproduce(data="real", out=out)[0].error
    assert pd.read_csv(figures / "seeds.csv").columns.tolist() == ["seed"]
    for name in "figures/01_tiny/seeds.csv", "notebooks/01_tiny.ipynb":
        assert b"my notes" in (out / "earlier/1" / name).read_bytes()
    assert (figures / "my_chart.png").exists()


def test_a_failed_notebook_is_kept_with_the_results(root, tmp_path):
    write_notebook(root, "1 / 0")
    done = CliRunner().invoke(app, ["reproduce", "--data", "real", "--out", str(tmp_path / "out")])
    assert done.exit_code == 1 and str(tmp_path / "out/failed/01_tiny.ipynb") in done.stderr
    assert "ZeroDivisionError" in (tmp_path / "out/failed/01_tiny.ipynb").read_text()
    assert not (root / "build").exists()


def test_the_longest_notebook_starts_first_and_the_last_long_one_has_every_core(root, monkeypatch):
    names = ["01_a", "05_b", "06_c", "07_d"]
    for name in names:
        nbformat.write(new_notebook(), root / f"notebooks/{name}.ipynb")
    started = {}

    def run(book, choice, folder, *_, board, cores):
        started[book.name] = cores
        return runner.Result(book.name, folder, choice)

    monkeypatch.setattr(runner, "_run", run)
    assert [result.name for result in reproduce(data="sample")] == names
    assert list(started) == ["07_d", "06_c", "05_b", "01_a"]
    monkeypatch.setenv("REPROLIB_JOBS", "2")
    reproduce(data="sample")
    assert started == {"07_d": 1, "01_a": 1, "06_c": 1, "05_b": 2}


def test_the_sample_is_marked_at_the_top_and_in_every_table(root):
    tables = "run.scoreboard()", "run.scoreboard().style", "pd.Series([1, 2])"
    write_notebook(root, TABLE, *tables, "print(run.scoreboard())")
    reproduce(data="sample")
    executed = root / "build/sample/notebooks/01_tiny.ipynb"
    cells = nbformat.read(executed, as_version=4).cells
    assert STAMP in cells[0].source
    for [output] in (cell.outputs for cell in cells[-4:]):
        assert all(STAMP in form for form in output.get("data", {"": output.get("text")}).values())
    assert STAMP in (root / "build/sample/figures/01_tiny/seeds.csv").read_text()
    with pytest.raises(InputError, match="published run"):
        check_published(executed)


def test_the_overview_is_marked_as_the_rows_that_it_shows(root, tmp_path):
    write_notebook(root, TABLE)
    code = """from reprolib import study
run = study.begin("00_all", reads_scoreboard=True)
run.table("all", study.read_scoreboard())"""
    nbformat.write(new_notebook(cells=[new_code_cell(code)]), root / "notebooks/00_all.ipynb")
    out = tmp_path / "out"
    assert "no scoreboard of the sample" in reproduce(["00"], data="sample", out=out)[0].error
    for data in "sample", "real":
        reproduce(["01"], data=data, out=out)
        reproduce(["00"], data="auto", out=out)
        shown = pd.read_csv(out / "figures/00_all/all.csv")
        assert ("SAMPLE_DATA" in shown) == (shown.corpus[0] != "none") == (data == "sample")
