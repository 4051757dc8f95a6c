"""Splits that keep all the items of a case on one side."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.evaluation.intervals import case_codes


def split_cases(
    groups: ArrayLike, shares: Sequence[float], *, random_state: int = 0
) -> list[Array]:
    """The row indices of each part, where ``groups`` names each row's case.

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
    groups: ArrayLike, folds: int = 5, *, random_state: int = 0
) -> list[tuple[Array, Array]]:
    """The (train, test) row indices of each fold; scikit-learn takes the list as ``cv``.

    >>> [len(test) for train, test in case_folds(list("aabbcc"), 3)]
    [2, 2, 2]
    """
    tests = split_cases(groups, [1] * folds, random_state=random_state)
    rows = np.arange(sum(map(len, tests)))
    return [(np.setdiff1d(rows, test), test) for test in tests]
