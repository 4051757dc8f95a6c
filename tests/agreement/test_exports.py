"""One project, as each tool exports it, and the ways in which exports go wrong."""

import io
import json
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reprolib.errors import InputError
from reprolib.readers import ratings as ratings_module
from reprolib.readers.annotations import read_annotations
from reprolib.readers.exports.offsets import utf16_length
from reprolib.readers.ratings import ratings_from, read_ratings
from reprolib.text import Document, Span

SENTENCES = ["📎 Is it late?", "It is.", "Appeal allowed."]
TEXT = " ".join(SENTENCES)
WORK = {"ann": ["Issue", "Reason", "Conclusion"], "bob": ["Issue", None, "Conclusion"]}
ROLE = "webanno.custom.Role"


def spans(labels, length=len):
    for sentence, label in zip(SENTENCES, labels, strict=True):
        start = length(TEXT[: TEXT.index(sentence)])
        if label:
            yield start, start + length(sentence), label, sentence


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def result(start, end, label, quote=None, name="role"):
    value = {"start": start, "end": end, "labels": [label]} | ({"text": quote} if quote else {})
    return {"from_name": name, "to_name": "text", "type": "labels", "value": value}


def task(text, *results, id=1, **more):
    done = [{"completed_by": who, "result": own} for who, own in enumerate(results, start=1)]
    return {"id": id, "data": {"text": text}, "annotations": done} | more


def label_studio(length=len, key="annotations", field="text"):
    done = [
        {
            "completed_by": {"id": 1, "email": who},
            "result": [result(*s) for s in spans(own, length)],
        }
        for who, own in WORK.items()
    ]
    data = {"court": "A long name that is not the text of the decision at all", field: TEXT}
    return {"p.json": json.dumps([{"id": 1, "data": data, key: done}], indent=1)}


def doccano(relations=False):
    def line(own):
        found = [span[:3] for span in spans(own, utf16_length)]
        entities = [
            dict(zip(["start_offset", "end_offset", "label"], s, strict=True)) for s in found
        ]
        return {"id": 1, "text": TEXT} | ({"entities": entities} if relations else {"label": found})

    return {f"{who}.jsonl": json.dumps(line(own)) + "\n" for who, own in WORK.items()}


def brat():
    files = {}
    for who, own in WORK.items():
        lines = [f"T{a}\t{label} {a} {b}\t{quote}\n" for a, b, label, quote in spans(own)]
        extra = "R1\tSupports Arg1:T0 Arg2:T0\n#1\tAnnotatorNotes T0\tunsure\n*\tEquiv T0 T0\n"
        files |= {f"{who}/case.txt": TEXT, f"{who}/case.ann": "".join(lines) + extra}
    return files


def tsv(own):
    lines, at = ["#FORMAT=WebAnno TSV 3.3", f"#T_SP={ROLE}|label", ""], 0
    for number, (sentence, label) in enumerate(zip(SENTENCES, own, strict=True), start=1):
        lines += ["", f"#Text={sentence}"]
        for index, token in enumerate(sentence.split(), start=1):
            end, cell = at + utf16_length(token), f"{label}[{number}]" if label else "_"
            lines.append(f"{number}-{index}\t{at}-{end}\t{token}\t{cell}\t")
            at = end + 1
    return "\n".join(lines) + "\n"


def cas_json(own):
    records = [
        {"%ID": 2 + a, "%TYPE": ROLE, "@sofa": 1, "begin": a, "end": b, "label": label}
        for a, b, label, _ in spans(own, utf16_length)
    ]
    sofa = {"%ID": 1, "%TYPE": "uima.cas.Sofa", "sofaNum": 1, "sofaID": "_InitialView"}
    view = {"%SOFA": 1, "%MEMBERS": [record["%ID"] for record in records]}
    structures = [*records, sofa | {"sofaString": TEXT}]
    return json.dumps(
        {"%TYPES": {}, "%FEATURE_STRUCTURES": structures, "%VIEWS": {"_InitialView": view}}
    )


def cassis_cas(own):
    import cassis

    types = cassis.TypeSystem()
    role = types.create_type(ROLE)
    types.create_feature(role, "label", "uima.cas.String")
    types.create_feature(role, "comment", "uima.cas.String")
    token = types.create_type("de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token")
    cas = cassis.Cas(types, sofa_string=TEXT)
    cas.add_all(
        [token(begin=0, end=1), *(role(begin=a, end=b, label=x) for a, b, x, _ in spans(own))]
    )
    return cas


