import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from reprolib import corpora
from reprolib.readers.decisions import read_decision
from reprolib.roles import ContextModel
from reprolib.roles.network import softmax
from reprolib.summaries import find_roles, from_triple, summarize
from reprolib.summaries.triple import scoring
from reprolib.summaries.triple.choice import Triple, choose, reasons_to_check
from reprolib.summaries.triple.features import view
from reprolib.summaries.triple.labels import acceptable
from reprolib.summaries.triple.ranker import PATH, Ranker, RankingNetwork, default_ranker
from reprolib.summaries.triple.training import examples_of, fit_ranker
from reprolib.text import Document, Span

TESTS = Path(__file__).parents[1]
CASE = Document.from_sentences(
    [
        "The issue is whether a notice that is served late is valid.",
        "In my view a late notice is void, because the Act allows no extension.",
        "The tenant asks us to dismiss the appeal.",
        "I would allow the appeal.",
    ]
)


def decision(number):
    [path] = TESTS.glob(f"*/decisions/{number}_*")
    return read_decision(path)


@pytest.fixture(scope="module")
def labelled():
    return [*corpora.many_courts(sample=True), *corpora.scc_triples(sample=True)]


@pytest.mark.parametrize(
    ("number", "role", "words"),
    [
        ("01", "reason", "no reasonable jury"),
        ("01", "conclusion", "The appeal is allowed"),
        ("02", "conclusion", "there has been a violation"),
        ("03", "conclusion", "The appeal is upheld"),
        ("06", "issue", "une seule question"),
        ("06b", "issue", "Did the RPD err"),
        ("07", "issue", "He argues that the trial judge failed"),
        ("08", "conclusion", "must be interpreted as not precluding"),
        ("09", "reason", "time ran from 1 March"),
        ("09b", "issue", "Par le jugement attaqué"),
        ("09b", "reason", "aucune erreur manifeste"),
        ("10b", "conclusion", "be and is hereby dismissed"),
        ("10g", "conclusion", "est accordée"),
        ("13", "reason", "We hold that the Magistrate erred"),
        ("13b", "issue", "Le litige porte sur"),
        ("14", "conclusion", "I find Mr. Marsh guilty"),
    ],
)
def test_decisions_that_mislead(number, role, words):
    found = {each.section: each.text for each in summarize(decision(number)).sentences}
    assert words in found.get(role, "")


@pytest.mark.parametrize("number", ["01", "06", "09"])
def test_the_triples_sentences_have_their_roles(number):
    document = decision(number)
    labels, chances = find_roles(document)
    role_at = dict(zip((each.start for each in document.sentences), labels, strict=True))
    triple = summarize(document).sentences
    assert [role_at[each.start] for each in triple] == ["issue", "reason", "conclusion"]
    assert len(chances) == len(labels) and all(0 < chance <= 1 for chance in chances)


def test_the_conclusion_never_rules_for_the_loser_and_no_sentence_serves_twice():
    scores = np.array([[9, 9, -5], [0, 5, -5], [0, 0, 9], [0, 0, -9]], dtype=float)
    assert choose(CASE, scores).chosen == {"issue": 0, "reason": 1, "conclusion": 3}


def test_a_dissent_supplies_nothing_however_well_it_scores():
    text = f"{CASE.text}\n\nLORD ASH: (dissenting)\n\nThe question is whether it was waived."
    document = Document.from_text(text)
    scores = np.ones((len(document.sentences), 3))
    scores[-1] = 20
    assert max(choose(document, scores).chosen.values()) < len(CASE.sentences)


@pytest.mark.parametrize(
    ("issue", "scores", "expected"),
    [
        (0, [9, 9, 12], []),
        (0, [9, 0, 12], ["the Reason is uncertain"]),
        (None, [-1, 9, 12], ["no Issue was found"]),
    ],
)
def test_the_flag_names_the_doubtful_role(issue, scores, expected):
    triple = Triple({"issue": issue, "reason": 1, "conclusion": 3}, np.array(scores))
    assert reasons_to_check(CASE, triple, default_ranker()) == expected


