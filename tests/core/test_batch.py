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


def test_a_run_that_reads_nothing_keeps_the_old_table(folder, reprolib_command):
    (folder / "o.csv").write_text("file,outcome\na.txt,allow\n")
    assert reprolib_command("outcome", "latre", "-o", "o.csv", cwd=folder).returncode == 1
    assert (folder / "o.csv").read_text() == "file,outcome\na.txt,allow\n"


@pytest.mark.parametrize("command", ["roles", "summarize", "outcome", "digest"])
def test_another_language_is_refused_by_name(tmp_path, reprolib_command, command):
    (tmp_path / "a.txt").write_text("Die Klage ist nicht begründet und wird abgewiesen.", "utf-8")
    done = reprolib_command(command, "a.txt", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "") and "German" in done.stderr


def test_records_keep_their_order_in_workers(tmp_path, reprolib_command):
    verbs = ["allow", "dismiss", "dismiss"] * 20
    lines = [json.dumps({"text": f"I would {verb} the appeal."}) for verb in verbs]
    (tmp_path / "a.jsonl").write_text("\n".join([*lines[:30], "{", *lines[30:]]))
    done = reprolib_command("outcome", "a.jsonl", "--json", "--jobs", "2", cwd=tmp_path)
    result = json.loads(done.stdout)
    assert [each["outcome"] for each in result["files"]] == verbs
    assert [each["record"] for each in result["errors"]] == [31]
    assert "a.jsonl, record 31: is not valid JSON" in done.stderr


def test_a_folder_gives_its_records_and_not_its_other_tables(tmp_path, reprolib_command):
    (tmp_path / "a.json").write_text('{"id": 7, "text": "I would allow the appeal."}')
    (tmp_path / "list.csv").write_text("id,year\n7,2020\n")
    for _ in range(2):  # the second run finds the first one's table in the folder
        assert reprolib_command("summarize", ".", "-o", "o.csv", cwd=tmp_path).returncode == 0
    rows = csv.DictReader((tmp_path / "o.csv").read_text("utf-8-sig").splitlines())
    assert {(row["file"], row["id"]) for row in rows} == {("a.json", "7")}


@pytest.mark.parametrize("arguments", [("-o", "a.csv", "b.csv"), (".", "-o", "a.csv")])
def test_an_output_never_replaces_records(tmp_path, reprolib_command, arguments):
    records = "file,text\nx,I would allow the appeal.\n"
    for name in "a.csv", "b.csv":
        (tmp_path / name).write_text(records)
    assert reprolib_command("outcome", *arguments, cwd=tmp_path).returncode == 1
    assert (tmp_path / "a.csv").read_text() == records
