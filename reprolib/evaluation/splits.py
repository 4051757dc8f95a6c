"""Splits that keep all the items of a case on one side, and predictions for the other side."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.evaluation.intervals import case_codes
from reprolib.parallel import cached_map

Fold: TypeAlias = tuple[Array, Array]  # the rows to train on, and the rows to test on


def split_cases(
    groups: ArrayLike, shares: Sequence[float], *, random_state: int = 0
) -> list[Array]:
    """The row indices of parts with these ``shares`` of the cases; ``groups`` has each row's.

    >>> train, test = split_cases(list("aabbccdd"), [0.75, 0.25])
    >>> len(train), len(test)
    (6, 2)
    """
    cases = case_codes(groups)
    count = len(np.unique(cases))
    ends = np.round(np.cumsum(shares) / np.sum(shares) * count)
    if np.any(np.diff(ends, prepend=0) < 1):
        needed = int(np.ceil(np.sum(shares) / np.min(shares)))
        raise InputError(f"this split needs at least {needed} cases, and there are {count}")
    ranks = np.random.default_rng(random_state).permutation(count)
    parts = np.searchsorted(ends, ranks, side="right")[cases]
    return [np.flatnonzero(parts == part) for part in range(len(shares))]


def case_folds(
    groups: ArrayLike, folds: int = 5, *, pool: ArrayLike | None = None, random_state: int = 0
) -> list[Fold]:
    """The (train, test) row indices of each fold; scikit-learn takes the list as ``cv``.

    Args:
        groups: Each row's case, or thread.
        folds: The number of folds.
        pool: The cases of other rows to train on. ``train`` then indexes those.
        random_state: The seed that deals cases into folds.

    >>> [len(test) for train, test in case_folds(list("aabbcc"), 3)]
    [2, 2, 2]
    """
    tests = split_cases(groups, [1] * folds, random_state=random_state)
    tested = pd.Series(groups)
    trained = tested if pool is None else pd.Series(pool)
    return [(np.flatnonzero(~trained.isin(tested.iloc[test])), test) for test in tests]


def repeated_folds(
    groups: ArrayLike, *, folds: int = 10, repeats: int = 3, share: float = 1, random_state: int = 0
) -> list[Fold]:
    """:func:`case_folds`, dealt anew for each of ``repeats``, training on a ``share`` of rows.

    >>> [len(train) for train, test in repeated_folds(range(8), folds=2, repeats=2, share=0.5)]
    [2, 2, 2, 2]
    """
    generator = np.random.default_rng(random_state)
    return [
        (np.sort(generator.permutation(train)[: round(share * len(train))]), test)
        for repeat in range(repeats)
        for train, test in case_folds(groups, folds, random_state=random_state + repeat)
    ]


def out_of_fold(
    model: Any,
    X: Any,
    y: Any = None,
    *,
    folds: Iterable[Fold],
    predict: str | Callable[[Any, Any], Any] = "predict",
    cache: bool = False,
) -> list[Any]:
    """For each fold, what a clone of the model, fitted on its train rows, says of its test rows.

    Args:
        model: An estimator. It is left unfitted.
        X: A list, array, sparse matrix or DataFrame with a row for each item.
        y: Their labels, unless the model is fitted on ``X`` alone.
        folds: (train, test) row indices, as from :func:`case_folds`.
        predict: A method's name, or a function of the fitted model and the test rows of ``X``.
        cache: Run the folds in parallel, and keep their results on disk.

    >>> from sklearn.dummy import DummyRegressor
    >>> out_of_fold(DummyRegressor(), [[0], [0]], [3, 5], folds=[([0], [1]), ([1], [0])])
    [array([3.]), array([5.])]
    """
    if cache:
        return cached_map(_predict_fold, folds, model=model, X=X, y=y, predict=predict)
    return [_predict_fold(fold, model=model, X=X, y=y, predict=predict) for fold in folds]


def _predict_fold(
    fold: Fold, *, model: Any, X: Any, y: Any, predict: str | Callable[[Any, Any], Any]
) -> Any:
    from sklearn.base import clone  # late: measuring agreement needs no scikit-learn

    train, test = fold
    training = [_rows(data, train) for data in (X, y) if data is not None]
    fitted, unseen = clone(model).fit(*training), _rows(X, test)
    return getattr(fitted, predict)(unseen) if isinstance(predict, str) else predict(fitted, unseen)


def _rows(data: Any, rows: Array) -> Any:
    if isinstance(data, Sequence):
        return [data[row] for row in rows]
    return data.iloc[rows] if isinstance(data, pd.DataFrame | pd.Series) else data[rows]
