"""The tools' other versions, formats and task types, and exports that are partly broken."""

import csv
import io
import json
from pathlib import Path

import pytest
from pytest import approx

from reprolib.agreement import measure_agreement
from reprolib.errors import InputError
from reprolib.readers.ratings import ratings_from, read_ratings
from reprolib.text import Document, Span
from tests.agreement.test_exports import (
    SENTENCES,
    TEXT,
    WORK,
    cassis_cas,
    marked,
    result,
    spans,
    task,
    tsv,
    write,
    zipped,
)

INPUTS = Path(__file__).with_name("inputs")
ANSWERS = {"1": ["yes", "no", "yes", "no"], "2": ["yes", "no", "no", "no"]}  # kappa is 0.5
CLAIMS = [f"Claim {number} needs notice in writing, or it is barred." for number in range(4)]


def summary(*paths, **options):
    found = measure_agreement(read_ratings(*paths, **options), samples=0)
    return found.items, sorted(found.per_annotator.index), found.overall.value["cohen_kappa"]


def lines(records):
    return "\n".join(map(json.dumps, records))


@pytest.mark.parametrize(
    ("name", "items", "annotators", "kappa"),
    [
        ("doccano-with-users.jsonl", 6, "1 2", 0.5),
        ("inception-old-xmi.zip", 6, "orla tobin", 0.5),
        ("inception-short-names", 6, "ob tam", 0.5),
        ("inception-xml11.zip", 6, "orla tobin", 0.5),
        ("label-studio-pairs", 4, "orla tobin", 1),
        ("label-studio-spans.csv", 6, "1 2", 0.5),
        ("label-studio-uploads", 3, "orla tobin", 0.4),
        ("label-studio-taxonomy.json", 3, "1 2", 0.5),
        ("brat-one-bad-span", 6, "orla tobin", 0.5),
    ],
)
def test_exports_are_read(name, items, annotators, kappa):
    assert summary(INPUTS / name) == (items, annotators.split(), approx(kappa))


@pytest.mark.parametrize("name", ["prodigy.jsonl", "argilla.json"])
def test_other_tools_are_refused_by_name(name):
    with pytest.raises(InputError, match=f"export of {Path(name).stem.title()}"):
        read_ratings(INPUTS / name)


def test_early_doccano_classes_after_an_unread_document(tmp_path):
    records = [{"id": 9, "text": "Unread.", "annotations": [], "meta": {}}] + [
        {
            "id": index,
            "text": text,
            "annotations": [{"label": len(a[index]), "user": int(u)} for u, a in ANSWERS.items()],
        }
        for index, text in enumerate(CLAIMS)
    ]
    assert summary(write(tmp_path, {"all.jsonl": lines(records)})) == (4, ["1", "2"], 0.5)


def test_doccano_projects_that_number_their_labels_apart_are_refused(tmp_path):
    files = {
        f"{n}.json": lines([{"text": "So.", "annotations": [{"label": n, "user": 1}]}])
        for n in (4, 7)
    }
    with pytest.raises(InputError, match="numbers its labels"):
        read_ratings(write(tmp_path, files))


def flat(rows, suffix):
    rows = [{"annotation_id": n, "lead_time": n / 7} | row for n, row in enumerate(rows)]
    if suffix == "json":
        return json.dumps(rows)
    file = io.StringIO()
    names = sorted({name for row in rows for name in row})
    writer = csv.DictWriter(file, names, delimiter="\t" if suffix == "tsv" else ",")
    writer.writeheader()
    for row in rows:
        writer.writerow({k: v if isinstance(v, str) else json.dumps(v) for k, v in row.items()})
    return file.getvalue()


@pytest.mark.parametrize("suffix", ["csv", "tsv", "json"])
@pytest.mark.parametrize("apart", [False, True], ids=["one project", "a project each"])
@pytest.mark.parametrize(
    "cells",
    [
        lambda text, answer: {"text": text, "sentiment": answer},
        lambda text, answer: {"post": " ".join(CLAIMS), "comment": text, "match": answer},
        lambda text, answer: {"body": text, "verdict": answer},
        lambda text, answer: {"comment": text, "verdict": answer},
        lambda text, answer: {"premise": " ".join(CLAIMS), "hypothesis": text, "verdict": answer},
        lambda text, answer: {"text": text, "topic": {"choices": [answer, "Tort"]}, "by": "EWCA"},
        lambda text, answer: {"text": text, "area": [{"taxonomy": [["Tort", answer]]}]},
        lambda text, answer: {"text": text, "stars": [{"rating": len(answer)}]},
        lambda text, answer: {"text": text, "kind": answer, "notes": "hm" * ("1" in text)},
        lambda text, answer: {"text": text, "label": [result(0, len(text), answer)["value"]]},
    ],
)
def test_label_studio_rows(tmp_path, suffix, apart, cells):
    rows = {
        who: [
            {"id": n + 10 * apart * int(who), "annotator": 1 if apart else int(who)}
            | {name: cell for name, cell in cells(CLAIMS[n], answers[n]).items() if cell}
            for n in range(4)
        ][:: -1 if who == "2" else 1]
        for who, answers in ANSWERS.items()
    }
    files = rows if apart else {"project": rows["1"] + rows["2"]}
    write(tmp_path, {f"{name}.{suffix}": flat(own, suffix) for name, own in files.items()})
    assert summary(tmp_path) == (4, ["1", "2"], approx(0.5))


