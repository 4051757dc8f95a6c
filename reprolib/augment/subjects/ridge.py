"""Kernel ridge regression: one inverse fits every label, and scores each case as if left out.

With the Gram matrix ``K`` of the training vectors, the dual weights are
``inverse(K + alpha * I) @ targets``, and a text's score is their sum over the training cases,
weighted by its dot product with each. For TF-IDF vectors that dot product is the cosine.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from reprolib.arrays import Array
from reprolib.augment.subjects.multilabel import MultiLabel
from reprolib.augment.subjects.thresholds import best_thresholds, decide, tune_thresholds
from reprolib.errors import InputError
from reprolib.evaluation import ratio
from reprolib.learning.gram import gram_matrix

MAX_CASES = 12_000  # their Gram matrix then takes 1 GB
_COSINE_OF_A_COPY, _MOST_COPIES = 0.8, 8
_LEAST_SCALE = 0.2  # dividing by less would only magnify the noise of a label that is not learnt


class SubjectRidge(MultiLabel):
    """A linear classifier for each label, with thresholds tuned on leave-one-out scores.

    ``predict`` always gives at least one label; ``decision_function(X) > 0`` is the untuned rule.

    Args:
        alpha: The penalty on large weights.
        class_weight: ``"balanced"`` gives each label's cases as much weight as all the others.

    >>> X, y = np.array([[1, 0], [0.9, 0], [0, 1], [0, 0.8]]), [[1, 0], [1, 0], [0, 1], [0, 1]]
    >>> SubjectRidge().fit(X, y).predict([[0.1, 0.7]]).tolist()
    [[False, True]]
    """

    def __init__(self, *, alpha: float = 1.0, class_weight: str | None = None) -> None:
        self.alpha = alpha
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any, sources: Sequence[Array] = ()) -> Self:
        """Fit, holding each case out with its copies, which would otherwise vouch for it.

        Args:
            X: A vector for each original, and then for each copy.
            y: Their table of labels.
            sources: Arrays that name an original for each row, such as a sampler's
                ``sample_indices_``. Without them, the copies of a text are found by their cosine.
        """
        table = np.asarray(y, bool)
        self._regress(X, table, np.where(table, 1.0, -1.0), sources)
        self.thresholds_, _ = tune_thresholds(self.held_out_, table[: len(self.held_out_)])
        self.thresholds_[~table.any(axis=0)] = np.inf
        return self

    def decision_function(self, X: Any) -> Array:
        """A score for each vector in ``X`` and each label, near 1 for a clear "yes"."""
        return np.asarray(X @ self.coef_.T + self.intercept_)

    def predict(self, X: Any) -> Array:
        """For each vector in ``X``, the labels above their thresholds, and always the best one."""
        return decide(self.decision_function(X), self.thresholds_)

    def _regress(self, X: Any, table: Array, targets: Array, sources: Sequence[Array]) -> None:
        """Set the weights, and ``held_out_``: each original's score when its family is left out."""
        if self.class_weight not in (None, "balanced"):
            raise InputError(
                f"class_weight is {self.class_weight!r}; it must be 'balanced' or None"
            )
        if len(table) > MAX_CASES:
            raise InputError(f"{len(table):,} training cases are past the limit of {MAX_CASES:,}")
        gram = gram_matrix(X, X)
        if sources or not sparse.issparse(X):
            families = _families_by_source(sources or [np.arange(len(table))])
        else:
            families = _families_by_cosine(gram, table)
        # The added 1 is a constant feature, whose weight is the intercept.
        inverse = _regularised_inverse(gram + 1, self.alpha)
        if self.class_weight:
            solved = [
                _solve_and_hold_out(
                    _balanced(inverse, label, self.alpha), target[:, None], families
                )
                for label, target in zip(table.T, targets.T, strict=True)
            ]
            duals, self.held_out_ = (np.hstack(parts) for parts in zip(*solved, strict=True))
        else:
            duals, self.held_out_ = _solve_and_hold_out(inverse, targets, families)
        self.coef_, self.intercept_ = (X.T @ duals).T, duals.sum(axis=0)


