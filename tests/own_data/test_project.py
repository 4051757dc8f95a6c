import json
import random

import pandas as pd
import pytest

from reprolib.corpora.sample.examples import write_examples
from reprolib.errors import InputError
from reprolib.readers.tables import read_table, write_table
from reprolib.roles import load_model
from reprolib.study import own_data
from reprolib.study.data import choose_data
from reprolib.study.own_data import UNSETTLED, labelled_texts, load_project

TOPICS = ["lease", "will", "deed", "loan", "patent", "charter", "licence", "bond"]
# Model-written, with labels that are not the study's own.
PATTERN = [
    ("The {} was signed in May.", "Fait"),
    ("Nobody read the {} again.", "None"),
    ("A late {} binds nobody.", "Motif"),
    ("The claim on the {} fails.", "Dispositif"),
]


def sentences(topics=TOPICS):
    return pd.DataFrame(
        {"document": topic, "item": f"s{8 + n}", "text": text.format(topic), "label": label}
        for topic in topics
        for n, (text, label) in enumerate(PATTERN)
    )


def rated(topics=TOPICS):
    """Two annotators, who differ on the very first sentence."""
    ratings = pd.concat([sentences(topics).assign(annotator=name) for name in ("ann", "bob")])
    ratings = ratings.reset_index(drop=True)
    ratings.loc[0, "label"] = "Motif"
    return ratings


@pytest.fixture
def load(tmp_path):
    def load(table, name="mine.csv", **options):
        write_table(table, tmp_path / name)
        return load_project(tmp_path / name, **options)

    return load


@pytest.mark.parametrize(
    ("table", "steps"),
    [
        (rated(), ["agreement", "roles", "classification"]),
        (rated().drop(columns="text"), ["agreement"]),
        (rated(TOPICS[:2]), ["agreement"]),
        (
            rated()
            .pivot(index=["document", "item", "text"], columns="annotator", values="label")
            .reset_index(),
            ["agreement", "roles", "classification"],
        ),
        (sentences(), ["roles", "classification"]),
        (sentences().drop(columns="item"), ["roles", "classification"]),
        (sentences()[["text", "label"]], ["classification"]),
        (
            sentences().rename(columns=str.upper).assign(LABEL=lambda t: t.LABEL + "; law"),
            ["classification"],
        ),
    ],
    ids=["long", "no text", "small", "wide", "sentences", "no ids", "texts", "several labels"],
)
def test_the_data_decides_the_steps(load, table, steps):
    found = load(table).steps()
    assert found.index[found.runs].tolist() == steps
    assert (found.needs != "").tolist() == (~found.runs).tolist()


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (sentences(TOPICS[:3]), r"too little data.*roles needs 5 different documents \(found 3\)"),
        (sentences()[["text", "label"]].head(7), r"20 different labelled texts \(found 7\)"),
        (sentences().assign(label="Fait"), r"2 labels with 5 texts each \(found 1\)"),
        (
            sentences(["lease"] * 8).assign(document=[n // 4 for n in range(32)]),
            r"documents \(found 1\)",
        ),
        (sentences()[["text"]], "the columns 'text' and 'label' are needed"),
        (sentences().assign(document=["", *"a" * 31]), "row 2 names no document"),
        (sentences().assign(label=["Fait", "", "", ""] * 8), "`blank='other'`"),
    ],
    ids=["documents", "texts", "labels", "copies", "no labels", "no document", "blanks"],
)
def test_too_little_or_unclear_data_says_what_is_needed(load, table, message):
    with pytest.raises(InputError, match=f"mine.*{message}"):
        load(table).steps()


def test_empty_cells_take_the_label_that_is_asked_for(load):
    project = load(sentences().assign(label=["Fait", "", "", ""] * 8), blank="other")
    assert project.documents(project.settle())[0].labels == ["Fait", "other", "other", "other"]


def test_a_sheet_sorted_by_label_is_put_back_in_reading_order(load):
    project = load(rated().sort_values("label"), "mine.xlsx")
    documents = {document.id: document for document in project.documents(project.settle())}
    assert documents["will"].texts == [text.format("will") for text, _ in PATTERN]
    assert documents["lease"].labels == [UNSETTLED, "None", "Motif", "Dispositif"]


def test_a_consensus_file_is_a_project_with_its_ties_still_in_place(load):
    first = load(rated())
    again = load(first.settle(), "consensus.csv")
    assert again.documents(again.settle()) == first.documents(first.settle())


