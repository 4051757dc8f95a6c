from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import clone

from reprolib import corpora
from reprolib.errors import InputError
from reprolib.evaluation import case_folds
from reprolib.summaries import (
    CuePhrases,
    Extract,
    Extractor,
    Lead,
    LexRank,
    Prodsum,
    RandomSentences,
    SectionLead,
    find_sections,
    oracle,
    reference_extract,
)
from reprolib.summaries.baselines import choose_weights
from reprolib.summaries.features import topics
from reprolib.summaries.linear import Linear
from reprolib.summaries.scoring import compare, held_out, score_summaries
from reprolib.summaries.selection import cover
from reprolib.text import Document, Span

SYSTEMS = [
    Lead(),
    RandomSentences(),
    LexRank(),
    SectionLead(),
    CuePhrases(),
    Prodsum(),
    Prodsum(cutoffs=True),
    Linear(),
    Extractor(anchors=100),
]


@pytest.fixture(scope="module")
def extracts():
    return [reference_extract(case) for case in corpora.in_ext(sample=True)[:12]]


def words_in(document, chosen):
    return sum(len(document.texts[position].split()) for position in chosen)


@pytest.mark.parametrize("system", SYSTEMS, ids=repr)
def test_the_budget_is_kept_and_used(system, extracts):
    fitted, document = clone(system).fit(extracts[1:]), extracts[0].document
    assert 75 <= words_in(document, fitted.select(document, words=100)) <= 100
    assert fitted.select(document, words=1) == {}


@pytest.mark.parametrize("system", SYSTEMS, ids=repr)
def test_a_case_is_summarised_without_its_reference_or_its_labels(system, extracts):
    first = extracts[0]
    unlabelled = tuple(sentence._replace(label="P") for sentence in first.document.sentences)
    document = replace(first.document, sentences=unlabelled, meta={})
    spoilt = Extract.from_summary(document, document.texts[:1], ["conclusion"])
    before, after = (held_out(system, [case, *extracts[1:]])[0] for case in (first, spoilt))
    assert before == after


def test_no_fold_trains_on_a_case_that_it_summarises(extracts):
    class Spy(Lead):
        def fit(self, extracts):
            self.seen_ = [extract.document.id for extract in extracts]
            return self

        def select(self, document, *, words=None):
            return {0: "seen" if document.id in self.seen_ else "unseen"}

    twice = extracts + extracts  # as when two people summarise each case
    assert held_out(Spy(), twice) == [{0: "unseen"}] * len(twice)


def test_learning_beats_chance_and_the_oracle_beats_learning(extracts):
    def f1(selections):
        return score_summaries(extracts, selections)["selection F1"].mean()

    chance, prodsum, extractor = (
        f1(held_out(system, extracts, same_length=True))
        for system in (RandomSentences(), Prodsum(), Extractor(anchors=100))
    )
    assert chance < min(prodsum, extractor)
    assert max(prodsum, extractor) < f1([oracle(extract) for extract in extracts])


@pytest.mark.parametrize("kind", ["bold", "italic", "underline", "indent"])
def test_prodsum_learns_each_kind_of_emphasis(kind):
    def case(marked):
        document = Document.from_sentences([f"Sentence number {n} is here." for n in range(12)])
        span = Span(document.sentences[marked].start, document.sentences[marked].start + 8, kind)
        document = replace(document, emphasis=(span,))
        return Extract.from_summary(document, [document.texts[marked]], ["reasoning"])

    model = Prodsum(features=["emphasis"]).fit([case(n) for n in range(10)])
    assert model.select(case(11).document) == {11: "reasoning"}


def test_the_vocabulary_scores_words_by_their_use_in_extracts():
    document = Document.from_sentences(["It is dismissed.", "It relies on procedure."])
    extract = Extract.from_summary(document, ["It is dismissed."])
    model = Prodsum(features=["vocabulary"]).fit([extract] * 5)
    words = Document.from_sentences(["Dismissed.", "Relies.", "Zebra."])
    kept, dropped, unseen = model._columns(words)[:, 0]
    assert kept > unseen == 0 > dropped


def test_lexrank_equals_pagerank_on_the_written_out_matrix(extracts):
    document = extracts[0].document
    similarity = (topics(document) @ topics(document).T).toarray()
    walk = similarity / np.maximum(similarity.sum(axis=0), 1e-9)
    expected = np.linalg.solve(np.eye(len(walk)) - 0.85 * walk, np.full(len(walk), 0.15))
    assert LexRank().scores(document) == pytest.approx(expected, abs=1e-3)


def test_a_point_made_twice_is_taken_once():
    document = Document.from_sentences(
        [
            "A late notice is void in law.",
            "A late notice is void in fact.",
            "Costs go to the tenant in full.",
        ]
    )
    chances = np.array([0.5, 0.5, 0.45])
    assert cover(document, chances, 14, novelty=0) == [0, 1]
    assert cover(document, chances, 14, novelty=0.5) == [0, 2]


