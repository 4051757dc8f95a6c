import csv
import io
import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from reprolib.augment.methods import thesaurus
from reprolib.cli import app
from reprolib.errors import InputError

TEXT = "The tenant\xa0bought a small car.\r\nShe sought quiet enjoyment under s. 72(1).\r\n"
TABLE = "id;Text;Label\n1;It rained all day. We left.;a\n2;=The sun came out.;A \n3;Alone here.;b\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "case.txt").write_bytes(TEXT.encode())
    (tmp_path / "terms.txt").write_text("quiet enjoyment\n")
    (tmp_path / "cases.csv").write_text(TABLE)
    (tmp_path / "empty.txt").write_text("")


def run(arguments):
    return CliRunner().invoke(app, ["augment", *arguments.split()], catch_exceptions=False)


def test_json_has_different_copies_that_the_seed_decides():
    command = "case.txt --method delete --protect terms.txt --copies 3 --rate 0.3 --json --seed"
    texts = json.loads(run(f"{command} 1").stdout)["texts"]
    assert len({TEXT, *texts}) == 4
    assert all("quiet enjoyment" in text and text.count("\r\n") == 2 for text in texts)
    assert texts == json.loads(run(f"{command} 1").stdout)["texts"]
    assert texts != json.loads(run(f"{command} 2").stdout)["texts"]


def test_coloured_terms_are_kept(tmp_path):
    text = "We saw \x1b[01;31mquiet\x1b[0m enjoyment here"
    (tmp_path / "terms.txt").write_text("\x1b[01;31mquiet enjoyment\x1b[0m\n")
    (tmp_path / "case.txt").write_text(text)
    (tmp_path / "cases.csv").write_text(f"text\n{text.replace('quiet', 'quiet enjoyment')}\n")
    options = "--method delete --rate 1 --protect terms.txt"
    assert run(f"case.txt {options}").stdout == "\x1b[01;31mquiet\x1b[0m enjoyment"
    assert run(f"cases.csv {options}").stdout == "text,copy\nquiet enjoyment,1\n"


def test_plain_output_keeps_every_other_byte():
    result = run("case.txt --method counterfactual")
    assert result.stdout_bytes == TEXT.replace("She", "He").encode()


def test_repeated_copies_are_reported():
    assert "2 of 3 copies repeat" in run("case.txt --method counterfactual --copies 3").stderr


def test_a_table_keeps_its_other_columns_and_runs_no_formula():
    rows = list(csv.DictReader(io.StringIO(run("cases.csv --method borrow --copies 2").stdout)))
    assert [(row["id"], row["copy"]) for row in rows] == [(i, c) for i in "123" for c in "12"]
    assert "The sun came out." in rows[0]["Text"]
    assert rows[2]["Text"].startswith("'=")
    assert rows[4]["Text"] == "Alone here."


def test_without_wordnet_the_small_thesaurus_is_used_and_named(tmp_path, monkeypatch):
    monkeypatch.setenv("REPROLIB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("REPROLIB_UPSTREAM", "http://127.0.0.1:9")
    for name in ("REPROLIB_MIRROR", "REPROLIB_RESULTS"):
        monkeypatch.delenv(name, raising=False)
    thesaurus._index.cache_clear()
    result = run("case.txt --method synonym --rate 1 --diff")
    assert "small built-in thesaurus" in result.stderr
    assert "[-bought-]{+purchased+}" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.txt --method delete", "missing.txt: no such file"),
        ("empty.txt --method delete", "empty.txt: the file is empty"),
        ("case.txt --method shred", "choose from delete"),
        ("case.txt --method delete --protect missing.txt", "missing.txt"),
        ("case.txt --method delete --rate 10", "from 0 to 1"),
        ("case.txt --method delete --domain time", "not for delete"),
        ("case.txt --method borrow", "column of labels"),
        ("cases.csv --method delete --column facts", "no column named 'facts'"),
        ("cases.csv --method delete --labels area", "no column named 'area'"),
        ("cases.csv --method delete -o cases.csv", "is an input"),
        ("cases.csv --method delete -o new.csv --json", "choose one"),
    ],
)
def test_bad_input(arguments, cause):
    with pytest.raises(InputError, match=cause):
        run(arguments)


def test_a_rule_based_method_imports_nothing_heavy():
    script = (
        "import sys; from reprolib.cli import app;"
        "app(['augment', 'case.txt', '--method', 'swap'], standalone_mode=False);"
        "sys.exit(' '.join({'torch', 'gensim', 'sklearn', 'pandas', 'nltk'} & {*sys.modules}) or 0)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_a_table_keeps_its_header_as_typed():
    assert run("cases.csv --method swap").stdout.splitlines()[0] == "id,Text,Label,copy"


def test_a_table_is_printed_as_utf8_in_any_locale(tmp_path, monkeypatch):
    (tmp_path / "fr.csv").write_text("text\nAnnulée.\n", encoding="utf-8")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    command = [sys.executable, "-m", "reprolib", "augment", "fr.csv", "--method", "swap"]
    assert "Annulée" in subprocess.run(command, capture_output=True, check=True).stdout.decode()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("rows.json", '[{"document": "d1", "text": "She left."}]'),
        ("rows.csv", "document,body\nd1,She left.\n"),
        ("rows.csv", "id,document\nd1,She left.\n"),
    ],
)
def test_the_column_of_texts_is_found(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert run(f"{name} --method counterfactual").stdout.splitlines()[1] == "d1,He left.,1"


def test_ids_are_not_taken_for_texts(tmp_path):
    (tmp_path / "rows.csv").write_text("Document,facts\nd1,She left.\n")
    with pytest.raises(InputError, match="seems to hold ids"):
        run("rows.csv --method delete")


def test_the_limit_on_labels(tmp_path):
    rows = "".join(f"She left.,l{number}\n" for number in range(5001))
    (tmp_path / "rows.csv").write_text(f"text,labels\n{rows}")
    with pytest.raises(InputError, match="5,001 labels, past the limit"):
        run("rows.csv --method delete --mine 3")
