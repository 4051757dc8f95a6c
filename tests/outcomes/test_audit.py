"""Closing leaks, our own features, and the tests of a score."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import RidgeCV
from sklearn.preprocessing import FunctionTransformer

from reprolib import corpora, outcomes
from reprolib.errors import InputError
from reprolib.outcomes.audit import PENALTIES
from reprolib.outcomes.leaks import without_disposition
from reprolib.outcomes.stance import stance_features


@pytest.fixture(scope="module")
def cases():
    return [outcomes.read_case(document) for document in corpora.uk_abs(sample=True)]


@pytest.mark.parametrize(
    "sentence",
    [
        "I would allow the appeal.",
        "For these reasons I would dismiss the",
        "I would restore the order of the judge.",
        "The case must be remitted to the tribunal.",
        "I would have refused the appeal.",
        "I would make the declaration sought.",
        "It follows that the appeal fails.",
        "The conviction is quashed.",
        "The parties are invited to agree the form of order.",
        "The reasons of Ash and Elm JJ. were delivered by",
    ],
)
def test_an_order_or_a_piece_of_one_is_removed(sentence):
    assert without_disposition(["The notice was late.", sentence]) == ["The notice was late."]


def test_no_outcome_word_survives():
    assert without_disposition(["Remitting it ALLOWED time."]) == [" it  time."]


def test_no_word_for_a_judges_side_survives():
    sentences = ["ELM J. (Dissenting)", "I concur.", "The terms are concurrent."]
    assert without_disposition(sentences) == ["ELM J. ()", "I .", "The terms are concurrent."]


@pytest.mark.parametrize(
    ("announced", "own", "dissenting", "expected"),
    [
        ("allow", "unknown", False, "allow"),
        ("allow", "unknown", True, "dismiss"),
        ("dismiss", "allow", True, "allow"),
        ("allow", "allow", True, "unknown"),  # a dissent on the reasons or the remedy
        ("allow", "dismiss", False, "unknown"),  # a dissent that its heading does not mark
        ("mixed", "allow", False, "unknown"),
    ],
)
def test_a_dissent_votes_against_the_court(announced, own, dissenting, expected):
    speech = outcomes.Speech(own, dissenting, [])
    assert outcomes.vote(outcomes.Case("", "", announced, "unknown", [speech]), speech) == expected


def test_the_reporter_labels_a_canadian_case():
    document = corpora.scc(sample=True)[0]
    case = outcomes.read_case(replace(document, meta={"outcome": "allow"}))
    assert (case.announced, case.stated) == ("allow", "dismiss")


def test_the_summary_labels_a_case_and_is_no_part_of_its_text(cases):
    document = corpora.uk_abs(sample=True)[0]
    assert cases[0].announced == "dismiss"
    assert cases[0].text == "\n".join(document.texts)


def test_features_read_neither_labels_nor_dissents(cases):
    case = cases[0]
    dissent = outcomes.Speech("allow", True, ["I think that the Court of Appeal was wrong."])
    speeches = [*(speech._replace(outcome="mixed") for speech in case.speeches), dissent]
    other = case._replace(announced="mixed", stated="mixed", speeches=speeches)
    assert outcomes.describe(other) == outcomes.describe(case)


@pytest.mark.parametrize(
    ("sentences", "cue", "found"),
    [
        (["The Court of Appeal fell into error."], "court below wrong", True),
        (["I cannot agree with the Court of Appeal."], "court below right", False),
        (["Counsel submits that the Court of Appeal erred."], "court below wrong", False),
        (["In Alder v Birch the Court of Appeal erred."], "court below wrong", False),
        (["The judge was entitled to find as much."], "first court right", True),
        (["Counsel alleges that the judge erred."], "first court wrong", False),
        (["The judge was not right to say so."], "first court right", False),
        (["The judge erred.", *["It was late."] * 3], "first court wrong, late", False),
        ([*["It was late."] * 3, "The judge erred."], "first court wrong, late", True),
    ],
)
def test_stance(sentences, cue, found):
    assert (stance_features([sentences])[cue] > 0) == found


def test_the_other_test_cases_change_no_prediction(cases):
    labels = np.arange(18) % 2

    def score_of_first_test_case(cases):
        X, features, _ = outcomes.view_features([outcomes.describe(case) for case in cases])
        return outcomes.ridge(features).fit(X[:18], labels).predict(X[18:19])

    others = [*cases[:19], *[cases[18]] * 9]
    assert score_of_first_test_case(others) == pytest.approx(score_of_first_test_case(cases))


def test_the_rotation_changes_no_prediction():
    X = sparse.random(40, 90, density=0.1, format="csr", random_state=0)
    y = np.arange(30) % 2
    ours = outcomes.ridge(FunctionTransformer()).fit(X[:30], y).predict(X[30:])
    assert ours == pytest.approx(
        RidgeCV(PENALTIES).fit(X[:30].toarray(), y).predict(X[30:].toarray())
    )


@pytest.mark.parametrize(("signal", "significant"), [(0, False), (3, True)])
def test_the_permutation_test_tells_signal_from_noise(signal, significant):
    y = np.arange(60) % 2
    X = sparse.csr_matrix(np.random.default_rng(0).normal(signal * y[:, None], 3, (60, 80)))
    folds = outcomes.repeated_folds(range(60), folds=5, repeats=2)
    model = outcomes.ridge(FunctionTransformer())
    right = outcomes.share_right(model, X, outcomes.with_shuffles(y, shuffles=99), folds)
    assert (outcomes.p_value(right.mean(axis=0)) < 0.05) == significant
    assert right[:, 1:].mean() == pytest.approx(0.5, abs=0.05)


def test_a_cases_opinions_stay_on_one_side():
    groups = np.repeat(np.arange(10), 3)
    for train, test in outcomes.repeated_folds(groups, folds=5, share=0.5):
        assert not set(groups[train]) & set(groups[test])


def test_a_split_by_time_trains_on_earlier_years_only():
    years = np.random.default_rng(0).integers(2000, 2012, 200)
    folds = outcomes.time_folds(years)
    assert all(years[train].max() < years[test].min() for train, test in folds)
    tested = np.sort(np.concatenate([test for _, test in folds]))
    assert tested.tolist() == np.flatnonzero(years >= np.median(years)).tolist()
    right = outcomes.share_right(DummyClassifier(), years[:, None], years % 2, folds)
    assert np.flatnonzero(~np.isnan(right)).tolist() == tested.tolist()


def test_a_split_by_time_needs_earlier_years():
    with pytest.raises(InputError, match="half are from 2020"):
        outcomes.time_folds([2020, 2020, 2020, 2021])
