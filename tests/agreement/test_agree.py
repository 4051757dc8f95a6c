"""Tables of ratings, and the command from end to end."""

import json
from contextlib import suppress

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from typer.testing import CliRunner

from reprolib import agreement
from reprolib.agreement.report import as_text
from reprolib.cli import app
from reprolib.errors import InputError
from reprolib.readers.ratings import read_ratings

LONG = "item,annotator,label\n007,ann,None\n007,bob,None\n7,ann,NA\n7,bob,None\n8,ann,NA\n"
WIDE = "item,ann,bob\n007,None,None\n7,NA,None\n8,NA,\n"
RATINGS = sorted(row.split(",") for row in LONG.splitlines()[1:])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def save(content, name="t.csv"):
    with open(name, "wb") as file:  # noqa: PTH123
        file.write(content.encode() if isinstance(content, str) else content)
    return name


def rows(*paths, **options):
    found = read_ratings(*paths, **options)
    return sorted(found[["item", "annotator", "label"]].to_numpy().tolist())


def agree(*arguments):
    return CliRunner().invoke(app, ["agree", *arguments], catch_exceptions=False).stdout


@pytest.mark.parametrize("table", [LONG, WIDE], ids=["long", "wide"])
@pytest.mark.parametrize(
    "change",
    [
        lambda text: text,
        lambda text: text.replace(",", ";").encode("utf-8-sig"),
        lambda text: text.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        lambda text: "Round 2\n\n" + text.replace("\n", "\n,,\n"),
        lambda text: text.replace(",", " , ").replace("item", "ITEM"),
        lambda text: text.replace("None", "none ", 1),
        lambda text: text + text,
        lambda text: text.replace("NA,\n", "NA,-\n"),
    ],
)
def test_a_table_as_people_save_it(table, change):
    assert rows(save(change(table))) == RATINGS


@pytest.mark.parametrize("table", [LONG, WIDE], ids=["long", "wide"])
def test_workbooks_and_json_lines(table):
    frame = pd.read_csv(save(table), dtype=str, keep_default_na=False)
    frame.to_excel("t.xlsx", index=False)
    frame.assign(text="Late.").to_json("t.jsonl", orient="records", lines=True)
    assert rows("t.xlsx") == rows("t.jsonl") == RATINGS


def test_a_file_for_each_annotator(folder):
    save("item,label\n007,None\n7,NA\n8,NA\n", "ann.csv")
    save("Item;Label\n7;None\n007;None\n", "bob.csv")
    assert rows("ann.csv", "bob.csv") == rows(folder) == RATINGS


def test_what_is_a_label_and_what_is_missing():
    assert [r[2] for r in rows(save("item,a,b\n1,1,1.0\n2,+,-\n"))] == ["1", "1", "+", "-"]
    assert [r[2] for r in rows(save("item,a,b\n1,x,x\n2,x,-\n"), missing=[""])][-1] == "-"
    assert len(rows(save(WIDE), missing=["na"])) == 3
    assert "`missing=['NA']`" in read_ratings("t.csv").attrs["notes"][0]


def test_other_columns_of_a_wide_table_are_not_annotators():
    found = read_ratings(save("Document,item,Text,a,b,Notes,gold\nd,1,Late.,x,x,hm,x\n"))
    assert found.to_numpy().tolist() == [["1", who, "x", "d", "Late."] for who in "ab"]
    assert found.attrs["notes"] == ("Columns not read as annotators: Notes, gold.",)
    assert len(rows(save("item,a,b,date\n1,x,x,May\n"), annotators=["A", "b"])) == 2


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (LONG + "7,ann,None\n", "row 4 and row 7 give item '7' two labels from 'ann'"),
        (LONG + ",ann,NA\n", "row 7 has a label but no item"),
        (LONG + "9,,NA\n", "row 7 has a label but no annotator"),
        ("document,item,a,b\nd,1,x,x\n,2,x,x\n", "row 3 has a label but no document"),
        ("item,annotator,verdict\n1,a,x\n", "no column named 'label'"),
        ("item,who,label\n1,a,x\n", "no column named 'annotator'"),
        ("a,b\nx,x\n", "no column named 'item'"),
        ("item,a,b,date\n1,x,x,May\n", "'date' shares no label"),
        ("item,annotator,label\n1,a,\n", "every label is empty"),
        ("item,a\n1,x\n", "t.csv: agreement needs two annotators"),
        ("", "empty"),
    ],
)
def test_refusals(table, message):
    with pytest.raises(InputError, match=message):
        agree(save(table))


