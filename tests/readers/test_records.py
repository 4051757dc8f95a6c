"""Records as bulk sources give them."""

import csv
import gzip
import json
import tracemalloc

import pytest

from reprolib.errors import InputError
from reprolib.readers.records import find_sources
from reprolib.readers.writing import write_rows

TEXT = "The issue is whether notice was given. It was. The judgment is affirmed."
LONG = " ".join([TEXT] * 4)
RECORDS = [{"id": n, "title": f"Ash v. Oak {n}", "text": TEXT} for n in (1, 2)]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


def sources(tmp_path, name, content, **options):
    content = content if isinstance(content, str | bytes) else json.dumps(content)
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return list(find_sources(tmp_path / name, **options))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", RECORDS),
        ("a.json", {"count": 2, "facets": [{"name": "x"}], "results": RECORDS}),
        ("a.json", {"hits": {"hits": [{"_source": record} for record in RECORDS]}}),
        ("a.json", LINES),
        ("a.json", json.dumps([record | {"court": float("nan")} for record in RECORDS])),
        ("a.json", json.dumps(RECORDS).encode("utf-16")),
        ("a.jsonl", "\ufeff" + LINES),
        ("a.jsonl", json.dumps(RECORDS, indent=1)),
        ("a.jsonl.gz", gzip.compress(LINES.encode(), mtime=0)),
        ("a.csv", f"Cases\n\nID;Title;Text\n1;Ash v. Oak 1;{TEXT}\n\n2;Ash v. Oak 2;{TEXT}\n"),
        ("a.tsv", f"id\ttitle\ttext\r\n1\tAsh v. Oak 1\t{TEXT}\r\n2\tAsh v. Oak 2\t{TEXT}"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_every_container_gives_the_same_decisions(tmp_path, name, content):
    found = [(s.id, s.stated, s.text) for s in sources(tmp_path, name, content)]
    assert found == [(f"{n}", {"name": f"Ash v. Oak {n}"}, TEXT) for n in (1, 2)]


def test_a_workbook_is_read_and_a_cut_cell_is_not(tmp_path):
    write_rows([[TEXT], ["x" * 32_767]], ["Full text"], tmp_path / "a.xlsx")
    whole, cut = find_sources(tmp_path / "a.xlsx")
    assert (whole.number, whole.text) == (2, TEXT)
    assert "cut off" in cut.fault


@pytest.mark.parametrize(
    "record",
    [
        {"name": "A", "casebody": {"opinions": [{"type": "majority", "text": TEXT}]}},
        {"casebody": {"status": "ok", "data": {"opinions": [{"text": TEXT}]}}},
        {"casebody": {"status": "ok", "data": f"<section><p>{TEXT}</p></section>"}},
        {"plain_text": "", "html": None, "html_lawbox": f"<div><p>{TEXT}</p></div>"},
        {"unofficial_text_en": TEXT, "unofficial_text_fr": "Le pourvoi est rejeté."},
        {"footnotes": [{"text": "See above."}], "decision": "Affirmed", "texte": TEXT},
        {"name": "A", "opinions": [{"text": TEXT}]},
        {"paragraphs": [{"text": TEXT}]},
    ],
)
def test_one_record_in_each_usual_shape(tmp_path, record):
    [source] = sources(tmp_path, "a.json", record)
    assert (source.number, source.read().text) == (None, TEXT)


def test_an_opinion_typed_as_a_dissent_is_one(tmp_path):
    dissent = {"type": "dissent", "author": "ELM, Judge", "text": "I would reverse the judgment."}
    record = {"casebody": {"opinions": [{"type": "majority", "text": TEXT}, dissent]}}
    [source] = sources(tmp_path, "a.json", record)
    assert [opinion.dissenting for opinion in source.read().opinions] == [False, True]


def test_an_ambiguous_file_names_its_candidates(tmp_path):
    records = [{"body": LONG, "content": LONG + " So ordered."}]
    with pytest.raises(InputError, match="any of body, content"):
        sources(tmp_path, "a.json", records)
    assert sources(tmp_path, "a.json", records, column="Content")[0].text.endswith("ordered.")
    with pytest.raises(InputError, match="longest are: motifs, id"):
        sources(tmp_path, "a.csv", f"id,motifs\n1,{TEXT}\n")
    with pytest.raises(InputError, match=r"\(train, test\)"):
        sources(tmp_path, "a.json", {"train": RECORDS, "test": RECORDS})


def test_a_column_may_be_nested(tmp_path):
    content = {"rows": [{"row": {"motifs": TEXT}}]}
    assert sources(tmp_path, "a.json", content, column="row.motifs")[0].text == TEXT


def test_bad_records_leave_the_rest(tmp_path):
    found = sources(tmp_path, "a.jsonl", '{"text": \n7\n{"text": null}\n' + LINES)
    assert [bool(source.fault) for source in found] == [True, True, True, False, False]
    found = sources(tmp_path, "a.csv", f'id,text\n1,"a" b\n2,a,b\n3,\n4,{TEXT}\n')
    assert [(s.number, s.text) for s in found] == [(2, None), (3, None), (4, None), (5, TEXT)]


def test_a_cut_list_gives_what_it_holds(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(RECORDS)[:-20])
    found = find_sources(tmp_path / "a.json")
    assert next(found).text == TEXT
    with pytest.raises(InputError, match="damaged after record 1"):
        next(found)


def test_a_huge_cell_in_windows_1252(tmp_path):
    text = 'Le pourvoi est "rejeté", dit-elle.\n' * 20_000
    with (tmp_path / "a.csv").open("w", encoding="cp1252", newline="") as file:
        csv.writer(file).writerows([["id", "texte"], [1, text]])
    assert [source.text for source in find_sources(tmp_path / "a.csv")] == [text]


@pytest.mark.parametrize("name", ["a.json", "held.json", "a.jsonl", "a.csv"])
def test_reading_holds_a_small_part_of_the_file(tmp_path, name):
    records = [{"text": TEXT * 300}] * 1000
    if name.endswith(".json"):
        (tmp_path / name).write_text(json.dumps({"data": records} if "held" in name else records))
    else:
        write_rows([[TEXT * 300]] * 1000, ["text"], tmp_path / name)
    tracemalloc.start()
    count = sum(1 for source in find_sources(tmp_path / name) if source.text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 1000
    assert peak < (tmp_path / name).stat().st_size / 4


def test_half_a_character_and_deep_nesting_do_no_harm(tmp_path):
    found = sources(tmp_path, "a.json", [{"text": TEXT + " \ud83d"}, *RECORDS])
    assert [source.read().text.strip() for source in found] == [TEXT] * 3
    with pytest.raises(InputError, match="damaged"):
        sources(tmp_path, "a.json", "[" * 5000)


def test_a_record_may_straddle_the_window(tmp_path, monkeypatch):
    records = [{"id": n, "text": TEXT * n} for n in range(1, 9)]
    for window in range(20, 60):
        monkeypatch.setattr("reprolib.readers.formats.streams._HEAD", window)
        found = sources(tmp_path, "a.json", {"count": 12345.678e9, "results": records})
        assert [source.text for source in found] == [record["text"] for record in records]
