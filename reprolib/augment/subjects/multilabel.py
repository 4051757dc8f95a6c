"""The multi-label classifiers that Csányi and Orosz (2021) name, and thresholds to go with them.

Labels are a 0/1 table with a column a label. ``decision_function`` is above 0 for "yes".
"""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.model_selection import KFold
from sklearn.utils import _safe_indexing

from reprolib.arrays import Array
from reprolib.evaluation import ratio


class MultiLabel(ClassifierMixin, BaseEstimator):
    """What they all share."""

    def predict(self, X: Any) -> Array:
        """Whether each case has each label."""
        return np.asarray(self.decision_function(X) > 0)


class BinaryRelevance(MultiLabel):
    """One yes-or-no classifier for each label. It may be a pipeline, with a sampler of its own."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: Any, y: Any) -> Self:
        """Fit each label apart from the others."""
        self.estimators_ = [_fit_one(self.estimator, X, label) for label in np.asarray(y, bool).T]
        return self

    def decision_function(self, X: Any) -> Array:
        """A score for each case and label."""
        return np.column_stack([_score_one(fitted, X) for fitted in self.estimators_])


class Chain(BinaryRelevance):
    """Classifier chains (Read et al., 2011): each label also sees the answers for commoner ones."""

    def fit(self, X: Any, y: Any) -> Self:
        """Fit each label on the features and the true earlier labels."""
        table = np.asarray(y, bool)
        self.order_ = np.argsort(-table.sum(axis=0), kind="stable")
        self.estimators_ = [
            _fit_one(self.estimator, _beside(X, table[:, self.order_[:step]]), table[:, label])
            for step, label in enumerate(self.order_)
        ]
        return self

    def decision_function(self, X: Any) -> Array:
        """A score for each case and label, given the predicted earlier labels."""
        scores = np.zeros((X.shape[0], len(self.order_)))
        for step, (label, fitted) in enumerate(zip(self.order_, self.estimators_, strict=True)):
            scores[:, label] = _score_one(fitted, _beside(X, scores[:, self.order_[:step]] > 0))
        return scores


class LabelPowerset(MultiLabel):
    """Each set of labels seen in training is one class."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: Any, y: Any) -> Self:
        """Fit one classifier of sets."""
        self.sets_, classes = np.unique(np.asarray(y, bool), axis=0, return_inverse=True)
        self.estimator_ = clone(self.estimator).fit(X, classes)
        return self

    def decision_function(self, X: Any) -> Array:
        """How far the best set with each label is ahead of the best set without it."""
        scores = _scores(self.estimator_, X)
        scores = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
        floor = scores.min() - 1
        return np.column_stack(
            [
                scores[:, has].max(axis=1, initial=floor)
                - scores[:, ~has].max(axis=1, initial=floor)
                for has in self.sets_.T
            ]
        )


class MultiLabelKNN(MultiLabel):
    """ML-kNN (Zhang and Zhou, 2007): Bayes' rule on how many of the nearest cases have a label."""

    def __init__(self, *, n_neighbors: int = 10, smoothing: float = 1.0) -> None:
        self.n_neighbors = n_neighbors
        self.smoothing = smoothing

    def fit(self, X: Any, y: Any) -> Self:
        """Learn, for each label, the log odds that go with each number of votes."""
        self.cases_, self.labels_ = X, np.asarray(y, bool)
        self.k_ = min(self.n_neighbors, len(self.labels_) - 1)
        nearness = cosine_similarity(X)
        np.fill_diagonal(nearness, -np.inf)
        tallies = self._votes(nearness)[..., None] == np.arange(self.k_ + 1)
        joint = []
        for side in (self.labels_, ~self.labels_):
            seen = (tallies & side[..., None]).sum(axis=0) + self.smoothing
            prior = side.sum(axis=0) + self.smoothing
            joint.append(np.log(prior[:, None] * seen / seen.sum(axis=1, keepdims=True)))
        self.log_odds_ = joint[0] - joint[1]
        return self

    def decision_function(self, X: Any) -> Array:
        """The log odds of each label."""
        votes = self._votes(cosine_similarity(X, self.cases_))
        return np.asarray(self.log_odds_[np.arange(votes.shape[1]), votes])

    def _votes(self, nearness: Array) -> Array:
        nearest = np.argsort(-nearness, axis=1, kind="stable")[:, : self.k_]
        return np.asarray(self.labels_[nearest].sum(axis=1))


