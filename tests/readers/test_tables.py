import csv
import io
import json
import zipfile

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from reprolib.errors import InputError
from reprolib.readers.formats import sheets
from reprolib.readers.tables import read_table, unify_labels, write_table
from reprolib.readers.writing import TABLE_SUFFIXES

NAMES = ["item", "annotator", "label"]
ROWS = [["007", "Zoé", "None"], ["008", "Zoé", "NA"], ["008", "Ben", "late, but; heard"]]
CLEAN = 'item,annotator,label\n007,Zoé,None\n008,Zoé,NA\n008,Ben,"late, but; heard"\n'


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(merge=None, **sheets):
    book, data = Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(data)
    return data.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, name="ratings.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **(options or {"required": NAMES}))

    return read


RECORDS = [dict(zip(NAMES, row, strict=True)) for row in ROWS]
AS_SAVED = {
    "clean": CLEAN,
    "semicolons": delimited([NAMES, *ROWS], delimiter=";"),
    "tabs": delimited([NAMES, *ROWS], delimiter="\t"),
    "all quoted": delimited([NAMES, *ROWS], quoting=csv.QUOTE_ALL),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "UTF-16": CLEAN.encode("utf-16"),
    "title": "Ratings, round two; final\n\n" + CLEAN,
    "title that is a column's name": "Label\n" + CLEAN,
    "Excel's hint": "sep=;\n" + delimited([NAMES, *ROWS], delimiter=";"),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "header's case and spaces": CLEAN.replace("item,annotator", " ITEM ,Annotator\xa0"),
    "spaces around cells": CLEAN.replace(",Z", " , Z").replace("\n", " \n"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "pandas' index": pd.DataFrame(ROWS, columns=NAMES).to_csv(),
    "two files joined": CLEAN.replace("008,Ben", "item,annotator,label\n008,Ben"),
    "JSON Lines": "\n\n".join(map(json.dumps, RECORDS)),
    "JSON keys' case": "\n".join(map(json.dumps, RECORDS)).replace("label", "Label", 1),
    "JSON list": json.dumps(RECORDS, indent=2),
    "xlsx": workbook(ratings=[NAMES, *ROWS]),
    "xlsx, later sheet": workbook(notes=[["Read me"]], empty=[], ratings=[NAMES, *ROWS]),
    "xlsx, offset": workbook(s=[[], ["Round two"], *[[None, *row] for row in [NAMES, *ROWS]]]),
    "xlsx, merged": workbook(s=[NAMES, *ROWS], merge="A3:A4"),
    "xlsx, margin note": workbook(s=[NAMES, [*ROWS[0], None, "check"], *ROWS[1:]]),
}


@pytest.mark.parametrize("how", AS_SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, how):
    table = read(AS_SAVED[how])
    assert list(table.columns) == NAMES
    assert table.to_numpy().tolist() == ROWS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (b"\xef\xbb\xbf \n", "is empty"),
        ("item,annotator,label\n", "no rows"),
        ("item,rater,label\n1,a,x\n", "no column named 'annotator'.*item, rater, label"),
        ("item,annotator,label,Label\n1,a,x,y\n", "more than one column is named 'label'"),
        ("item,annotator,label\n\n1,a,late, but heard\n", "row 3 has more cells"),
        ('item,annotator,label\n1,a,"x\n2,a,y\n', "row 2 has a quotation mark"),
        ("item,annotator,,label\n1,a,x,y\n", "column 3 has values but no name"),
        ("item,annotator,label\n1,a,2\nTotal,,2\n", "row 3 is a row of totals"),
        ('{"item": 1}\n{"item": 2,}\n', "line 2 is not valid JSON"),
        ('{"item": 1}\n[2]\n', "row 2 is not a JSON object"),
        ('{"item": ' + "[" * 100_000, "not valid JSON"),
        (CLEAN.encode("utf-16-le"), "not a text file"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "encrypted"),
        (workbook(s=[NAMES, *ROWS])[:-40], "damaged"),
        (workbook(May=[NAMES, *ROWS], June=[NAMES, *ROWS]), "more than one sheet.*May, June"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_bad_or_ambiguous_table_names_file_and_cause(read, content, cause):
    with pytest.raises(InputError, match=f"ratings.csv: .*{cause}"):
        read(content)


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("text\nLate, but heard; so be it.\n", ["Late, but heard; so be it."]),
        ('text\n"Late, but heard."\n', ["Late, but heard."]),
        ('id\ttext\n1\t"Late" it was.\n2\t"Void\n', ['"Late" it was.', '"Void']),
        ('id,text\r\n1,"Late.\r\nVoid."\r\n', ["Late.\nVoid."]),
        ("Text\n\nid,text\n1,Late\n2,Void\n", ["Late", "Void"]),
        (
            "text\nLate\ntext, and more\nso, void\nso, late",
            ["Late", "text, and more", "so, void", "so, late"],
        ),
        ('{"text": 1.50}\n{"text": ["a"]}\n{"text": null, "id": 1}', ["1.50", "a", ""]),
        (workbook(s=[["text"], [7], [0.1], [True]]), ["7", "0.1", "TRUE"]),
    ],
    ids=range(8),
)
def test_cells_stay_as_typed(read, content, texts):
    assert read(content, required=["text"])["text"].tolist() == texts