def xmi_zip(own):
    cas = cassis_cas(own)
    return zipped({"case.xmi": cas.to_xmi(), "TypeSystem.xml": cas.typesystem.to_xml()})


def inception(suffix, content):
    everything = content(["Issue"] * 3)
    return {f"annotation/case.txt/{who}.{suffix}": content(own) for who, own in WORK.items()} | {
        f"annotation/case.txt/INITIAL_CAS.{suffix}": everything,
        f"curation/case.txt/CURATION_USER.{suffix}": everything,
        f"source/other.{suffix}": everything,
        "annotation_ser/case.txt/ann.ser": b"\xac\xed\0\5",
    }


EXPORTS = {
    "label studio": label_studio,
    "label studio in UTF-16 units": lambda: label_studio(utf16_length, "completions"),
    "label studio with its own field": lambda: label_studio(field="body"),
    "doccano": doccano,
    "doccano with relations": lambda: doccano(relations=True),
    "brat": brat,
    "webanno": lambda: inception("tsv", tsv),
    "webanno, a folder an annotator": lambda: {f"{w}/case.tsv": tsv(o) for w, o in WORK.items()},
    "cas json without types": lambda: inception("json", cas_json),
    "cas json": lambda: inception("json", lambda own: cassis_cas(own).to_json()),
    "xmi": lambda: inception("zip", xmi_zip),
}


def marked(*paths, **options):
    return [
        (span.annotator, span.label, document.text[span.start : span.end])
        for document in read_annotations(*paths, **options)
        for span in document.annotations
    ]


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("tool", EXPORTS)
def test_every_tool_gives_the_same_ratings(tmp_path, tool, packed):
    files = EXPORTS[tool]()
    if packed:
        inside = {f"project/{name}": content for name, content in files.items()}
        files = {"export.zip": zipped(inside | {"__MACOSX/project/._ann.jsonl": b"\0\5"})}
    write(tmp_path, files)
    path = tmp_path / "export.zip" if packed else tmp_path
    assert read_ratings(path)[["annotator", "label", "text"]].to_numpy().tolist() == [
        [who, label or "other", sentence]
        for who, own in WORK.items()
        for sentence, label in zip(SENTENCES, own, strict=True)
    ]
    assert sorted(marked(path)) == sorted((w, *s[2:]) for w in WORK for s in spans(WORK[w]))


def test_a_path_for_each_annotator(tmp_path):
    write(tmp_path, brat() | doccano())
    whole = marked(tmp_path / "ann", tmp_path / "bob")
    assert whole == marked(tmp_path / "ann.jsonl", tmp_path / "bob.jsonl") and len(whole) == 5
    assert whole == marked(tmp_path / "ann/case.ann", tmp_path / "bob/case.ann")
    with pytest.raises(InputError, match="brat and doccano"):
        read_annotations(tmp_path)


