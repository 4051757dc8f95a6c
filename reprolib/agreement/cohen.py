"""Cohen's kappa for two annotators (Cohen, 1960), plain or weighted (Cohen, 1968)."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from reprolib.agreement.ratings import deal, encode_labels
from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.evaluation import Estimate, bootstrap, ratio
from reprolib.evaluation.intervals import case_codes, percentile_interval, resample

NO_ITEMS = "no item has a rating from both"
ONE_LABEL = "both gave every item the same label, so chance alone explains their agreement"
MOST_COUNTS = 10_000_000
_POWERS = {"linear": 1, "quadratic": 2}
_BANDS = {0.2: "slight", 0.4: "fair", 0.6: "moderate", 0.8: "substantial"}


class Kappa(NamedTuple):
    """Kappa with its ingredients. Where it is undefined, it is NaN and ``reason`` says why."""

    value: float
    observed: float
    expected: float
    items: int
    dropped: int
    reason: str | None = None


def cohen_kappa(
    first: Iterable[Any],
    second: Iterable[Any],
    *,
    label: Hashable | None = None,
    weights: str | None = None,
    order: Sequence[Any] | None = None,
) -> Kappa:
    """Agreement beyond chance between two annotators' labels for the same items.

    Args:
        first: One annotator's labels. An item with None or NaN is dropped and counted.
        second: The other's labels.
        label: Score this label against all the rest.
        weights: "linear" or "quadratic", so that near misses cost less.
        order: The labels from lowest to highest, which weights need.

    >>> cohen_kappa("IINRRN", "INIRNN").value
    0.25
    >>> cohen_kappa(["I", "R", None, "C"], "IRRC")
    Kappa(value=1.0, observed=1.0, expected=0.333..., items=3, dropped=1, reason=None)
    >>> cohen_kappa("III", "III").reason
    'both gave every item the same label, so chance alone explains their agreement'
    """
    cells, rated, penalties = _cells(first, second, label, weights, order)
    observed, expected, items = _disagreement(
        np.bincount(cells, minlength=penalties.size), penalties
    )
    value = float(kappa_from_counts(observed, expected, items))
    return Kappa(
        value,
        observed=float(1 - ratio(observed, items * penalties.max())),
        expected=float(1 - ratio(expected, items**2 * penalties.max())),
        items=len(cells),
        dropped=len(rated) - len(cells),
        reason=(ONE_LABEL if items else NO_ITEMS) if np.isnan(value) else None,
    )


def kappa_interval(
    first: Iterable[Any],
    second: Iterable[Any],
    *,
    groups: ArrayLike | None = None,
    label: Hashable | None = None,
    weights: str | None = None,
    order: Sequence[Any] | None = None,
    samples: int = 1000,
    random_state: int = 0,
) -> Estimate:
    """Cohen's kappa with a 95% interval, resampling the documents in ``groups``, or else items.

    The other arguments are those of :func:`cohen_kappa` and ``evaluation.bootstrap``.

    >>> kappa_interval("IINRRN" * 50, "INIRNN" * 50)
    0.250 [0.1..., 0.3...]
    """
    cells, rated, penalties = _cells(first, second, label, weights, order)

    def kappa(tables: Array) -> Array:
        return kappa_from_counts(*_disagreement(tables, penalties))

    if groups is not None and len(cells):
        cases = case_codes(case_codes(groups, len(rated))[rated])
        size = len(penalties)
        if (cases.max() + 1) * size > MOST_COUNTS:
            cases = deal(cases, random_state)
        # For each case: how often each of the two gave each label, and the penalties.
        counts = np.zeros((cases.max() + 1, 2 * size + 1))
        np.add.at(counts, (cases, cells // size), 1)
        np.add.at(counts, (cases, size + cells % size), 1)
        counts[:, -1] = np.bincount(cases, penalties.ravel()[cells])

        def of_margins(totals: Array) -> Array:
            one, other, items = totals[:, :size], totals[:, size:-1], totals[:, :size].sum(axis=1)
            expected = chance_penalties(one, other, items, penalties).sum(axis=1)
            return kappa_from_counts(totals[:, -1], expected, items)

        return bootstrap(counts, of_margins, samples=samples, random_state=random_state)
    # Resampling items only refills the confusion table, so draw the tables themselves.
    table = np.bincount(cells, minlength=penalties.size)
    draws = resample(table, samples=samples, random_state=random_state)
    return percentile_interval(float(kappa(table)), np.hstack([[], *map(kappa, draws)]))


def landis_koch(kappa: float) -> str:
    """The name that Landis and Koch (1977) give a kappa, read to two decimals as they did.

    >>> landis_koch(0.37), landis_koch(0.602), landis_koch(float("nan"))
    ('fair', 'moderate', 'undefined')
    """
    if np.isnan(kappa):
        return "undefined"
    if (rounded := round(kappa, 2)) < 0:
        return "poor"
    return next((name for top, name in _BANDS.items() if rounded <= top), "almost perfect")


def kappa_from_counts(observed: Array, expected: Array, items: Array) -> Array:
    """Kappa is one minus the observed disagreement over that expected by chance.

    ``observed`` adds up the penalty of each item's two labels. ``expected`` adds it up for every
    label of the first annotator against every label of the second: ``items`` times as many pairs.
    """
    return 1 - ratio(observed * items, expected)


def chance_penalties(
    first: Array, second: Array, items: Array, penalties: Array | None = None
) -> Array:
    """Each label's part of the ``expected`` disagreement, from how often each annotator used it."""
    if penalties is None:  # every other label costs one
        return np.asarray(first * (items - second))
    against_second = second.reshape(-1, len(penalties)) @ penalties
    return np.asarray(first * against_second.reshape(second.shape))


