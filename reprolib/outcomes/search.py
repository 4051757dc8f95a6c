"""A cross-validated random search that builds each fold's features once for all classifiers."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import ParameterGrid, ParameterSampler, StratifiedKFold
from sklearn.utils import _safe_indexing

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.parallel import cached_map

Settings = dict[str, Any]
Split = tuple[Array, Array]


class Tunable(NamedTuple):
    """An estimator with the values to try for each of its parameters."""

    estimator: BaseEstimator
    ranges: Mapping[str, Sequence[Any]] = {}


class Trial(NamedTuple):
    """One classifier with one setting of the features and one of its own."""

    classifier: str
    features: Settings
    settings: Settings


def random_search(
    X: Any,
    y: Array,
    features: Tunable,
    classifiers: Mapping[str, Tunable],
    *,
    candidates: int = 10,
    folds: int = 10,
    random_state: int = 0,
) -> pd.DataFrame:
    """The mean accuracy of each classifier's candidates, a row each.

    The candidates, folds and scores are those of scikit-learn's ``RandomizedSearchCV`` on a
    ``Pipeline`` with the steps ``features`` and ``classifier``, and shuffled stratified folds.

    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> from sklearn.preprocessing import StandardScaler
    >>> X, y = [[0], [1], [2], [7], [8], [9]], np.array([0, 0, 0, 1, 1, 1])
    >>> nearest = {"k-NN": Tunable(KNeighborsClassifier(), {"n_neighbors": [1, 4]})}
    >>> random_search(X, y, Tunable(StandardScaler()), nearest, folds=3)[["settings", "accuracy"]]
                 settings  accuracy
    0  {'n_neighbors': 1}       1.0
    1  {'n_neighbors': 4}       0.5
    """
    if (rarest := np.unique(y, return_counts=True)[1].min()) < folds:
        raise InputError(f"{folds} folds need as many cases of each outcome, and one has {rarest}")
    trials = [
        trial
        for name, classifier in classifiers.items()
        for trial in _draw(name, features, classifier, candidates, random_state)
    ]
    splits = list(StratifiedKFold(folds, shuffle=True, random_state=random_state).split(y, y))
    results = _run(trials, splits, X, y, features, classifiers)
    accuracy = [
        np.mean(
            [np.mean(guess == y[test]) for (guess, _), (_, test) in zip(each, splits, strict=True)]
        )
        for each in results
    ]
    return pd.DataFrame(trials).assign(accuracy=accuracy)


def search_and_test(
    X: Any,
    y: Array,
    features: Tunable,
    classifiers: Mapping[str, Tunable],
    *,
    split: Split,
    candidates: int = 10,
    folds: int = 10,
    random_state: int = 0,
) -> pd.DataFrame:
    """Search on the training side of ``split``, then give each classifier's best one test.

    A row a classifier: its settings, their cross-validated ``accuracy``, and its ``predicted``
    labels and ``scores`` for the test side. This is the paper's §3.6.
    """
    train = split[0]
    options = {"candidates": candidates, "folds": folds, "random_state": random_state}
    tried = random_search(_safe_indexing(X, train), y[train], features, classifiers, **options)
    best = tried.loc[tried.groupby("classifier", sort=False)["accuracy"].idxmax()]
    trials = [Trial(*row) for row in best[list(Trial._fields)].itertuples(index=False)]
    tested = [each[0] for each in _run(trials, [split], X, y, features, classifiers)]
    return best.reset_index(drop=True).join(pd.DataFrame(tested, columns=["predicted", "scores"]))


def _draw(name: str, features: Tunable, classifier: Tunable, count: int, seed: int) -> list[Trial]:
    space = {f"features__{key}": values for key, values in features.ranges.items()}
    space |= {f"classifier__{key}": values for key, values in classifier.ranges.items()}
    drawn = ParameterSampler(space, min(count, len(ParameterGrid(space))), random_state=seed)
    return [
        Trial(
            name,
            {key: values[f"features__{key}"] for key in features.ranges},
            {key: values[f"classifier__{key}"] for key in classifier.ranges},
        )
        for values in drawn
    ]


def _run(
    trials: Sequence[Trial],
    splits: Sequence[Split],
    X: Any,
    y: Array,
    features: Tunable,
    classifiers: Mapping[str, Tunable],
) -> list[list[tuple[Array, Array]]]:
    """Each trial's labels and scores on each split. Trials with equal features share one task."""
    sharing: dict[str, list[int]] = {}
    for index, trial in enumerate(trials):
        sharing.setdefault(repr(trial.features), []).append(index)
    groups = [group for group in sharing.values() for _ in splits]
    tasks = [
        (split, [trials[index] for index in group])
        for group in sharing.values()
        for split in splits
    ]
    estimators = {name: classifier.estimator for name, classifier in classifiers.items()}
    done = cached_map(_fit, tasks, X=X, y=y, features=features.estimator, classifiers=estimators)
    results: list[list[tuple[Array, Array]]] = [[] for _ in trials]
    for group, predictions in zip(groups, done, strict=True):
        for index, prediction in zip(group, predictions, strict=True):
            results[index].append(prediction)
    return results


def _fit(
    task: tuple[Split, list[Trial]],
    *,
    X: Any,
    y: Array,
    features: BaseEstimator,
    classifiers: Mapping[str, BaseEstimator],
) -> list[tuple[Array, Array]]:
    (train, test), trials = task
    transformer = clone(features).set_params(**trials[0].features)
    seen = transformer.fit_transform(_safe_indexing(X, train), y[train])
    unseen = transformer.transform(_safe_indexing(X, test))
    predictions = []
    for trial in trials:
        model = clone(classifiers[trial.classifier]).set_params(**trial.settings)
        with warnings.catch_warnings():  # a candidate that does not settle is judged by its score
            warnings.simplefilter("ignore", ConvergenceWarning)
            model.fit(seen, y[train])
        if hasattr(model, "decision_function"):
            scores = model.decision_function(unseen)
        else:
            scores = model.predict_proba(unseen)[:, -1]
        predictions.append((model.predict(unseen), scores))
    return predictions