class ScaledRidge(SubjectRidge):
    """:class:`SubjectRidge` with every label's scores on one scale.

    Ridge shrinks a rare label's scores towards 0. So each label's are divided by ``scales_``, the
    mean leave-one-out score of its own cases, and then one tuned threshold serves all labels.
    """

    def fit(self, X: Any, y: Any, sources: Sequence[Array] = ()) -> Self:
        """Fit on ``X``, ``y`` and ``sources``, as :meth:`SubjectRidge.fit` takes them."""
        table = np.asarray(y, bool)
        self._regress(X, table, table.astype(float), sources)
        truth = table[: len(self.held_out_)]
        mean_of_positives = ratio((self.held_out_ * truth).sum(axis=0), truth.sum(axis=0), empty=1)
        self.scales_ = np.maximum(mean_of_positives, _LEAST_SCALE)
        candidates = np.linspace(0.2, 1.2, 21)
        self.thresholds_, _ = best_thresholds(self.held_out_ / self.scales_, truth, candidates)
        return self

    def decision_function(self, X: Any) -> Array:
        """A score for each vector in ``X`` and each label: 1 for a typical "yes", 0 for "no"."""
        return np.asarray(super().decision_function(X) / self.scales_)


def _regularised_inverse(gram: Array, alpha: float) -> Array:
    """The inverse of ``gram + alpha * I``, by Cholesky's method, which halves the work."""
    factor, failed = lapack.dpotrf(gram + alpha * np.eye(len(gram)), lower=True)
    if failed:
        raise InputError(f"alpha is {alpha}; it must be above 0")
    # The inverse is symmetric, so LAPACK fills in only its lower triangle.
    lower = lapack.dpotri(factor, lower=True, overwrite_c=True)[0]
    return np.asarray(lower + np.tril(lower, -1).T)


def _families_by_cosine(gram: Array, labels: Array) -> list[list[int]]:
    """For each row, itself and then the rows with its labels and nearly its words."""
    lengths = np.sqrt(gram.diagonal())
    families = []
    for row, products in enumerate(gram):
        close = np.flatnonzero(products > _COSINE_OF_A_COPY * lengths * lengths[row])
        copies = close[(close != row) & (labels[close] == labels[row]).all(axis=1)]
        nearest_first = copies[np.argsort(-products[copies], kind="stable")]
        families.append([row, *nearest_first[:_MOST_COPIES]])
    return families


def _families_by_source(sources: Sequence[Array]) -> list[list[int]]:
    """For each original, itself and then the rows made from it."""
    families: dict[int, set[int]] = defaultdict(set)
    for origins in sources:
        for row, origin in enumerate(origins.tolist()):
            families[origin].add(row)
    return [sorted(families[origin]) for origin in range(len(families))]


def _solve_and_hold_out(
    inverse: Array, targets: Array, families: list[list[int]]
) -> tuple[Array, Array]:
    """The dual weights, and each original's score from a model that never saw its family.

    Ridge needs no refitting for that. Left out, a row's error would be its dual weight divided by
    its entry on the inverse's diagonal. For several rows left out together, the entry becomes
    their block of the inverse, and the division a small system of equations.
    """
    duals = inverse @ targets
    originals = len(families)
    errors = duals[:originals] / inverse.diagonal()[:originals, None]
    for original, family in enumerate(families):
        if len(family) > 1:
            block = inverse[np.ix_(family, family)]
            errors[original] = np.linalg.solve(block, duals[family])[0]
    return duals, targets[:originals] - errors


def _balanced(inverse: Array, label: Array, alpha: float) -> Array:
    """The inverse when a label's cases together weigh as much as all the others.

    To give a row the weight ``w`` is to put ``alpha / w`` for ``alpha`` on its diagonal. Only the
    label's few rows change, so Woodbury's identity corrects the inverse without inverting again.
    """
    cases = np.flatnonzero(label)
    others = len(label) - len(cases)
    if not len(cases) or not others or others == len(cases):
        return inverse
    weight = others / len(cases)
    diagonal_change = alpha / weight - alpha
    block = np.eye(len(cases)) / diagonal_change + inverse[np.ix_(cases, cases)]
    return np.asarray(inverse - inverse[:, cases] @ np.linalg.solve(block, inverse[cases]))
