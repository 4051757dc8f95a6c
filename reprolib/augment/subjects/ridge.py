"""Binary relevance by ridge regression: one inverse fits all labels and holds out each case."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from reprolib.arrays import Array
from reprolib.augment.subjects.features import similarities
from reprolib.augment.subjects.multilabel import MultiLabel, decide, tune_thresholds
from reprolib.errors import InputError

_LIKE_A_COPY, _MOST_COPIES = 0.8, 8


class SubjectRidge(MultiLabel):
    """A linear classifier for each label, with thresholds tuned on leave-one-out scores.

    ``class_weight="balanced"`` gives each label's cases as much weight as all the others.
    ``predict`` always gives at least one label; ``decision_function(X) > 0`` is the untuned rule.

    >>> X, y = np.array([[1, 0], [0.9, 0], [0, 1], [0, 0.8]]), [[1, 0], [1, 0], [0, 1], [0, 1]]
    >>> SubjectRidge().fit(X, y).predict([[0.1, 0.7]]).tolist()
    [[False, True]]
    """

    def __init__(self, *, alpha: float = 1.0, class_weight: str | None = None) -> None:
        self.alpha = alpha
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any, sources: Sequence[Array] = ()) -> Self:
        """Fit on rows that may include copies, which come after the originals.

        Each array in ``sources``, such as a sampler's ``sample_indices_``, names an original that
        each row was made from. A case is held out with all that was made from it, or a copy would
        vouch for its original and the thresholds come out too high. A pipeline passes no
        ``sources``, and then the copies of a text are recognised by their likeness.
        """
        table = np.asarray(y, bool)
        if self.class_weight not in (None, "balanced"):
            raise InputError(
                f"class_weight is {self.class_weight!r}; it must be 'balanced' or None"
            )
        alike = similarities(X, X)
        if sources or not sparse.issparse(X):
            families = _families(sources or [np.arange(len(table))])
        else:
            families = near_copies(alike, table)
        # The added 1 is a constant feature, whose weight is the intercept.
        inverse, targets = regularised_inverse(alike + 1, self.alpha), np.where(table, 1.0, -1.0)
        if self.class_weight:
            solved = [
                solve_and_hold_out(_balanced(inverse, label, self.alpha), target[:, None], families)
                for label, target in zip(table.T, targets.T, strict=True)
            ]
            duals, self.held_out_ = (np.hstack(parts) for parts in zip(*solved, strict=True))
        else:
            duals, self.held_out_ = solve_and_hold_out(inverse, targets, families)
        self.coef_, self.intercept_ = (X.T @ duals).T, duals.sum(axis=0)
        self.thresholds_, _ = tune_thresholds(self.held_out_, table[: len(families)])
        self.thresholds_[~table.any(axis=0)] = np.inf
        return self

    def decision_function(self, X: Any) -> Array:
        """A score for each case and label, near 1 for "yes" and -1 for "no"."""
        return np.asarray(X @ self.coef_.T + self.intercept_)

    def predict(self, X: Any) -> Array:
        """The labels above their tuned thresholds, and always the best one."""
        return decide(self.decision_function(X), self.thresholds_)


def regularised_inverse(kernel: Array, alpha: float) -> Array:
    """The inverse of ``kernel + alpha * I``, by Cholesky's method, which halves the work."""
    factor, failed = lapack.dpotrf(kernel + alpha * np.eye(len(kernel)), lower=True)
    if failed:
        raise InputError(f"alpha is {alpha}; it must be above 0")
    lower = lapack.dpotri(factor, lower=True, overwrite_c=True)[0]
    return np.asarray(lower + np.tril(lower, -1).T)


def near_copies(alike: Array, labels: Array) -> list[list[int]]:
    """For each row, itself and then the rows with its labels and nearly its words."""
    lengths = np.sqrt(alike.diagonal())
    families = []
    for row, own in enumerate(alike):
        close = np.flatnonzero(own > _LIKE_A_COPY * lengths * lengths[row])
        close = close[(close != row) & (labels[close] == labels[row]).all(axis=1)]
        families.append([row, *close[np.argsort(-own[close], kind="stable")][:_MOST_COPIES]])
    return families


def _families(sources: Sequence[Array]) -> list[list[int]]:
    """For each original, itself and then the rows made from it."""
    families: dict[int, dict[int, None]] = defaultdict(dict)
    for origins in sources:
        for row, origin in enumerate(origins.tolist()):
            families[origin][row] = None
    return [list(families[origin]) for origin in range(len(families))]


def solve_and_hold_out(
    inverse: Array, targets: Array, families: list[list[int]]
) -> tuple[Array, Array]:
    """The dual weights, and each original's score from a model that never saw its family."""
    duals = inverse @ targets
    originals = len(families)
    residuals = duals[:originals] / inverse.diagonal()[:originals, None]
    for rows in families:
        if len(rows) > 1:
            residuals[rows[0]] = np.linalg.solve(inverse[np.ix_(rows, rows)], duals[rows])[0]
    return duals, targets[:originals] - residuals


def _balanced(inverse: Array, label: Array, alpha: float) -> Array:
    """The inverse with more weight on a label's cases, by Woodbury's identity."""
    cases = np.flatnonzero(label)
    others = len(label) - len(cases)
    if not len(cases) or not others or others == len(cases):
        return inverse
    change = alpha * (len(cases) / others - 1)
    inner = np.eye(len(cases)) / change + inverse[np.ix_(cases, cases)]
    return np.asarray(inverse - inverse[:, cases] @ np.linalg.solve(inner, inverse[cases]))