@pytest.mark.parametrize(
    ("text", "start", "end", "quote", "expected"),
    [
        ("📎 Appeal allowed.", 3, 18, "Appeal allowed.", "Appeal allowed."),
        ("📎 Appeal allowed.", 2, 17, "Appeal allowed.", "Appeal allowed."),
        ("📎 Appeal allowed.", 3, 18, None, "Appeal allowed."),
        ("📎 Appeal allowed. Costs follow.", 3, 18, None, "Appeal allowed."),
        ("📎 Appeal allowed. Costs follow.", 2, 17, None, "Appeal allowed."),
        ("Held:\r\nAppeal allowed.", 6, 21, "Appeal allowed.", "Appeal allowed."),
        ("Held:\r\nAppeal allowed.", 7, 22, "Appeal allowed.", "Appeal allowed."),
        ("Held:\nAppeal allowed.", 7, 22, "Appeal allowed.", "Appeal allowed."),
        ("📎\r\nAppeal allowed. So.", 3, 18, "Appeal allowed.", "Appeal allowed."),
        ("Appeal   allowed.", 0, 17, "Appeal allowed.", "Appeal   allowed."),
        ("Appeal\nallowed.", 0, 15, "Appeal\\nallowed.", "Appeal\nallowed."),
        ("So. Appeal allowed.", 4.0, "19", None, "Appeal allowed."),
        ("So. Appeal allowed. ", 3, 20, " Appeal allowed. ", "Appeal allowed."),
    ],
)
def test_offsets(tmp_path, text, start, end, quote, expected):
    write(tmp_path, {"p.json": json.dumps([task(text, [result(start, end, "C", quote)])])})
    assert marked(tmp_path) == [("1", "C", expected)]


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("📎 Appeal allowed. Costs.", 3, 18),
        ("Held:\r\nAppeal allowed. Costs.", 7, 22),
        ("Held:\r\nAppeal allowed. Costs.", 6, 21),
        ("👩‍⚖️ Appeal allowed. Costs.", 2, 17),
    ],
)
def test_doccano_offsets_with_and_without_grapheme_mode(tmp_path, text, start, end):
    write(tmp_path, {"ann.jsonl": json.dumps({"text": text, "label": [[start, end, "C"]]})})
    assert marked(tmp_path) == [("ann", "C", "Appeal allowed.")]


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        ("Appeal\nallowed.", "T1\tC 0 6;7 15\tAppeal allowed.", ["Appeal\nallowed."]),
        ("Appeal\r\nallowed.", "T1\tC 0 6;7 15\tAppeal allowed.\r\n", ["Appeal\r\nallowed."]),
        ("Appeal not allowed.", "T1\tC 0 6;11 19\tAppeal allowed.", ["Appeal", "allowed."]),
        ("\ufeffAppeal allowed.", "T1\tC 8 16\tallowed.", ["allowed."]),
    ],
)
def test_brat_spans(tmp_path, text, line, expected):
    write(tmp_path, {"ann/a.txt": text, "ann/a.ann": line})
    assert [quote for _, _, quote in marked(tmp_path)] == expected


def test_copies_may_differ_in_line_ends(tmp_path):
    files = {"a/x.txt": "Held:\r\nAllowed.\r\n", "a/x.ann": "T1\tC 7 15\tAllowed."}
    write(tmp_path, files | {"b/x.txt": "Held:\nAllowed.", "b/x.ann": "T1\tC 6 14\tAllowed."})
    assert marked(tmp_path) == [("a", "C", "Allowed."), ("b", "C", "Allowed.")]


def test_a_skipped_task_is_missing_and_an_empty_one_is_no_role(tmp_path):
    one = task("It is late.", [result(0, 11, "R")], [], [], predictions=[{"result": [1]}])
    one["annotations"][2]["was_cancelled"] = True
    found = read_ratings(write(tmp_path, {"p.json": json.dumps([one, task("Unread.", id=2)])}))
    assert found[["annotator", "label"]].to_numpy().tolist() == [["1", "R"], ["2", "other"]]
    assert found.attrs["notes"] == (
        "Ratings missing because the annotator skipped the task: 1.",
        "Documents that nobody rated: 1.",
    )


def test_a_document_never_opened_is_missing(tmp_path):
    write(tmp_path, doccano() | {"admin.jsonl": json.dumps({"id": 1, "text": TEXT, "label": []})})
    assert set(read_ratings(tmp_path).annotator) == {"ann", "bob"}
    assert set(read_ratings(tmp_path, keep_empty=True).annotator) == {"admin", "ann", "bob"}


def test_inception_knows_who_did_not_start(tmp_path):
    states = [{"name": "case.txt", "user": "cat", "state": "IN_PROGRESS"}]
    files = inception("tsv", tsv) | {
        f"annotation/case.txt/{u}.tsv": tsv([None] * 3) for u in ("cat", "dan")
    }
    write(tmp_path, files | {"exportedproject.json": json.dumps({"annotation_documents": states})})
    assert read_annotations(tmp_path)[0].meta["annotators"] == ("ann", "bob", "dan")


def test_one_annotators_folder_of_documents(tmp_path):
    files = {"ann/x.tsv": tsv(WORK["ann"]), "ann/y.tsv": tsv(WORK["ann"]).replace("late", "void")}
    found = read_annotations(write(tmp_path, files))
    assert [(d.id, d.meta["annotators"]) for d in found] == [("x", ("ann",)), ("y", ("ann",))]


def test_the_latest_annotation_counts(tmp_path):
    one = task("It is late.", [result(0, 11, "New")], [result(0, 11, "Old")])
    for annotation, day in zip(one["annotations"], ["2024-02-01", "2024-01-01"], strict=True):
        annotation.update(completed_by=1, updated_at=day)
    assert marked(write(tmp_path, {"p.json": json.dumps([one])})) == [("1", "New", "It is late.")]


