import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from reprolib.errors import InputError
from reprolib.evaluation import (
    bootstrap_cases,
    case_folds,
    f1_difference,
    f1_interval,
    mean_interval,
    split_cases,
)

LABEL = st.sampled_from("IRCN")


@given(
    st.lists(st.tuples(LABEL, LABEL), min_size=1), st.sampled_from(["macro", "weighted", "micro"])
)
def test_f1_equals_scikit_learns(pairs, average):
    truth, predicted = zip(*pairs, strict=True)
    expected = f1_score(truth, predicted, average=average, zero_division=0)
    assert f1_interval(truth, predicted, average=average).value == pytest.approx(expected)


def test_multi_label_f1_equals_scikit_learns():
    truth, predicted = np.random.default_rng(0).integers(2, size=(2, 50, 4))
    expected = f1_score(truth, predicted, average="macro", labels=[1, 3])
    assert f1_interval(truth, predicted, labels=[1, 3]).value == pytest.approx(expected)


def test_a_difference_is_paired():
    truth, predicted = np.random.default_rng(0).integers(3, size=(2, 50))
    assert f1_difference(truth, predicted, predicted) == (0, 0, 0)


def test_intervals_cover_the_truth_about_95_times_in_100():
    samples = np.random.default_rng(0).normal(size=(200, 60))
    covered = [low < 0 < high for _, low, high in map(mean_interval, samples)]
    assert 0.90 < np.mean(covered) < 0.99


def test_copies_of_an_item_within_its_case_do_not_narrow_the_interval():
    scores = np.random.default_rng(0).random(20)
    copies, cases = np.repeat(scores, 30), np.repeat(np.arange(20), 30)
    assert mean_interval(copies, groups=cases) == pytest.approx(mean_interval(scores))
    by_rows = bootstrap_cases(lambda rows: copies[rows].mean(), cases)
    assert by_rows == pytest.approx(mean_interval(scores))


def test_one_case_has_no_interval():
    assert np.isnan(mean_interval([1, 0], groups=["a", "a"]).low)


@given(st.lists(st.integers(0, 30), min_size=5).filter(lambda cases: len(set(cases)) >= 5))
def test_folds_test_each_row_once_and_keep_cases_whole(cases):
    cases, folds = np.array(cases), case_folds(cases, 5)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(cases)))
    assert all(set(cases[train]).isdisjoint(cases[test]) for train, test in folds)


def test_too_few_cases_says_how_many_are_needed():
    with pytest.raises(InputError, match="at least 4 cases, and there are 2"):
        split_cases(list("aab"), [0.5, 0.25, 0.25])
