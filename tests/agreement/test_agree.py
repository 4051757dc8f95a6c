"""Tables of ratings, and the command from end to end."""

import json
from contextlib import suppress
from pathlib import Path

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

INPUTS = Path(__file__).with_name("inputs")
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
        ("item,a,b,court\n1,x,x,Leeds\n", "'court' shares no label"),
        ("item,a,b,meta\n1,x,x,{}\n", "'meta' holds structures"),
        ('item,annotator,label\n1,a,"[[0, 4, ""x""]]"\n', "'label' holds structures"),
        ('{"item": 1, "a": [[0, 4, "x"]], "b": [[0, 4, "x"]]}', "'a' holds structures"),
        ("item,a,b\n1,[{'start': 0}],x\n", "'a' holds structures"),
        ("id,text,role.responses,role.responses.users\n1,So.,x,a\n", "Argilla"),
        ("item,a,b,c,d\n" + "1,x,x,7,7\n2,y,y,7,7\n" * 5, "'a' and 'c' share no label"),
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


@pytest.mark.parametrize("name", ["comments.csv", "decimal-comma.csv", "two-labels.csv"])
def test_two_people_who_agree_in_full(name):
    found = json.loads(agree(str(INPUTS / name), "--json"))
    assert (found["annotators"], found["cohen_kappa"], found["krippendorff_alpha"]) == (2, 1, 1)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        *((name, "1123") for name in ("Notes (Ines)", "Final label", "Confidence", "goldLabel")),
        *((name, "1123") for name in ("Commentaires", "Décision finale", "Degré de confiance")),
        ("Ines thinks", "????"),
        ("Anything else", ["odd", "", "", ""]),
        (
            "Anything else",
            ["hard to say", "not at all clear", "see the guide", "as above, I think"],
        ),
    ],
)
def test_a_column_about_the_ratings_is_no_annotator(name, cells):
    table = {"item": range(4), "Ines": list("1231"), "Marc Noteboom": list("1232"), name: [*cells]}
    found = read_ratings(save(pd.DataFrame(table).to_csv(index=False)))
    assert set(found.annotator) == {"Ines", "Marc Noteboom"}
    assert found.attrs["notes"] == (f"Columns not read as annotators: {name}.",)


def test_french_marks_are_ratings():
    assert len(rows(save("id;Note Ines;Note Marc;Commentaire\n1;2,5;2.5;bof\n"))) == 2
    assert read_ratings("t.csv").label.nunique() == 1


@pytest.mark.parametrize(
    ("one", "other", "labels"),
    [
        ("a, b", "B|a", 1),
        ('["b", "a"]', "a#b", 1),
        ("['a']", "a", 1),
        ("1,2", "2,1", 2),
        ("C#", "C", 2),
        ("1,000", "1", 2),
        ("[sic]", "sic", 2),
    ],
)
def test_several_labels_in_a_cell(one, other, labels):
    table = pd.DataFrame({"item": [1], "x": [one], "y": [other]})
    assert read_ratings(save(table.to_csv(index=False))).label.nunique() == labels


def test_each_annotator_has_a_row_and_the_careless_one_is_first(folder):
    agree(str(INPUTS / "twelve.csv"), "--report", "r.html")
    page = BeautifulSoup((folder / "r.html").read_text(encoding="utf-8"), "lxml")
    table = page.find("h2", string=lambda title: "Per annotator" in title).find_next("table")
    names = [cell.text for cell in table.select("td:first-child")]
    assert len(names) == 12 and names[0] == "Zoe"


@pytest.mark.parametrize("order", [None, list("123")])
def test_an_annotators_kappa_is_that_against_the_others_pooled(order):
    given = {"a": "1123321", "b": "1223311", "c": "3123221"}
    table = pd.DataFrame({who: list(own) for who, own in given.items()})
    ratings = read_ratings(save(table.to_csv(index_label="item")))
    found = agreement.measure_agreement(ratings, order=order, samples=0).per_annotator
    weights = order and "linear"
    pooled = agreement.cohen_kappa(
        given["a"] * 2, given["b"] + given["c"], order=order, weights=weights
    )
    assert found.value["a"] == approx(pooled.value)


def test_context_is_true_or_absent():
    def context(*items):
        body = [f"d,{item},T{item},x,{'y' if item in ('s9', 'q') else 'x'}" for item in items]
        ratings = read_ratings(save("\n".join(["document,item,text,a,b", *body])))
        return agreement.disagreements(ratings).loc[0, ["before", "after"]].tolist()

    assert context("s10", "s3", "s9", "s8") == ["Ts8", "Ts10"]
    assert context("s7", "s9", "s10") == ["", "Ts10"]
    assert context("p", "q", "r") == ["", ""]


def test_ordered_labels_that_lie_furthest_apart_come_first(folder):
    agree(save("item,a,b\nnear,4,5\nfar,5,1\nmid,1,3\n"), "--order=1,2,3,4,5", "--report=r.html")
    page = BeautifulSoup((folder / "r.html").read_text(encoding="utf-8"), "lxml")
    assert [title.text.split()[2] for title in page.select("h3")] == ["far", "mid", "near"]


def test_past_500_annotators_an_item_only_the_pairs_are_left_out():
    table = pd.DataFrame({f"a{number}": ["x", "y"] for number in range(501)})
    found = json.loads(agree(save(table.to_csv(index_label="item")), "--json"))
    assert (found["cohen_kappa"], found["krippendorff_alpha"]) == (None, 1)
    assert len(found["per_annotator"]) == 501


def test_an_interval_over_many_cases_and_labels():
    first = [number % 1000 for number in range(20_000)]
    second = [label if label % 2 else 0 for label in first]
    found = agreement.kappa_interval(first, second, groups=range(20_000), samples=20)
    assert found.low < found.value == approx(agreement.cohen_kappa(first, second).value)


def test_files_that_number_their_texts_apart_are_refused():
    save("id,text,label\n1,Late.,x\n2,Void.,y\n", "ann.csv")
    assert len(rows("ann.csv", save("id,text,label\n1,late,x\n2,Void.,y\n", "bob.csv"))) == 4
    with pytest.raises(InputError, match="item '1' has another text"):
        rows("ann.csv", save("id,text,label\n1,Void.,y\n2,Late.,x\n", "bob.csv"))


def test_early_doccano_csv_names_its_user():
    assert [row[1] for row in rows(save("id,text,label,user\n1,So.,4,1\n1,So.,4,2"))] == ["1", "2"]