class TunedThreshold(MultiLabel):
    """Any of the above with thresholds tuned on held-out training cases, and at least one label.

    ``cv`` is a number of folds, or a list of (train, validation) row indices.
    """

    def __init__(self, estimator: Any, *, cv: int | Iterable[Any] = 3, random_state: int = 0):
        self.estimator = estimator
        self.cv = cv
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Tune on the folds, then fit on everything. ``validation_f1_`` is the tuned macro F1."""
        table, folds = np.asarray(y, bool), self.cv
        if isinstance(folds, int):
            folds = KFold(folds, shuffle=True, random_state=self.random_state).split(table)
        scores, truth = [], []
        for train, held in folds:
            fitted = clone(self.estimator).fit(_safe_indexing(X, train), _safe_indexing(y, train))
            scores.append(fitted.decision_function(_safe_indexing(X, held)))
            truth.append(table[held])
        self.thresholds_, self.validation_f1_ = tune_thresholds(np.vstack(scores), np.vstack(truth))
        self.estimator_ = clone(self.estimator).fit(X, y)
        return self

    def decision_function(self, X: Any) -> Array:
        """The scores of the fitted estimator, untouched."""
        return np.asarray(self.estimator_.decision_function(X))

    def predict(self, X: Any) -> Array:
        """The labels above their thresholds, and always the best one."""
        return decide(self.decision_function(X), self.thresholds_)


def decide(scores: Array, thresholds: Array | float) -> Array:
    """The labels that pass their threshold, and always each case's best.

    >>> decide(np.array([[-0.2, -0.9], [0.4, 0.1]]), 0).astype(int).tolist()
    [[1, 0], [1, 1]]
    """
    chosen: Array = scores > thresholds
    chosen[np.arange(len(scores)), scores.argmax(axis=1)] = True
    return chosen


def tune_thresholds(scores: Array, truth: Array) -> tuple[Array, float]:
    """The thresholds with the best macro F1 on held-out scores, and that F1.

    A threshold of its own would overfit a label with seven cases. So we tune two numbers for all
    labels: one height, and how far it drops for the labels whose scores vary little.
    """
    centre, spread = np.median(scores, axis=0), np.maximum(scores.std(axis=0), 1e-9)
    shares = np.minimum(truth.mean() * np.linspace(0.3, 2, 18), 1)
    candidates = [
        centre + height * spread**power
        for power in (0, 0.25, 0.5, 0.75)
        for height in np.quantile((scores - centre) / spread**power, 1 - shares)
    ]
    # A label that no held-out case has, or that training never saw, gives nothing to tune on.
    candidates = [np.where(spread > 1e-9, thresholds, np.inf) for thresholds in candidates]
    results = [macro_f1(truth, decide(scores, thresholds)) for thresholds in candidates]
    return candidates[int(np.argmax(results))], float(np.max(results))


def macro_f1(truth: Array, predicted: Array, weights: Array | None = None) -> Any:
    """Macro F1 as in ``f1_interval``: of the cases, or of each row of ``weights`` on them."""
    weights = np.ones(len(truth)) if weights is None else weights
    hits, both = weights @ (truth & predicted), weights @ np.add(truth, predicted, dtype=float)
    return ratio(ratio(2 * hits, both, empty=0).sum(axis=-1), (both > 0).sum(axis=-1))


def _fit_one(estimator: Any, X: Any, label: Array) -> Any:
    """A fitted classifier or, where every case gives the same answer, that answer."""
    return bool(label[0]) if label.all() or not label.any() else clone(estimator).fit(X, label)


def _score_one(fitted: Any, X: Any) -> Array:
    if isinstance(fitted, bool):
        return np.full(X.shape[0] if hasattr(X, "shape") else len(X), 1e3 if fitted else -1e3)
    scores = _scores(fitted, X)
    return scores if scores.ndim == 1 else scores[:, 1] - scores[:, 0]


def _scores(fitted: Any, X: Any) -> Array:
    if hasattr(fitted, "decision_function"):
        return np.asarray(fitted.decision_function(X))
    if hasattr(fitted, "predict_log_proba"):
        return np.asarray(fitted.predict_log_proba(X)).clip(min=-1e3)
    return np.asarray(fitted.predict_proba(X))


def _beside(X: Any, answers: Array) -> Any:
    return (
        sparse.hstack([X, answers], format="csr") if sparse.issparse(X) else np.hstack([X, answers])
    )