def test_a_project_for_each_annotator(tmp_path):
    files = {
        f"{who}.json": json.dumps([task("It is late.", [result(0, 11, "R")], id=number)])
        for number, who in enumerate(["ann", "bob"])
    }
    [document] = read_annotations(write(tmp_path, files))
    assert document.meta["annotators"] == ("ann", "bob")


def test_whole_texts_can_be_classified(tmp_path):
    def choice(*labels):
        return [{"from_name": "area", "type": "choices", "value": {"choices": labels}}]

    text = "It is late. It is void."
    write(tmp_path, {"p.json": json.dumps([task(text, choice("Tort"), choice("Tort", "Tax"), [])])})
    write(tmp_path, {"d/ann.jsonl": json.dumps({"id": 1, "text": text, "label": ["Tort"]})})
    assert read_ratings(tmp_path / "p.json").label.tolist() == ["Tort", "Tax + Tort"]
    assert read_ratings(tmp_path / "d")[["label", "text"]].to_numpy().tolist() == [["Tort", text]]


def test_webanno_escapes_stacks_and_other_layers(tmp_path):
    lines = [
        "#FORMAT=WebAnno TSV 3.3",
        f"#T_SP={ROLE}|ROLE_{ROLE}:link_{ROLE}Link|{ROLE}|label|sure",
        "#T_SP=webanno.custom.Cited|",
        f"#T_RL=webanno.custom.Supports|kind|BT_{ROLE}",
        "",
        "#Text=A\\_b\\r",
        "#Text=cd",
        "1-1\t0-3\tA\\_b\t_\t_\tx\\|y[1]|z\\[2\\][2]\tyes[1]|*[2]\t_\tpro\t1-2",
        "1-2\t5-7\tcd\t_\t_\tx\\|y[1]\tyes[1]\t_\t_\t_",
        "1-2.1\t6-7\td\t_\t_\t_\t_\t*\t_\t_",
    ]
    write(tmp_path, {"doc/ann.tsv": "\r\n".join(lines)})
    found = marked(tmp_path, layer="role", feature="label")
    assert found == [("ann", "z[2]", "A_b"), ("ann", "x|y", "A_b\r\ncd")]
    assert marked(tmp_path, layer="Cited") == [("ann", "Cited", "d")]
    with pytest.raises(InputError, match=r"`layer=` among .*Cited, .*Role"):
        read_annotations(tmp_path)
    with pytest.raises(InputError, match="`feature=` among label, sure"):
        read_annotations(tmp_path, layer="Role")


def test_short_spans_label_words():
    text = "It binds (Smith) and Jones Ltd, as the tribunal rightly held."
    marks = Span(10, 15, "Name", "a"), Span(21, 30, "Other", "a"), Span(21, 26, "Name", "a")
    documents = [Document.from_text(text, annotations=marks)]
    found = ratings_from(documents)
    assert found.attrs["unit"] == "words"
    assert found.label[1:6].tolist() == ["(unlabelled)", "Name", "(unlabelled)", "Name", "Other"]
    assert "no sentence" in ratings_from(documents, unit="sentences").attrs["notes"][0]


def test_a_sentence_marked_other_agrees_with_one_left_blank():
    marks = Span(0, 6, "Issue", "a"), Span(0, 6, "Issue", "b"), Span(7, 13, "Other", "b")
    found = ratings_from([Document.from_text("Is it? It is.", annotations=marks)])
    assert found.label.tolist() == ["Issue", "Other"] * 2


def one_task(*arguments, text="Held:\r\nAppeal allowed."):
    return {"p.json": json.dumps([task(text, [result(*arguments)])])}


