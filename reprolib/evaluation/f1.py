"""F1 with intervals over cases, for one label an item or several."""

from collections.abc import Sequence
from functools import partial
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

    A label that is neither true nor predicted has no F1, and is left out of the average.

    Args:
        truth: A label for each item, or a 0/1 matrix with a column a label.
        predicted: The system's answers, in the same shape.
        groups: Each item's case. Without it, each item is a case.
        labels: The labels, or a matrix's columns, to average over. By default, all.
        average: "macro", "weighted" (by true items) or "micro".
        random_state: The seed of the bootstrap.

    >>> f1_interval(list("IIRR"), list("IRRR"), labels=["R"]).value
    0.8
    """
    counts = f1_counts(truth, predicted, labels=labels)
    f1 = partial(f1_from_counts, average=average)
    return bootstrap(counts, f1, groups=groups, random_state=random_state)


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
    """The ``first`` system's F1 minus the ``second``'s, both on the same resampled cases.

    The other arguments are those of :func:`f1_interval`.
    """
    if labels is None and np.ndim(truth) == 1:
        labels = _labels_in(truth, first, second)
    counts = np.stack([f1_counts(truth, system, labels=labels) for system in (first, second)], 1)

    def difference(totals: Array) -> Array:
        f1 = f1_from_counts(totals, average=average)
        return np.asarray(f1[:, 0] - f1[:, 1])

    return bootstrap(counts, difference, groups=groups, random_state=random_state)


def f1_counts(
    truth: ArrayLike, predicted: ArrayLike, *, labels: Sequence[Any] | None = None
) -> Array:
    """Items x ``labels`` x (hit, true, predicted), each true or false. They add up over items.

    ``truth`` and ``predicted`` are as for :func:`f1_interval`.

    >>> f1_counts(list("IIRR"), list("IRRR")).sum(axis=0).tolist()
    [[1, 2, 1], [2, 2, 3]]
    """
    true, guess = np.asarray(truth), np.asarray(predicted)
    if true.shape != guess.shape:
        raise InputError(f"labels and predictions differ in shape: {[true.shape, guess.shape]}")
    if true.ndim == 1:
        classes = np.asarray(_labels_in(true, guess) if labels is None else labels)
        true, guess = true[:, None] == classes, guess[:, None] == classes
    else:
        columns = slice(None) if labels is None else list(labels)
        true, guess = true[:, columns].astype(bool), guess[:, columns].astype(bool)
    return np.stack([true & guess, true, guess], axis=-1)


def f1_from_counts(totals: ArrayLike, *, average: Average | None = "macro") -> Array:
    """F1 from ``totals`` whose last two axes are labels x (hits, true, predicted).

    With no ``average``, each label keeps its own F1, which is 0 if it never occurs.

    >>> f1_from_counts([[1, 2, 2], [2, 2, 3]], average=None).tolist()
    [0.5, 0.8]
    """
    hits, true, predicted = np.moveaxis(np.asarray(totals, dtype=float), -1, 0)
    scores = ratio(2 * hits, true + predicted, empty=0)
    if average is None:
        return scores
    weights = {"macro": true + predicted > 0, "weighted": true, "micro": true + predicted}[average]
    return ratio((scores * weights).sum(axis=-1), weights.sum(axis=-1))


def _labels_in(*answers: ArrayLike) -> list[Any]:
    return list(np.unique(np.concatenate([np.ravel(labels) for labels in answers])))