def test_json():
    found = json.loads(agree(save("item,a,b\n1,I,I\n2,R,R\n3,,R\n4,C,R\n"), "--json"))
    assert (found["items"], found["annotators"], found["dropped"]) == (3, 2, 1)
    assert (found["cohen_kappa"], found["krippendorff_alpha"]) == approx((0.5, 6 / 11))
    assert found["per_label"]["I"]["cohen_kappa"] == 1
    assert found["per_pair"][0]["intervals"]["cohen_kappa"] == found["intervals"]["cohen_kappa"]


def test_undefined_is_null_or_said_in_words():
    save("item,a,b\n1,I,I\n2,I,I\n")
    found = json.loads(agree("t.csv", "--json"))
    assert (found["cohen_kappa"], found["krippendorff_alpha"], found["observed"]) == (None, None, 1)
    assert "undefined: every rating is 'I'" in agree("t.csv", "--report", "r.html")


def test_ordered_labels():
    save("item,a,b\n1,low,high\n2,mid,mid\n3,high,high\n4,low,low\n")
    assert json.loads(agree("t.csv", "--order", "Low, mid,high", "--json"))["cohen_kappa"] == 0.5
    with pytest.raises(InputError, match="need the order"):
        agree("t.csv", "--weights", "linear")


def test_users_text_stays_text(folder):
    save("item,text,<i>a</i>,b\n=1+1,<script>x</script>,<b>,=cmd()\n2,Late.,<b>,<b>\n3,So.,y,y\n")
    agree("t.csv", "--report", "r.html", "--consensus", "c.csv")
    page = BeautifulSoup((folder / "r.html").read_text(encoding="utf-8"), "lxml")
    assert not page.select("script, b, i")
    assert page.select_one("article p").text.split() == ["<script>x</script>"]
    assert (folder / "c.csv").read_text().splitlines()[1:3] == [
        "'=1+1,'=1+1,<script>x</script>,,1,2,True,<b> | =cmd()",
        "2,2,Late.,<b>,2,2,False,",
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        ["t.csv", "--consensus", "t.csv"],
        ["t.csv", "--report", "./t.csv"],
        ["t.csv", "--report", "."],
        ["--report", "other.csv", "t.csv"],
        [".", "--consensus", "t.csv"],
        [".", "--consensus", "new.csv"],
        ["t.csv", "--report", "x.csv", "--consensus", "x.csv"],
    ],
)
def test_no_output_takes_the_place_of_an_input(folder, arguments):
    save(WIDE)
    with pytest.raises(InputError):
        agree(*arguments)
    assert [(file.name, file.read_text()) for file in folder.iterdir()] == [("t.csv", WIDE)]


CELLS = st.sampled_from(["", "1", "2", "x", "X", "-", "NA", "item", "label", "overall", "é", "1.0"])
HEADERS = st.sampled_from(["item,a,b", "item,annotator,label", "item,document,a", "item,text,a"])


@given(header=HEADERS, cells=st.lists(st.tuples(CELLS, CELLS, CELLS), max_size=6))
def test_any_table_gives_a_result_or_a_clear_error(header, cells):
    with suppress(InputError):
        ratings = read_ratings(save("\n".join([header, *map(",".join, cells)])))
        found = agreement.measure_agreement(ratings, samples=10)
        assert not (found.overall.value > 1 + 1e-9).any()
        assert "Observed agreement" in as_text(found)
        assert len(agreement.disagreements(ratings)) == found.disputed
        assert len(agreement.consensus(ratings)) == found.items + found.dropped


def test_python_names_arguments_and_the_command_names_options(reprolib_command):
    with pytest.raises(InputError, match="`unit=`, `layer=`, `feature=` and `keep_empty=` are"):
        read_ratings(save(WIDE), unit="words")
    refused = reprolib_command("agree", "t.csv", "--unit", "words")
    assert "--unit, --layer, --feature and --keep-empty are" in refused.stderr
    assert "`missing=['NA']`." in read_ratings("t.csv").attrs["notes"][0]
    assert "--missing 'NA'." in agree("t.csv")