BOMB = '<!DOCTYPE x [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><x>&b;</x>'


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (one_task(2, 17, "C", "Appeal allowed."), r"p.json: task 1: .* should hold 'Appeal"),
        (one_task(2, 99, "C"), "outside a text of 22"),
        (one_task(9, 2, "C"), "not a span"),
        ({"p.json": one_task("/p", "/p", "C")["p.json"].replace('"end"', '"startOffset"')}, "HTML"),
        (one_task(0, 5, "C", text="s3://bucket/case.txt"), "link"),
        ({"p.json": '[{"data": {"text": "x"}, "annotations": [{"result": []}]}]'}, "completed_by"),
        ({"p.json": '[{"data": {"text": "x"}, "annotations": []}]'}, "no annotations"),
        ({"p.json": '[{"data": {"text": "x"},\n "annotations": ['}, "line 2 is not valid JSON"),
        ({"p.csv": "id,annotation_id,annotator,lead_time\n1,1,1,2"}, "export as JSON"),
        ({"p.zip": zipped({"all.jsonl": doccano()["ann.jsonl"]})}, "names no annotators"),
        ({"a.jsonl": doccano()["ann.jsonl"] + '{"label": []}'}, "document 2"),
        ({"a/x.ann": "T1\tC 0 1\tA"}, "x.txt is needed"),
        ({"a/x.ann": "T1 zero", "a/x.txt": "A"}, "line 1 is not a brat"),
        (brat() | {"bob/case.txt": TEXT + " More."}, "text differs"),
        ({"annotation_ser/x/ann.ser": b"\xac\xed"}, "secondary format"),
        ({"x/ann.tsv": tsv(WORK["ann"]).replace("\tlate?", "\tsoon?")}, "'soon\\?' is not at"),
        (
            {"x/ann.tsv": tsv(WORK["ann"]).replace("\t0-2", "\t9999999999-9999999999")},
            "does not fit",
        ),
        ({"x/ann.json": cas_json(WORK["ann"]).replace('"end": 14', '"end": 99')}, "outside"),
        ({"x/ann.xmi": "<x/>"}, "TypeSystem.xml"),
        ({"x/ann.xmi": BOMB, "x/TypeSystem.xml": "<x/>"}, "DOCTYPE"),
        ({"x/ann.xmi": "<x", "x/TypeSystem.xml": "<x/>"}, "not a readable UIMA CAS"),
        ({"p.zip": zipped({"ann.jsonl": bytes(30_000_000)})}, "times its size"),
        ({"p.zip": zipped(doccano())[:-30]}, "damaged"),
        ({"p.zip": zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": ""})})})}, "nested"),
        ({"p.zip": zipped({"t.csv": "item,a,b"})}, "unzip"),
        ({"notes.txt": "Nothing."}, "no annotation export and no table"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read_ratings(write(tmp_path, files))


def test_too_many_ratings_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(ratings_module, "MOST_RATINGS", 5)
    with pytest.raises(InputError, match="limit of 5 ratings"):
        read_ratings(write(tmp_path, brat()))


def survives(folder, files):
    with suppress(InputError):
        for document in read_annotations(write(folder, files)):
            assert all(0 <= s.start <= s.end <= len(document.text) for s in document.annotations)
            "".join(ratings_from([document]).astype(str).to_numpy().ravel()).encode()


JUNK = st.sampled_from([None, True, -1, 0, 3, 2.5, 10**30, "", "x", "\ud83d", [], [[]], [1], {}])


@pytest.mark.parametrize("tool", ["label studio", "doccano", "cas json without types"])
@given(data=st.data())
def test_any_value_in_json_gives_a_result_or_a_clear_error(tmp_path_factory, tool, data):
    name, content = next(iter(EXPORTS[tool]().items()))
    whole = json.loads(content)

    def slots(node):
        if isinstance(node, list | dict):
            for key in node if isinstance(node, dict) else range(len(node)):
                yield node, key
                yield from slots(node[key])

    node, key = data.draw(st.sampled_from(list(slots(whole))))
    node[key] = data.draw(JUNK)
    survives(tmp_path_factory.mktemp("json"), {name: json.dumps(whole)})


@pytest.mark.parametrize("tool", ["brat", "webanno", "doccano"])
@given(data=st.data())
def test_any_edit_gives_a_result_or_a_clear_error(tmp_path_factory, tool, data):
    files = dict(list(EXPORTS[tool]().items())[:4])
    name = data.draw(st.sampled_from(list(files)[:2]))
    at, cut = data.draw(st.integers(0, len(files[name]))), data.draw(st.integers(0, 5))
    edit = data.draw(st.text('\t\n\r 019-;|[]\\_*#T"{📎\0', max_size=4))
    files[name] = files[name][:at] + edit + files[name][at + cut :]
    survives(tmp_path_factory.mktemp("edit"), files)


@pytest.mark.parametrize("spelling", ["Other", "None", "N/A"])
def test_a_sentence_marked_as_having_no_role_agrees_with_one_left_blank(spelling):
    spans = Span(0, 11, "Issue", "ann"), Span(0, 11, "Issue", "bob"), Span(12, 18, spelling, "bob")
    document = Document.from_text("Is it late? It is.", id="a", annotations=spans)
    assert ratings_from([document])["label"].tolist() == ["Issue", spelling] * 2
