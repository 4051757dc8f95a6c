"""A command replaces its own earlier result, but not one that a person has worked in."""

import hashlib

import pytest
from typer.testing import CliRunner

from reprolib.cli import app
from reprolib.errors import InputError


def run(command):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False)


@pytest.mark.parametrize(
    "command",
    [
        "agree ratings.csv --consensus settled.csv",
        "agree ratings.csv --report page.html",
        "outcome decisions -o outcomes.csv",
    ],
)
def test_an_edited_result_is_kept(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("data sample .")
    assert run(command).exit_code == run(command).exit_code == 0
    output = tmp_path / command.split()[-1]
    edited = output.read_bytes() + b"settled at the meeting\n"
    output.write_bytes(edited)
    for _ in range(2):  # a refusal must not make the edit pass for a result
        with pytest.raises(InputError, match="has been edited"):
            run(command)
    assert output.read_bytes() == edited
    output.unlink()
    assert run(command).exit_code == 0


def test_a_result_recorded_by_its_bare_digest_is_known(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("REPROLIB_RESULTS", "results")
    (tmp_path / "case.txt").write_text("I would allow the appeal.")
    command, output = "outcome case.txt -o out.csv", tmp_path / "out.csv"
    run(command)
    [record], written = (tmp_path / "results" / "outputs").iterdir(), output.read_bytes()
    record.write_bytes(hashlib.sha256(written).digest())
    output.write_bytes(written + b"settled\n")
    with pytest.raises(InputError, match="has been edited"):
        run(command)
    output.write_bytes(written)
    assert run(command).exit_code == 0
