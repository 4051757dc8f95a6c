"""What a score means: repeated cross-validation, a permutation test and a learning curve."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.decomposition import KernelPCA
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import Pipeline, make_pipeline

from reprolib.arrays import Array
from reprolib.evaluation import case_folds
from reprolib.outcomes.search import Split
from reprolib.parallel import cached_map

PENALTIES = (0.25, 0.5, 1, 2, 4)


def repeated_folds(
    groups: ArrayLike, *, folds: int = 10, repeats: int = 3, share: float = 1, random_state: int = 0
) -> list[Split]:
    """Cross-validation by group, shuffled anew for each repeat, training on a ``share`` of rows.

    >>> [len(train) for train, test in repeated_folds(range(8), folds=2, repeats=2, share=0.5)]
    [2, 2, 2, 2]
    """
    order = np.random.default_rng(random_state)
    return [
        (np.sort(order.permutation(train)[: round(share * len(train))]), test)
        for repeat in range(repeats)
        for train, test in case_folds(groups, folds, random_state=random_state + repeat)
    ]


def ridge(features: BaseEstimator) -> Pipeline:
    """Ridge regression on 0 and 1, with its penalty chosen by leaving out each training case.

    It fits many columns of labels at once, which makes a permutation test nearly free. Turning the
    features onto their principal axes changes no prediction, and leaves a column for each case.
    """
    rotation = [InnerProducts(), KernelPCA(kernel="precomputed", eigen_solver="dense")]
    return make_pipeline(features, *rotation, RidgeCV(PENALTIES, alpha_per_target=True))


class InnerProducts(TransformerMixin, BaseEstimator):
    """The inner product of each sparse row with each training row."""

    def fit(self, X: sparse.csr_matrix, y: Any = None) -> Self:
        """Keep the training rows. Columns that many share are multiplied far sooner when dense."""
        self.common_ = X.getnnz(axis=0) > X.shape[0] / 10
        self.dense_, self.sparse_ = X[:, self.common_].toarray(), X[:, ~self.common_]
        return self

    def transform(self, X: sparse.csr_matrix) -> Array:
        """A row for each row of ``X``, and a column for each training row."""
        common = X[:, self.common_].toarray() @ self.dense_.T
        return np.asarray(common + (X[:, ~self.common_] @ self.sparse_.T).toarray())


def share_right(model: BaseEstimator, X: Any, y: Array, splits: Sequence[Split]) -> Array:
    """For each row, the share of its tests that the model got right. Its mean is the accuracy.

    ``y`` is 0 or 1. For a model such as :func:`ridge` it may have several columns.

    >>> from sklearn.linear_model import LogisticRegression
    >>> X, y = np.arange(12).reshape(-1, 1) % 2 * 9, np.arange(12) % 2
    >>> float(share_right(LogisticRegression(), X, y, repeated_folds(range(12), folds=3)).mean())
    1.0
    """
    right, tests = np.zeros(y.shape), np.zeros(y.shape)
    predictions = cached_map(_predict, splits, model=model, X=X, y=y)
    for (_, test), predicted in zip(splits, predictions, strict=True):
        right[test] += predicted == y[test]
        tests[test] += 1
    return right / tests


def _predict(split: Split, *, model: BaseEstimator, X: Any, y: Array) -> Array:
    train, test = split
    return np.asarray(clone(model).fit(X[train], y[train]).predict(X[test]) > 0.5)


def with_shuffles(y: Array, *, shuffles: int = 999, random_state: int = 0) -> Array:
    """The labels as the first column, and a random reordering of them in each of the others."""
    generator = np.random.default_rng(random_state)
    return np.column_stack([y, *(generator.permutation(y) for _ in range(shuffles))])


def p_value(accuracies: Array) -> float:
    """The share of all labellings that score as well as the first, true one.

    >>> p_value(np.array([0.7, 0.5, 0.4, 0.6]))
    0.25
    """
    return float(np.mean(accuracies >= accuracies[0]))
