import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_val_predict

from reprolib.errors import InputError
from reprolib.evaluation import (
    Estimate,
    bootstrap,
    bootstrap_cases,
    bootstrap_many,
    case_folds,
    estimate_table,
    f1_counts,
    f1_difference,
    f1_from_counts,
    f1_interval,
    mean_interval,
    out_of_fold,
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


def test_each_labels_f1_from_counts_equals_scikit_learns():
    truth, predicted = np.random.default_rng(0).integers(4, size=(2, 50))
    found = f1_from_counts(f1_counts(truth, predicted).sum(axis=0), average=None)
    assert found == pytest.approx(f1_score(truth, predicted, average=None))


def test_many_statistics_get_the_intervals_that_each_gets_alone():
    scores = np.random.default_rng(0).random((30, 3))
    together = bootstrap_many(scores, lambda totals: totals / 30)
    assert together == pytest.approx(np.array([mean_interval(column) for column in scores.T]))


def test_an_estimate_subtracts_a_constant_but_not_another_estimate():
    estimate = Estimate(5, 4, 7)
    assert (estimate - 1, 10 - estimate) == ((4, 3, 6), (5, 3, 6))
    with pytest.raises(TypeError, match="paired"):
        estimate - estimate


def test_a_table_of_estimates_with_one_name_keeps_its_keys_whole():
    table = estimate_table({"lead": Estimate(5, 4, 7)}, "system")
    assert table.to_dict("records") == [{"system": "lead", "value": 5, "low": 4, "high": 7}]


def test_a_pool_loses_the_cases_that_a_fold_tests():
    tested, pool = np.array(list("abcc")), np.array(list("zcbaaz"))
    for train, test in case_folds(tested, 3, pool=pool):
        assert pool[train].tolist() == [case for case in pool if case not in tested[test]]


@pytest.mark.parametrize("form", [np.asarray, list, pd.DataFrame])
@pytest.mark.parametrize("cache", [False, True])
def test_predictions_out_of_fold_equal_scikit_learns(form, cache, monkeypatch):
    monkeypatch.setenv("REPROLIB_JOBS", "1")
    X, y = np.random.default_rng(0).random((12, 2)), np.arange(12.0)
    folds = case_folds(range(12), 3)
    expected = cross_val_predict(Ridge(), X, y, cv=folds)
    found = out_of_fold(Ridge(), form(X), y, folds=folds, cache=cache)
    for (_, test), predicted in zip(folds, found, strict=True):
        assert predicted == pytest.approx(expected[test])


def test_no_resamples_give_the_value_alone():
    value, low, high = bootstrap([[1], [3]], lambda totals: totals[:, 0], samples=0)
    assert value == 4 and np.isnan([low, high]).all()
