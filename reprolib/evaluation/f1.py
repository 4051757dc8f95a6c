"""F1 with intervals over cases, for one label an item or several."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.evaluation.intervals import Estimate, bootstrap, ratio

Average = Literal["macro", "weighted", "micro"]


def f1_interval(
    truth: ArrayLike,
    predicted: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    labels: Sequence[Any] | None = None,
    average: Average = "macro",
    random_state: int = 0,
) -> Estimate:
    """F1 averaged over ``labels``; name one label for its own F1.

    Inputs are labels, or 0/1 matrices with a column a label (``labels`` then indexes columns).
    A label that is neither true nor predicted has no F1, and is left out of the average.

    >>> f1_interval(list("IIRR"), list("IRRR"), labels=["R"]).value
    0.8
    """
    counts = _counts(truth, [predicted], labels)
    return bootstrap(
        counts, lambda totals: _f1(totals[:, 0], average), groups=groups, random_state=random_state
    )


def f1_difference(
    truth: ArrayLike,
    first: ArrayLike,
    second: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    labels: Sequence[Any] | None = None,
    average: Average = "macro",
    random_state: int = 0,
) -> Estimate:
    """The first system's F1 minus the second's, both on the same resampled cases."""
    return bootstrap(
        _counts(truth, [first, second], labels),
        lambda totals: _f1(totals[:, 0], average) - _f1(totals[:, 1], average),
        groups=groups,
        random_state=random_state,
    )


def _counts(truth: ArrayLike, systems: list[ArrayLike], labels: Sequence[Any] | None) -> Array:
    """Items x systems x (hits, true, predicted) x labels."""
    arrays = [np.asarray(answers) for answers in (truth, *systems)]
    if any(array.shape != arrays[0].shape for array in arrays):
        raise InputError(f"labels and predictions differ in shape: {[a.shape for a in arrays]}")
    if arrays[0].ndim == 1:
        classes = np.unique(np.concatenate(arrays)) if labels is None else np.asarray(labels)
        true, *guesses = (array[:, None] == classes for array in arrays)
    else:
        columns = slice(None) if labels is None else list(labels)
        true, *guesses = (array[:, columns].astype(bool) for array in arrays)
    return np.stack([np.stack([true & guess, true, guess], axis=1) for guess in guesses], axis=1)


def _f1(totals: Array, average: Average) -> Array:
    hits, true, predicted = totals[:, 0], totals[:, 1], totals[:, 2]
    weights = {"macro": true + predicted > 0, "weighted": true, "micro": true + predicted}[average]
    scores = ratio(2 * hits, true + predicted, empty=0)
    return ratio((scores * weights).sum(axis=1), weights.sum(axis=1))