def test_rows_keep_their_numbers_and_other_columns_their_names(read):
    table = read(
        "Round two\nArg ID;Zoé ;Ben\n1;x;y\n\n2;x\n", required=["arg_id"], optional=["document"]
    )
    assert table.to_dict("index") == {
        3: {"arg_id": "1", "Zoé": "x", "Ben": "y"},
        5: {"arg_id": "2", "Zoé": "x", "Ben": ""},
    }


def test_an_alias_serves_only_where_the_name_is_absent(read):
    options = {"required": ["text"], "aliases": {"text": ["sentence"]}}
    assert read("Sentence\nLate\n", **options)["text"].tolist() == ["Late"]
    assert read("sentence,text\n1,Late\n", **options)["text"].tolist() == ["Late"]


def test_tables_past_the_limits_are_refused(read, monkeypatch):
    far_corner = Workbook()
    far_corner.active["A1"], far_corner.active["XFD1048576"] = "item", 1
    far_corner.save(data := io.BytesIO())
    with pytest.raises(InputError, match="limit of 20,000,000 cells"):
        read(data.getvalue())
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(21_000_000))
    with pytest.raises(InputError, match="200 times its size"):
        read(data.getvalue())
    monkeypatch.setattr(sheets, "MAX_ROWS", 2)
    for how in ("clean", "JSON Lines", "xlsx"):
        with pytest.raises(InputError, match="limit of 2 rows"):
            read(AS_SAVED[how])


def test_labels_take_their_commonest_spelling():
    typed = ["Issue", "Issue", " ISSUE", "issue.", "No  role", "1", "1.0", "1.1", "1.10", "007"]
    unified = unify_labels(pd.Series(typed))
    assert [unified[label] for label in typed] == [*["Issue"] * 4, "No role", "1", "1", *typed[-3:]]


FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", "'=1", "a\n=1", "-3", "007", "é"]


@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
def test_written_text_comes_back_unchanged(tmp_path, suffix):
    write_table(pd.DataFrame({"=text": FORMULAS, "n": 1}), path := tmp_path / f"out{suffix}")
    assert read_table(path).to_dict("list") == {"=text": FORMULAS, "n": ["1"] * len(FORMULAS)}


def test_no_spreadsheet_runs_written_text(tmp_path):
    frame = pd.DataFrame({"=text": ["=1+1", " @A1", "a\r=1"], "score": [-1.5, None, 2]})
    write_table(frame, tmp_path / "out.csv")
    write_table(frame, tmp_path / "out.xlsx")
    assert (
        tmp_path / "out.csv"
    ).read_bytes() == b"""\xef\xbb\xbf'=text,score\n'=1+1,-1.5\n' @A1,\n"a\n=1",2.0\n"""
    assert {cell.data_type for cell in load_workbook(tmp_path / "out.xlsx").active["A"]} == {"s"}


PIECES = [*NAMES, *',;\t|"\n\r {}[]:1é', '"item"', "null", "\\ud800"]


@given(
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join),
    st.sampled_from(["", "item\n", "item,label\n", '{"item":']),
)
def test_any_text_gives_a_table_or_a_clear_error(read, text, opening):
    try:
        table = read(opening + text, required=["item"])
    except InputError as error:
        assert "ratings.csv: " in str(error) and "\n" not in str(error)
    else:
        assert len(table) and all(isinstance(cell, str) for cell in table["item"])


@given(
    st.lists(
        st.text(st.sampled_from("ab é,;|\"'=\n\t"), min_size=1).map(str.strip).filter(bool),
        min_size=1,
    )
)
def test_any_cells_survive_writing_and_reading(tmp_path, cells):
    write_table(pd.DataFrame({"id": "x", "text": cells}), tmp_path / "out.csv")
    assert read_table(tmp_path / "out.csv", required=["text"])["text"].tolist() == cells


def test_a_markdown_fence_is_no_row(tmp_path):
    (tmp_path / "t.csv").write_text("```csv\ntext,label\nIt is late.,a\n```\n")
    assert read_table(tmp_path / "t.csv", required=["text"])["text"].tolist() == ["It is late."]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "\x1b[1mitem\x1b[0m;label\n7;\x1b[1;32mIssue\x1b[0m\n"),
        ("a.jsonl", '{"item": 7, "label": "\\u001b[1;32mIssue\\u001b[0m"}\n'),
    ],
)
def test_colour_codes_are_no_part_of_a_cell(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert read_table(tmp_path / name).to_dict("list") == {"item": ["7"], "label": ["Issue"]}
