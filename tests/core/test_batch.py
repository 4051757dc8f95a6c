import csv
import io
import json

import pytest


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "a.txt").write_text("The notice was late. I would allow the appeal.")
    (tmp_path / "b.txt").write_text("")
    (tmp_path / "later").mkdir()
    (tmp_path / "later" / "c.TXT").write_text("The notice was good. I would dismiss the appeal.")
    (tmp_path / "~$lock.docx").write_text("not a decision")
    return tmp_path


def test_one_bad_file_is_reported_and_stops_nothing(folder, reprolib_command):
    done = reprolib_command("outcome", ".", "a.txt", cwd=folder)
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    assert [(row["file"], row["outcome"]) for row in rows] == [
        ("a.txt", "allow"),
        ("later/c.TXT", "dismiss"),
    ]
    assert done.returncode == 1
    assert "b.txt" in done.stderr and "1 of 3 files failed" in done.stderr


def test_many_files_are_one_json_object(folder, reprolib_command):
    result = json.loads(reprolib_command("outcome", ".", "--json", cwd=folder).stdout)
    assert [len(result["files"]), result["errors"][0]["file"]] == [2, "b.txt"]


def test_an_output_never_replaces_an_input(folder, reprolib_command):
    done = reprolib_command("outcome", "a.txt", "--output", "./a.txt", cwd=folder)
    assert "is an input" in done.stderr
    assert (folder / "a.txt").read_text().startswith("The notice")


def test_any_script_is_printed_whatever_the_locale(tmp_path, reprolib_command):
    (tmp_path / "a.txt").write_text("Mr Δήμου sued, and I would allow the appeal.", "utf-8")
    done = reprolib_command("outcome", "a.txt", cwd=tmp_path, PYTHONIOENCODING="cp1252")
    assert "Δήμου" in done.stdout