def penalty_matrix(size: int, weights: str | None, order: Sequence[Any] | None) -> Array:
    """What it costs to confuse each label with each other one."""
    if weights is None:
        return 1 - np.eye(max(size, 2))
    if weights not in _POWERS:
        raise InputError(f"weights are 'linear' or 'quadratic', not {weights!r}")
    if order is None:
        raise InputError("weights need the order of the labels, from lowest to highest")
    ranks = np.arange(size, dtype=float)
    return np.asarray(np.abs(ranks[:, None] - ranks) ** _POWERS[weights])


def _cells(
    first: Iterable[Any],
    second: Iterable[Any],
    label: Hashable | None,
    weights: str | None,
    order: Sequence[Any] | None,
) -> tuple[Array, Array, Array]:
    """Each item's cell in the flattened confusion table, which items have one, and the costs."""
    one, other = (
        pd.Series(side if isinstance(side, np.ndarray | pd.Series) else list(side))
        for side in (first, second)
    )
    if len(one) != len(other):
        raise InputError(f"one annotator has {len(one)} ratings and the other {len(other)}")
    codes, labels = encode_labels(pd.concat([one, other]), order)
    codes = codes.reshape(2, -1)
    rated = (codes[0] >= 0) & (codes[1] >= 0)
    codes, size = codes[:, rated], len(labels)
    if label is not None:
        code = labels.index(label) if label in labels else -1
        codes, size = codes == code, 2  # 1 for the label, and 0 for the rest
    penalties = penalty_matrix(size, weights, order)
    return codes[0] * len(penalties) + codes[1], rated, penalties


def _disagreement(tables: Array, penalties: Array) -> tuple[Array, Array, Array]:
    """The arguments of :func:`kappa_from_counts`, for each flattened confusion table."""
    square = tables.reshape(*tables.shape[:-1], *penalties.shape).astype(float)
    first, second, items = square.sum(axis=-1), square.sum(axis=-2), square.sum(axis=(-2, -1))
    expected = chance_penalties(first, second, items, penalties).sum(axis=-1)
    return tables @ penalties.ravel(), expected, items