def test_an_unread_outcome_is_flagged_and_printed():
    summary = summarize(Document.from_sentences(CASE.texts[:2]))
    assert summary.outcome == "unknown"
    assert str(summary).endswith("the outcome could not be read.")


def test_a_triple_chosen_elsewhere_becomes_a_summary():
    summary = from_triple(CASE, {"issue": None, "reason": 0, "conclusion": 3}, check=["by hand"])
    assert [each.text for each in summary.sentences] == [CASE.texts[0], CASE.texts[3]]
    assert (summary.absent, summary.outcome, summary.check) == (["issue"], "allow", ("by hand",))


def test_a_users_role_model_sways_the_choice():
    texts = [*CASE.texts[:2], "The landlord was therefore wrong to rely on it.", CASE.texts[3]]
    case = Document.from_sentences(texts, labels=["Issue", "", "Reason", "Conclusion"])
    model = ContextModel(networks=1).fit([case] * 8)
    assert summarize(case).sentences[1].text == texts[1]
    assert summarize(case, model=model).sentences[1].text == texts[2]


def test_a_choice_must_overlap_half_of_the_longer_and_none_needs_an_empty_list():
    spans = (Span(0, 10, "issue"), Span(*CASE.sentences[1][1:3], "reason"))
    case = replace(CASE, annotations=spans)
    assert acceptable(case, {"issue": 0, "reason": 1, "conclusion": None}) == [False, True, True]
    assert acceptable(case, {"issue": None, "reason": 2, "conclusion": 3}) == [False] * 3


def test_the_error_is_the_gradient_of_the_ranking_loss():
    scores = np.random.default_rng(0).normal(size=(4, 6))
    targets = np.array([[2, 0, 0], [1, 0, 0], [0, 0, 0], [0, 2, 0]], dtype=float)

    def loss(ranks):
        shares = softmax(np.vstack([ranks, np.zeros(3)]), axis=0)
        every = -(targets[:, :2] / targets[:, :2].sum(0) * np.log(shares[:-1, :2])).sum()
        any_one = -np.log((shares[:-1, :2] * (targets[:, :2] > 0)).sum(0)).sum()
        return (every + any_one) / 2 - np.log(shares[-1, 2])

    steps = 1e-6 * np.eye(12).reshape(12, 4, 3)
    slopes = [(loss(scores[:, :3] + step) - loss(scores[:, :3])) / 1e-6 for step in steps]
    assert np.allclose(RankingNetwork(1).error(scores, targets)[:, :3].ravel(), slopes, atol=1e-4)


def test_a_ranker_learns_and_saving_changes_nothing(labelled, tmp_path):
    ranker = fit_ranker([example for case in labelled[1:] for example in examples_of(case)])
    ranker.save(tmp_path / "ranker.npz")
    scores = Ranker.load(tmp_path / "ranker.npz").scores(view(labelled[0]))
    assert np.array_equal(scores, ranker.scores(view(labelled[0])))
    assert all(acceptable(labelled[0], choose(labelled[0], scores).chosen)[::2])


def test_no_collection_is_scored_by_a_ranker_that_saw_it(labelled, monkeypatch):
    trained = []

    def fit(examples):
        trained.append({example.case.meta["collection"] for example in examples})
        return default_ranker()

    def scored(case, scores):
        assert case.meta["collection"] not in trained[-1]
        return choose(case, scores)

    monkeypatch.setattr(scoring, "fit_ranker", fit)
    monkeypatch.setattr(scoring, "choose", scored)
    rows = scoring.score_triples(labelled)
    assert sorted(rows.query("test == 'all'")["id"]) == sorted(case.id for case in labelled)


def test_the_shipped_ranker_is_small_and_holds_only_numbers():
    assert PATH.stat().st_size < 3_000_000
    assert all(array.dtype.kind in "if" for array in np.load(PATH).values())


def test_a_triple_loads_no_slow_library():
    script = (
        "import sys; from reprolib.summaries import summarize; from reprolib.text import Document;"
        "summarize(Document.from_text('The appeal is allowed.'));"
        "assert not {'scipy', 'pandas', 'sklearn', 'nltk', 'torch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
