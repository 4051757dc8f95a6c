"""No output costs a user a file, a mode or a link."""

import pandas as pd
import pytest
from typer.testing import CliRunner

from reprolib.cli import app
from reprolib.cli.output import explain
from reprolib.readers.tables import read_table, write_table

RULING = "La société a payé. I would allow the appeal."


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command among a few inputs, and give its error, if any."""
    monkeypatch.chdir(tmp_path)
    for name in "abc":
        (tmp_path / f"{name}.html").write_text(f"<p>{RULING}</p>", "utf-8")
        (tmp_path / f"{name}.csv").write_text("item,label\n1,issue\n2,reason\n")
    (tmp_path / "texts.csv").write_text(f"text\n{RULING}\n", "utf-8")

    def run(command):
        error = CliRunner().invoke(app, command.split()).exception
        return explain(error) if error else ""

    return run


@pytest.mark.parametrize(
    "command",
    [
        "agree --consensus a.csv b.csv c.csv",
        "summarize --report a.html b.html",
        "augment --method delete -o a.csv texts.csv",
        "match -o a.csv b.csv c.csv",
        "outcome -o a.csv a.html b.html",
    ],
)
def test_a_forgotten_name_overwrites_nothing(run, tmp_path, command):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert "name left out" in run(command)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx", "jsonl"])
@pytest.mark.parametrize(
    "command",
    [
        "agree a.csv b.csv --report r.html --consensus",
        "summarize a.html --report r.html -o",
        "augment texts.csv --method delete -o",
        "outcome a.html b.html -o",
    ],
)
def test_the_same_command_runs_twice(run, command, ending):
    assert [run(f"{command} out.{ending}") for _ in range(2)] == ["", ""]


def test_a_run_that_read_nothing_keeps_the_old_output(run, tmp_path):
    run("outcome a.html -o out.csv")
    assert run("outcome mistyped -o out.csv")
    assert len(read_table(tmp_path / "out.csv")) == 1


def test_modes_and_links_survive_and_a_read_only_file_is_refused(run, tmp_path):
    target = tmp_path / "target.csv"
    target.touch(0o640)
    (tmp_path / "link.csv").symlink_to(target)
    run("outcome a.html -o link.csv")
    assert (tmp_path / "link.csv").is_symlink() and target.stat().st_mode & 0o777 == 0o640
    (tmp_path / "twin.csv").hardlink_to(target)
    run("outcome b.html -o twin.csv")
    assert read_table(target)["file"].tolist() == ["b.html"]
    target.chmod(0o444)
    assert run("outcome c.html -o link.csv") == "link.csv: is read-only"


@pytest.mark.parametrize(("name", "separator"), [("out.csv", ","), ("out.tsv", "\t")])
def test_a_table_tells_excel_its_encoding_and_still_reads(tmp_path, name, separator):
    table, path = pd.DataFrame({"été": [RULING], "label": ["x"]}), tmp_path / name
    write_table(table, path)
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    for read in pd.read_csv(path, sep=separator), read_table(path):
        assert read.to_dict("list") == table.to_dict("list")