def test_a_file_that_the_run_would_delete_is_refused(load):
    with pytest.raises(InputError, match="give a copy another name"):
        load(sentences(), "figures/09_your_own_data/consensus.csv", notebook="09_your_own_data")
    assert load(sentences(), "figures/09_your_own_data/settled.csv", notebook="09_your_own_data")


def test_an_export_keeps_its_paragraphs(tmp_path):
    tasks = []
    for topic in TOPICS:
        text = f"FACTS\n\n1. The {topic} was signed. It was lost.\n\n2. The claim fails."
        span = {"start": text.index("The claim"), "end": len(text), "labels": ["Order"]}
        result = [{"type": "labels", "from_name": "role", "to_name": "text", "value": span}]
        work = [{"completed_by": who, "result": result} for who in (1, 2)]
        tasks.append({"id": topic, "data": {"text": text}, "annotations": work})
    (tmp_path / "export.json").write_text(json.dumps(tasks))
    project = load_project(tmp_path / "export.json")
    document = project.documents(project.settle())[0]
    assert document.labels == ["other", "other", "other", "Order"]
    assert [paragraph.number for paragraph in document.paragraphs] == [None, "1", "2"]


def test_an_empty_document_counts_as_read_on_request(tmp_path):
    for name, second in [("ann", [[0, 5, "Order"]]), ("bob", [])]:
        first = {"id": 1, "text": "Late.", "label": [[0, 5, "Fact"]]}
        records = [first, {"id": 2, "text": "Void.", "label": second}]
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert len(load_project(tmp_path).ratings) == 3
    assert len(load_project(tmp_path, keep_empty=True).ratings) == 4


def test_no_text_can_be_on_both_sides_and_many_are_thinned(load, monkeypatch):
    table = sentences()[["text", "label"]]
    shouted = table.assign(text=table.text.str.upper(), label="Fait")
    settled = load(pd.concat([table, table, shouted])).settle()
    assert labelled_texts(settled)["labels"].tolist() == [[label] for label in table.label]
    monkeypatch.setattr(own_data, "MOST_TEXTS", 10)
    assert len(labelled_texts(settled)) == 10


def test_the_example_of_subjects_has_several_labels_a_text(tmp_path):
    write_examples(tmp_path)
    project = load_project(tmp_path / "subjects.csv")
    assert max(map(len, labelled_texts(project.settle())["labels"])) > 1
    assert project.steps().runs["classification"]


def test_the_example_files_are_the_sample_however_they_are_saved(tmp_path):
    write_examples(tmp_path)
    write_table(read_table(tmp_path / "ratings.csv").sort_values("label"), tmp_path / "sorted.xlsx")
    write_table(rated(), tmp_path / "mine.csv")
    for name in "ratings.csv", "subjects.csv", "label-studio.json", "sorted.xlsx", "mine.csv":
        choice = choose_data(["bva"], [], "real", own_data=tmp_path / name)
        assert choice.sample == (name != "mine.csv"), name


def test_from_a_spreadsheet_to_summaries_in_the_users_folder(tmp_path, reprolib_command):
    table = rated()
    table.loc[random.Random(0).sample(range(len(table)), 9), "label"] += " "
    write_table(table, tmp_path / "mon projet.xlsx")
    arguments = ["09", "-p", "path", "mon projet.xlsx", "--out", "results"]
    done = reprolib_command("reproduce", *arguments, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mon projet.xlsx", "results"]
    model = tmp_path / "results/models/mon projet.model"
    assert load_model(model).classes_.tolist() == ["Dispositif", "Fait", "Motif", "None"]
    figures = tmp_path / "results/figures/09_your_own_data"
    assert read_table(figures / "consensus.csv")["tie"].tolist().count("True") == 1
    assert read_table(figures / "f1_by_label.csv")["sentences"].tolist() == ["8", "7", "8"]

    new = [text.format("mortgage") for text, _ in PATTERN]
    (tmp_path / "new.txt").write_text("\n\n".join(new))
    done = reprolib_command("summarize", "new.txt", "--model", model, "--json", cwd=tmp_path)
    chosen = {found["section"]: found["text"] for found in json.loads(done.stdout)["sentences"]}
    assert chosen == {"Fait": new[0], "Motif": new[2], "Dispositif": new[3]}


def test_the_command_names_the_parameter_that_settles_empty_labels(tmp_path, reprolib_command):
    write_table(sentences().assign(label=["Fait", "", "", ""] * 8), tmp_path / "mine.csv")
    done = reprolib_command("reproduce", "09", "-p", "path", "mine.csv", "--out", "o", cwd=tmp_path)
    assert "add -p blank other, or remove" in done.stderr
