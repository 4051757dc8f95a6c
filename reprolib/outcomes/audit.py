"""What a score means: accuracy out of fold, a split by time, and a permutation test."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.decomposition import KernelPCA
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import Pipeline, make_pipeline

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.evaluation import out_of_fold, ratio
from reprolib.evaluation.splits import Fold
from reprolib.learning.gram import gram_matrix

PENALTIES = (0.25, 0.5, 1, 2, 4)


def ridge(features: BaseEstimator) -> Pipeline:
    """Ridge regression on 0 and 1, with its penalty chosen by leaving out each training case.

    It fits many columns of labels at once, which makes a permutation test nearly free. Turning the
    features onto their principal axes changes no prediction, and leaves a column for each case.

    Args:
        features: A transformer that gives sparse rows.
    """
    rotation = [GramMatrix(), KernelPCA(kernel="precomputed", eigen_solver="dense")]
    return make_pipeline(features, *rotation, RidgeCV(PENALTIES, alpha_per_target=True))


class GramMatrix(TransformerMixin, BaseEstimator):
    """The inner product of each sparse row with each training row."""

    def fit(self, X: sparse.csr_matrix, y: Any = None) -> Self:
        """Keep the training rows."""
        self.training_ = X
        return self

    def transform(self, X: sparse.csr_matrix) -> Array:
        """A row for each row of ``X``, and a column for each training row."""
        return gram_matrix(X, self.training_)


def share_right(model: BaseEstimator, X: Any, y: Array, splits: Sequence[Fold]) -> Array:
    """For each row, the share of its tests that the model got right. One never tested gets NaN.

    Args:
        model: A classifier, or a regression that is cut at a half.
        X: A row for each case.
        y: 0 or 1. For a model such as :func:`ridge` it may have several columns.
        splits: The training and test rows of each fold.

    >>> from reprolib.evaluation import repeated_folds
    >>> from sklearn.linear_model import LogisticRegression
    >>> X, y = np.arange(12).reshape(-1, 1) % 2 * 9, np.arange(12) % 2
    >>> float(share_right(LogisticRegression(), X, y, repeated_folds(range(12), folds=3)).mean())
    1.0
    """
    right, tests = np.zeros(y.shape), np.zeros(y.shape)
    predictions = out_of_fold(model, X, y, folds=splits, cache=True)
    for (_, test), predicted in zip(splits, predictions, strict=True):
        right[test] += (predicted > 0.5) == y[test]
        tests[test] += 1
    return ratio(right, tests)


def time_folds(years: ArrayLike, *, folds: int = 5) -> list[Fold]:
    """The later half of the ``years`` in so many ``folds``, each trained on all the earlier years.

    >>> [(len(train), len(test)) for train, test in time_folds(range(2001, 2009), folds=2)]
    [(4, 2), (6, 2)]
    """
    years = np.asarray(years)
    starts = np.unique(np.quantile(years, 0.5 + np.arange(folds) / folds / 2, method="higher"))
    if starts[0] == years.min():
        raise InputError(f"a split by time needs earlier cases, and half are from {starts[0]}")
    return [
        (np.flatnonzero(years < start), np.flatnonzero((years >= start) & (years < end)))
        for start, end in pairwise([*starts, np.inf])
    ]


def with_shuffles(y: Array, *, shuffles: int = 999, random_state: int = 0) -> Array:
    """The labels ``y`` as a column, then ``shuffles`` reorderings drawn with ``random_state``."""
    generator = np.random.default_rng(random_state)
    return np.column_stack([y, *(generator.permutation(y) for _ in range(shuffles))])


def p_value(accuracies: Array) -> float:
    """The share of ``accuracies``, one a labelling, that reach the first, which is the true one's.

    >>> p_value(np.array([0.7, 0.5, 0.4, 0.6]))
    0.25
    """
    return float(np.mean(accuracies >= accuracies[0]))
