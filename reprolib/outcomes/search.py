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
from reprolib.evaluation.splits import Fold
from reprolib.parallel import cached_map

Settings = dict[str, Any]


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

    Args:
        X: The input of ``features``, a row a case.
        y: Each case's label.
        features: The transformer, with its ranges.
        classifiers: Each classifier by name, with its ranges.
        candidates: How many settings to draw for each classifier.
        folds: How many folds score each candidate.
        random_state: The seed of the candidates and the folds.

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
    accuracy = []
    for by_split in results:
        tests = zip(by_split, splits, strict=True)
        accuracy.append(np.mean([np.mean(labels == y[test]) for (labels, _), (_, test) in tests]))
    return pd.DataFrame(trials).assign(accuracy=accuracy)


def search_and_test(
    X: Any,
    y: Array,
    features: Tunable,
    classifiers: Mapping[str, Tunable],
    *,
    split: Fold,
    candidates: int = 10,
    folds: int = 10,
    random_state: int = 0,
) -> pd.DataFrame:
    """Search on the training side of ``split``, then give each classifier's best one test.

    A row a classifier: its settings, their cross-validated ``accuracy``, and its ``predicted``
    labels and ``scores`` for the test side. This is the paper's §3.6.

    Args:
        split: The training rows and the test rows. The rest are as in :func:`random_search`.
    """
    train = split[0]
    options = {"candidates": candidates, "folds": folds, "random_state": random_state}
    tried = random_search(_safe_indexing(X, train), y[train], features, classifiers, **options)
    best = tried.loc[tried.groupby("classifier", sort=False)["accuracy"].idxmax()]
    trials = [Trial(*row) for row in best[list(Trial._fields)].itertuples(index=False)]
    tested = [each[0] for each in _run(trials, [split], X, y, features, classifiers)]
    return best.reset_index(drop=True).join(pd.DataFrame(tested, columns=["predicted", "scores"]))


def cross_test(
    X: Any,
    y: Array,
    features: Tunable,
    classifiers: Mapping[str, Tunable],
    *,
    splits: Sequence[Fold],
    settings: Mapping[str, Settings] = {},
    search: Mapping[str, int] | None = None,
) -> pd.DataFrame:
    """1 where a classifier got a row right, and 0 where not. A column for each classifier.

    Args:
        splits: Folds that test each row once.
        settings: The settings of ``features`` for those classifiers that have their own.
        search: Options of :func:`search_and_test`, to choose all settings anew in each fold.
            The rest are as in :func:`random_search`.
    """
    if search:
        found = [search_and_test(X, y, features, classifiers, split=s, **search) for s in splits]
        predicted = list(zip(*(best["predicted"] for best in found), strict=True))
    else:
        trials = [Trial(name, settings.get(name, {}), {}) for name in classifiers]
        results = _run(trials, splits, X, y, features, classifiers)
        predicted = [tuple(labels for labels, _ in by_split) for by_split in results]
    tested = np.concatenate([test for _, test in splits])
    right = np.column_stack([np.concatenate(labels) == y[tested] for labels in predicted])
    return pd.DataFrame(right, tested, list(classifiers), dtype=float).sort_index()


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
    splits: Sequence[Fold],
    X: Any,
    y: Array,
    features: Tunable,
    classifiers: Mapping[str, Tunable],
) -> list[list[tuple[Array, Array]]]:
    """Each trial's labels and scores on each split. Trials with equal features share one task."""
    by_features: dict[str, list[Trial]] = {}
    for trial in trials:
        by_features.setdefault(repr(trial.features), []).append(trial)
    tasks = [(split, group) for group in by_features.values() for split in splits]
    estimators = {name: classifier.estimator for name, classifier in classifiers.items()}
    done = cached_map(_fit, tasks, X=X, y=y, features=features.estimator, classifiers=estimators)
    results: dict[int, list[tuple[Array, Array]]] = {id(trial): [] for trial in trials}
    for (_, group), predictions in zip(tasks, done, strict=True):
        for trial, prediction in zip(group, predictions, strict=True):
            results[id(trial)].append(prediction)
    return list(results.values())


def _fit(
    task: tuple[Fold, list[Trial]],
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
