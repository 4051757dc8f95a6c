import csv
from collections import Counter

import pytest

from reprolib import corpora
from reprolib.corpora.judgments.bva import _with_consensus
from reprolib.corpora.judgments.singapore import split_report
from reprolib.corpora.judgments.uk_supreme_court import _repeats
from reprolib.corpora.sample import cases
from reprolib.corpora.sample.examples import write_examples
from reprolib.errors import InputError
from reprolib.text import Document, Span

SIZES = {"bva": 117, "in_ext": 50, "build": 272, "uk_abs": 722, "cassation": 153}
SIZES |= {"singapore": 2430, "lex_rosetta": 201}


@pytest.fixture(scope="module")
def real(shared):
    loaded = {}

    def load(name):
        if name not in loaded:
            with pytest.MonkeyPatch.context() as patch:
                patch.setenv("REPROLIB_MIRROR", str(shared / "data"))
                options = {"words": 300} if name == "singapore" else {}
                loaded[name] = getattr(corpora, name)(**options)
        return loaded[name]

    return load


def assert_sound(documents):
    assert len({d.id for d in documents}) == len({d.text for d in documents}) == len(documents)
    for document in documents:
        for sentence in document.sentences:
            pieces = (document.text[piece.start : piece.end] for piece in document.pieces(sentence))
            assert sentence.text == "".join(pieces) != ""
        assert all(0 <= span.start < len(document.text) for span in document.annotations)


def labels(documents):
    return {item.label for d in documents for item in (*d.sentences, *d.annotations)}


@pytest.mark.parametrize("name", SIZES)
def test_the_sample_is_sound_and_the_same_each_time(name):
    documents = getattr(corpora, name)(sample=True)
    assert_sound(documents)
    assert documents == getattr(corpora, name)(sample=True)


@pytest.mark.parametrize("name", SIZES)
def test_a_real_corpus_is_sound_and_has_the_samples_shape(name, real):
    documents, sample = real(name), getattr(corpora, name)(sample=True)
    assert len(documents) == SIZES[name]
    assert_sound(documents)
    assert documents[0].meta.keys() == sample[0].meta.keys()
    assert labels(sample) <= labels(documents)


def test_bva_keeps_everyones_spans(real):
    assert Counter(len(d.meta["annotators"]) for d in real("bva")) == {1: 83, 2: 11, 4: 23}
    assert sum(len(d.annotations) for d in real("bva")) == 1731


@pytest.mark.parametrize(
    ("votes", "label"),
    [
        (["Issue"], "Issue"),
        (["Reasoning", None], "Reasoning"),
        (["Reasoning", None, None, None], None),
        (["Reasoning", "Reasoning", None, None], "Reasoning"),
        (["Reasoning", "Outcome", None, None], None),
        (["Evidential Support", "Reasoning"], "Reasoning"),
    ],
)
def test_bva_consensus(votes, label):
    spans = [Span(0, 8, vote, f"A{n}") for n, vote in enumerate(votes) if vote]
    spans += [Span(9, 17, "Outcome", f"A{n}") for n in range(len(votes))]
    document = Document.from_sentences(["Too late", "Refused."], annotations=tuple(spans))
    assert _with_consensus(document).labels == [label, "Outcome"]


def test_every_in_ext_summary_ends_with_its_ruling(real):
    summaries = [d.meta["summaries"] for d in real("in_ext")]
    assert {summary[expert][-1][1] for summary in summaries for expert in summary} == {"RULING"}
    sections = Counter(section for summary in summaries for _, section in summary["A1"])
    assert (sections["ISSUE"], sections.total() - sections["RULING"]) == (84, 2224)


def test_no_uk_judgment_is_on_both_sides(real):
    documents = real("uk_abs")
    assert len({d.text[:300] for d in documents}) >= len(documents) - 1
    assert len({d.meta["summary"] for d in documents}) == len(documents)
    assert sum(len(d.meta["ids"]) for d in documents) == 793
    (joined,) = (d for d in documents if "uksc-2009-0136" in d.meta["ids"])
    assert (joined.id, joined.meta["split"]) == ("uksc-2009-0105", "test")
    assert all(bool(d.meta["parts"]) == (d.meta["split"] == "test") for d in documents)


def test_a_repeat_need_not_be_exact_but_a_quotation_is_no_repeat():
    lines = [f"{'The tenant was not given notice of the hearing. ' * 2}{n}" for n in range(30)]
    texts = [lines[:10], lines[8:20], ["Michaelmas Term", *lines[1:11]]]
    assert _repeats(["\n".join(text) for text in texts]) == {0: [0, 2], 1: [1]}


def test_uksc_labels_has_a_row_a_case(real):
    table = real("uksc_labels")
    assert list(table.columns) == list(corpora.uksc_labels(sample=True).columns)
    assert len(table) == 186
    assert table["ids"].explode().is_unique
    assert ("uksc-2021-0147", "uksc-2021-0150") in list(table["ids"])


@pytest.mark.parametrize(
    "opening",
    [
        "7 August 2012 Judgment reserved. \n\n",
        "9\xa0\xa0Dec ember 2008 \n\n",
        "25 November2009 \n\n",
        "**Lim Ah Mei J:** \n\n",
        "",
    ],
)
def test_a_singapore_header_is_cut_however_it_ends(opening):
    subjects, body = split_report(
        "# A v B\n\n**Decision Date** :07 August 2012\n\n**Parties** :A — B\n\n"
        "_Contrac t_ – _Breach_\n\n- _Whether late_\n\n_Tort_\n\n"
        f"[LawNet Editorial Note: The appeal was dismissed on 9 May 2013.]\n\n{opening}"
        "1\xa0\xa0The roof leaked.\n\n_Damages_"
    )
    assert subjects == ["Contrac t", "Tort"]
    assert body.removeprefix(opening).strip() == "1\xa0\xa0The roof leaked.\n\n_Damages_"


def test_singapore_texts_hold_no_labels(real):
    documents = real("singapore")
    marks = ("Tribunal/Court", "Counsel Name(s)", "[LawNet", "EDITORIAL NOTE", "_ – _")
    assert [d.id for d in documents if any(mark in d.text for mark in marks)] == []
    assert max(len(d.text.split()) for d in documents) == 300
    train, test = (
        Counter(name for d in documents if d.meta["split"] == side for name in d.meta["subjects"])
        for side in ("train", "test")
    )
    assert sum(train[name] >= 5 and test[name] >= 3 for name in train) == 38


@pytest.mark.parametrize("name", ["bva", "build"])
def test_the_sample_has_every_role(name):
    documents = getattr(corpora, name)(sample=True)
    roles = {role for d in documents for role in corpora.roles_of(d)}
    assert roles == {"issue", "reason", "conclusion", "other"}


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_splitter_finds_the_samples_own_sentences(language):
    for case in cases(language):
        assert Document.from_text(case.text).texts == case.texts


def test_the_example_ratings_disagree(tmp_path):
    write_examples(tmp_path)
    with (tmp_path / "ratings.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    items = len({row["item"] for row in rows})
    assert len(rows) == 4 * items
    assert len({(row["item"], row["label"]) for row in rows}) > 1.1 * items


def test_examples_never_replace_a_users_file(tmp_path):
    assert write_examples(tmp_path) == write_examples(tmp_path)
    (tmp_path / "ratings.csv").write_text("mine")
    with pytest.raises(InputError, match=r"ratings\.csv has been edited"):
        write_examples(tmp_path)
    assert (tmp_path / "ratings.csv").read_text() == "mine"