def test_label_studio_rows_with_two_possible_answers_need_a_choice(tmp_path):
    for who, answers in ANSWERS.items():
        rows = [
            {"id": n, "annotator": 1, "text": CLAIMS[n], "kind": answers[n], "court": "EWCA"}
            for n in range(4)
        ]
        write(tmp_path, {f"{who}.csv": flat(rows, "csv")})
    with pytest.raises(InputError, match="among court, kind"):
        read_ratings(tmp_path)
    assert summary(tmp_path, layer="kind") == (4, ["1", "2"], 0.5)


def test_tasks_are_matched_by_a_short_field_but_not_by_a_row_number(tmp_path):
    for who, step in ("a", 1), ("b", -1):
        tasks = []
        for row, word in enumerate(["late", "void", "due", "moot"][::step]):
            choice = {"from_name": "k", "type": "choices", "value": {"choices": [word]}}
            tasks.append(task("", [choice]) | {"data": {"row": row, "text": TEXT, "word": word}})
        write(tmp_path, {f"{who}.json": json.dumps(tasks)})
    assert summary(tmp_path) == (4, ["a", "b"], 1)


def test_results_that_cannot_be_read_are_named(tmp_path):
    box = {"type": "rectanglelabels", "value": {"x": 1}}
    with pytest.raises(InputError, match="rectanglelabels"):
        read_ratings(write(tmp_path, {"p.json": json.dumps([task("a.png", [box], [box])])}))


def own_zip(user, own):
    cas = cassis_cas(own)
    return zipped({f"{user}.xmi": cas.to_xmi(), "TypeSystem.xml": cas.typesystem.to_xml()})


@pytest.mark.parametrize(
    ("users", "listed"), [("al bob", False), ("user1 user12", True), ("s123456789012345 x_", True)]
)
@pytest.mark.parametrize(
    "file",
    [
        lambda user, digits, own: (f"{user:_<3}{digits}.tsv", tsv(own)),
        lambda user, digits, own: (f"{user:_<3}{digits}.zip", own_zip("CAS", own)),
        lambda user, digits, own: (f"inception{digits}export.zip", own_zip(user, own)),
        lambda user, digits, own: (f"webanno{digits}export.zip", zipped({f"{user}.tsv": tsv(own)})),
    ],
)
def test_inception_names(tmp_path, users, listed, file):
    everyone = [*users.split(), "INITIAL_CAS"]
    for number, (user, own) in enumerate(zip(everyone, [*WORK.values(), WORK["ann"]], strict=True)):
        name, content = file(user, 2478295878654835000 + number, own)
        write(tmp_path, {f"annotation/case.txt/{name}": content})
    states = [{"name": "case.txt", "user": user} for user in users.split() if listed]
    write(tmp_path, {"exportedproject.json": json.dumps({"annotation_documents": states})})
    assert summary(tmp_path)[:2] == (3, users.split())


def test_inception_names_that_cannot_be_told_apart_are_refused(tmp_path):
    files = {f"annotation/x/user{n}447829587865483.tsv": tsv(WORK["ann"]) for n in (1, 2)}
    with pytest.raises(InputError, match="cannot tell whose"):
        read_ratings(write(tmp_path, files))


def test_a_span_that_ends_short_is_reported():
    [note] = read_ratings(INPUTS / "brat-one-bad-span").attrs["notes"]
    assert "moved" in note and "marsh.ann: the span 34 to 59" in note and note.endswith(": 1.")


@pytest.mark.parametrize("bad", [(0, 999, "C"), (None, 3, "C"), (9, 2, "C"), (0, 4, "C", "Gone")])
def test_a_few_broken_spans_are_dropped_and_many_are_refused(tmp_path, bad):
    good = [result(*span) for span in spans(WORK["ann"])]
    write(tmp_path, {"p.json": json.dumps([task(TEXT, good, [*good, result(*bad)])])})
    assert sorted(quote for _, _, quote in marked(tmp_path)) == sorted(SENTENCES * 2)
    assert "Spans dropped for not fitting" in read_ratings(tmp_path).attrs["notes"][0]
    write(tmp_path, {"p.json": json.dumps([task(TEXT, good, [*good, *[result(*bad)] * 3])])})
    with pytest.raises(InputError, match="3 of 9 spans do not fit"):
        read_ratings(tmp_path)


def test_nested_spans_count_for_each_label():
    found = measure_agreement(read_ratings(INPUTS / "brat-nested", unit="words"))
    assert found.per_label.value["Quote"].tolist() == approx([1] * 5)
    assert found.per_label.value["Finding", "cohen_kappa"] == 0
    assert found.label_counts["Quote"] == 16


def test_a_label_that_is_always_hidden_has_its_row():
    marks = [Span(0, 5, label, who) for label in "AB" for who in "ab"]
    documents = [Document.from_text("It is so here.", annotations=tuple(marks))]
    found = measure_agreement(ratings_from(documents, unit="words", nested=True), labels=["A"])
    assert found.per_label.value["A", "cohen_kappa"] == 1


def test_too_many_overlapping_labels_are_refused():
    marks = tuple(Span(0, 5, str(label), "a") for label in range(51))
    assert len(ratings_from([Document.from_text("It is.", annotations=marks[:50])])) == 2
    with pytest.raises(InputError, match="50 labels overlap"):
        ratings_from([Document.from_text("It is.", annotations=marks)])


def test_a_cell_of_spans_is_read_or_refused_and_never_passed_over(tmp_path):
    content = (INPUTS / "label-studio-spans.csv").read_text()
    write(tmp_path, {"p.csv": content.replace('"[{', '" [{', 1) + "  \n"})
    assert summary(tmp_path) == (6, ["1", "2"], approx(0.5))
    with pytest.raises(InputError, match="damaged list of spans"):
        read_ratings(write(tmp_path, {"p.csv": content.replace('"[{', '"see [{', 1)}))
