"""The multi-label classifiers that Csányi and Orosz (2021) name.

Labels are a 0/1 table with a column a label. ``decision_function`` is above 0 for "yes".
"""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import logit
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.model_selection import KFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import ClassifierChain

from reprolib.arrays import Array
from reprolib.augment.subjects.thresholds import decide, tune_thresholds
from reprolib.evaluation import out_of_fold

_CERTAIN = 1e3  # a score that no threshold overturns
_SLIGHTEST_CHANCE = 1e-300  # log odds must be finite


class MultiLabel(ClassifierMixin, BaseEstimator):
    """A classifier that gives each case any number of labels."""

    def predict(self, X: Any) -> Array:
        """Whether each case in ``X`` has each label."""
        return np.asarray(self.decision_function(X) > 0)


class BinaryRelevance(MultiLabel):
    """A yes-or-no ``estimator`` for each label, which may be a pipeline with its own sampler.

    It is scikit-learn's ``OneVsRestClassifier``, except that a label which no training case has,
    or which all have, gets that answer with certainty.
    """

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: Any, y: Any) -> Self:
        """Fit on the cases ``X`` and their table of labels ``y``."""
        table = np.asarray(y, bool)
        self.varies_ = table.any(axis=0) & ~table.all(axis=0)
        self.constant_scores_ = np.where(table[0], _CERTAIN, -_CERTAIN)
        if self.varies_.any():
            self.estimator_ = self._fitted(X, table[:, self.varies_].astype(int))
        return self

    def decision_function(self, X: Any) -> Array:
        """For each case in ``X`` and each label, the estimator's score, or else its log odds."""
        scores = np.tile(self.constant_scores_, (X.shape[0] if sparse.issparse(X) else len(X), 1))
        if not self.varies_.any():
            return scores
        if hasattr(self.estimator_, "decision_function"):
            learnt = self.estimator_.decision_function(X).reshape(len(scores), -1)
        else:
            # For a lone label, the probability of "no" comes first.
            chances = self.estimator_.predict_proba(X)[:, -self.varies_.sum() :]
            learnt = logit(chances.astype(float).clip(_SLIGHTEST_CHANCE, np.nextafter(1, 0)))
        scores[:, self.varies_] = learnt
        return scores

    def _fitted(self, X: Any, table: Array) -> Any:
        return OneVsRestClassifier(self.estimator).fit(X, table)


class Chain(BinaryRelevance):
    """Classifier chains (Read et al., 2011): ``estimator`` also sees the commoner labels."""

    def _fitted(self, X: Any, table: Array) -> Any:
        commonest_first = np.argsort(-table.sum(axis=0), kind="stable")
        return ClassifierChain(self.estimator, order=commonest_first).fit(X, table)


class LabelPowerset(MultiLabel):
    """Each set of labels seen in training is one class for the ``estimator``."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: Any, y: Any) -> Self:
        """Fit on the cases ``X`` and their table of labels ``y``."""
        self.sets_, classes = np.unique(np.asarray(y, bool), axis=0, return_inverse=True)
        self.estimator_ = clone(self.estimator).fit(X, classes)
        return self

    def decision_function(self, X: Any) -> Array:
        """For each case in ``X``, how far the best set with a label leads the best without it."""
        scores = _class_scores(self.estimator_, X)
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
    """ML-kNN (Zhang and Zhou, 2007): Bayes' rule on how many of the nearest cases have a label.

    Args:
        n_neighbors: How many cases vote, the nearest by cosine.
        smoothing: What is added to every count.
    """

    def __init__(self, *, n_neighbors: int = 10, smoothing: float = 1.0) -> None:
        self.n_neighbors = n_neighbors
        self.smoothing = smoothing

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from vectors ``X`` and labels ``y`` the log odds of each number of votes."""
        self.cases_, self.labels_ = X, np.asarray(y, bool)
        self.k_ = min(self.n_neighbors, len(self.labels_) - 1)
        cosines = cosine_similarity(X)
        np.fill_diagonal(cosines, -np.inf)
        # Cases x labels x numbers of votes, true at the number that the case got.
        tallies = self._votes(cosines)[..., None] == np.arange(self.k_ + 1)
        joint = []
        for side in (self.labels_, ~self.labels_):
            seen = (tallies & side[..., None]).sum(axis=0) + self.smoothing
            prior = side.sum(axis=0) + self.smoothing
            joint.append(np.log(prior[:, None] * seen / seen.sum(axis=1, keepdims=True)))
        self.log_odds_ = joint[0] - joint[1]
        return self

    def decision_function(self, X: Any) -> Array:
        """The log odds of each label, for each vector in ``X``."""
        votes = self._votes(cosine_similarity(X, self.cases_))
        return np.asarray(self.log_odds_[np.arange(votes.shape[1]), votes])

    def _votes(self, cosines: Array) -> Array:
        nearest = np.argsort(-cosines, axis=1, kind="stable")[:, : self.k_]
        return np.asarray(self.labels_[nearest].sum(axis=1))


class TunedThreshold(MultiLabel):
    """Any of the above with thresholds tuned on held-out training cases, and at least one label.

    Args:
        estimator: A multi-label classifier with a ``decision_function``.
        cv: A number of folds, or a list of (train, validation) row indices.
        random_state: The seed of the folds.
    """

    def __init__(self, estimator: Any, *, cv: int | Iterable[Any] = 3, random_state: int = 0):
        self.estimator = estimator
        self.cv = cv
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Tune on folds of ``X`` and ``y``, then fit on all. ``validation_f1_`` is the tuned F1."""
        table, folds = np.asarray(y, bool), self.cv
        if isinstance(folds, int):
            folds = KFold(folds, shuffle=True, random_state=self.random_state).split(table)
        folds = list(folds)
        scores = out_of_fold(self.estimator, X, y, folds=folds, predict="decision_function")
        truth = [table[held_out] for _, held_out in folds]
        self.thresholds_, self.validation_f1_ = tune_thresholds(np.vstack(scores), np.vstack(truth))
        self.estimator_ = clone(self.estimator).fit(X, y)
        return self

    def decision_function(self, X: Any) -> Array:
        """The fitted estimator's scores for ``X``, untouched."""
        return np.asarray(self.estimator_.decision_function(X))

    def predict(self, X: Any) -> Array:
        """For each case in ``X``, the labels above their thresholds, and always the best one."""
        return decide(self.decision_function(X), self.thresholds_)


def _class_scores(fitted: Any, X: Any) -> Array:
    """A classifier's scores for each class, or else its log probabilities, or else plain ones."""
    if hasattr(fitted, "decision_function"):
        return np.asarray(fitted.decision_function(X))
    if hasattr(fitted, "predict_log_proba"):
        return np.asarray(fitted.predict_log_proba(X)).clip(min=-_CERTAIN)
    return np.asarray(fitted.predict_proba(X))