def test_a_saved_extractor_gives_the_same_scores(extracts, tmp_path):
    model, document = Extractor(anchors=100).fit(extracts[1:]), extracts[0].document
    model.save(tmp_path / "model.npz")
    loaded = Extractor.load(tmp_path / "model.npz")
    assert loaded.scores(document) == pytest.approx(model.scores(document), abs=0.01)


@pytest.mark.parametrize(
    ("system", "count", "message"),
    [
        (Extractor(), 1, "2 cases"),
        (Lead(), 0, "one extract"),
        (Prodsum(features=["x"]), 3, "surface"),
    ],
)
def test_too_little_or_wrong_input_is_named(system, count, message, extracts):
    with pytest.raises(InputError, match=message):
        system.fit(extracts[:count])


def test_scores_count_hits_by_section():
    document = Document.from_sentences(["One is here.", "Two was there.", "Three goes on."])
    extract = Extract.from_summary(document, document.texts[:2], ["context", "conclusion"])
    row = score_summaries([extract], [{0: "context", 1: "context", 2: "conclusion"}]).iloc[0]
    assert row["selection F1"] == pytest.approx(0.8)
    assert row[["context hits", "context true", "context chosen"]].tolist() == [1, 1, 2]
    assert row["conclusion hits"] == 0


@pytest.mark.parametrize(
    ("text", "expected", "reason"),
    [
        (
            "A lease is at stake.\n\nBACKGROUND\n\nWe must go back.\n\nII. Analysis\n\n"
            "It was late.\n\nIt was void.\n\nDisposition\n\nSo ordered.",
            "i c c r r r x x",
            "headings win",
        ),
        (
            "M. X a formé le pourvoi.\n\nFaits et procédure\n\nIl a été licencié."
            "\n\nExamen du moyen"
            "\n\nLe moyen est fondé.\n\nPAR CES MOTIFS, la Cour :\n\nCASSE ET ANNULE l'arrêt.\n\n"
            "MOYEN ANNEXE au présent arrêt\n\nIl est fait grief à l'arrêt.",
            "i c c r r x x c c",
            "counsel's annexed grounds are no conclusion",
        ),
        ("Appeal dismissed.", "x", "one sentence"),
    ],
)
def test_sections(text, expected, reason):
    letters = {"introduction": "i", "context": "c", "reasoning": "r", "conclusion": "x"}
    assert " ".join(map(letters.get, find_sections(Document.from_text(text)))) == expected, reason


def test_a_headnote_is_filed_under_the_papers_sections():
    text = "He was searched. It rained. The search was unlawful. I would allow the appeal."
    headnote = (
        ("He was searched. The search was unlawful.", "facts"),
        ("Allow the appeal.", "held"),
        ("Nothing like this is said.", "dissent"),
    )
    case = Document.from_text(text, meta={"corpus": "scc", "headnote": headnote})
    assert reference_extract(case).labels == ("context", "left out", "context", "conclusion")
    assert reference_extract(case).sections[-1] == "reasoning"
    assert len(reference_extract(case, without=["dissent"]).sentences) == 3


def test_cutoffs_fill_a_section_that_is_never_the_likeliest_class():
    def case(kept):
        document = Document.from_sentences([f"Sentence number {n} is here." for n in range(12)])
        bold = tuple(Span(s.start, s.end, "bold") for s in document.sentences[:3])
        document = replace(document, emphasis=bold)
        return Extract.from_summary(document, [document.texts[kept]], ["reasoning"])

    cases = [case(n % 3) for n in range(9)]  # a bold sentence is kept one time in three
    paper, ours = (Prodsum(features=["emphasis"], cutoffs=c).fit(cases) for c in (False, True))
    assert paper.select(cases[0].document) == {}
    assert ours.select(cases[0].document) == dict.fromkeys(range(3), "reasoning")


def test_chosen_weights_follow_the_court_where_written_ones_do_not():
    def case(place):
        lines = [f"In my view point {n} is sound." for n in range(8)]
        lines[place] = "The witness is not to be believed."
        document = Document.from_sentences(["This appeal is late.", *lines, "Costs are due."])
        return Extract.from_summary(document, [lines[place]], ["reasoning"])

    cases, unseen = [case(n) for n in (1, 2, 3, 5, 6)], case(4).document
    tuned = CuePhrases(weights=choose_weights(cases)).fit(cases)
    assert list(tuned.select(unseen)) == [5]
    assert 5 not in CuePhrases().fit(cases).select(unseen)


def test_compare_scores_what_held_out_chooses(extracts):
    folds = case_folds([extract.document.id for extract in extracts], 3)
    table = compare({"Bayes": Prodsum()}, extracts, folds, variants=["rouge2"]).loc["Bayes"]
    expected = score_summaries(extracts, held_out(Prodsum(), extracts), variants=["rouge2"])
    assert table.to_dict() == expected.to_dict()
