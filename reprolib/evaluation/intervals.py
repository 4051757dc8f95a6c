"""95% intervals by a percentile bootstrap over cases (Efron and Tibshirani, 1993)."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from reprolib.arrays import Array
from reprolib.errors import InputError

_CELLS_AT_ONCE = 2_000_000


class Estimate(NamedTuple):
    """A value with the ends of its 95% interval. What is undefined is NaN."""

    value: float
    low: float
    high: float

    def __repr__(self) -> str:
        return f"{self.value:.3f} [{self.low:.3f}, {self.high:.3f}]"


def verdict(difference: Estimate) -> str:
    """Judge the finding "this difference is above zero" by its paired interval.

    >>> verdict(Estimate(0.03, -0.01, 0.07))
    'inconclusive'
    """
    if difference.low > 0:
        return "holds"
    return "does not hold" if difference.high < 0 else "inconclusive"


def ratio(numerator: ArrayLike, denominator: ArrayLike, *, empty: float = np.nan) -> Array:
    """Divide element by element, giving ``empty`` where the denominator is zero."""
    top, bottom = np.broadcast_arrays(np.asarray(numerator, float), np.asarray(denominator, float))
    quotient = np.full(top.shape, float(empty))
    return np.asarray(np.divide(top, bottom, out=quotient, where=bottom != 0))


def bootstrap(
    counts: ArrayLike,
    statistic: Callable[[Array], ArrayLike],
    *,
    groups: ArrayLike | None = None,
    samples: int = 1000,
    random_state: int = 0,
) -> Estimate:
    """The interval of a statistic of counts that add up over cases.

    ``counts`` has a row for each item, and ``groups`` names each item's case; without it, each
    item is a case. ``statistic`` gets the totals of many resamples, stacked on the first axis.
    For a paired difference, put both systems' counts side by side.

    >>> right_and_seen = [[8, 10], [5, 10], [9, 10], [6, 10]]
    >>> bootstrap(right_and_seen, lambda totals: totals[:, 0] / totals[:, 1])
    0.700 [0.525, 0.850]
    """
    rows = np.asarray(counts, dtype=float)
    if not len(rows):
        return Estimate(np.nan, np.nan, np.nan)
    flat = rows.reshape(len(rows), -1)
    if groups is not None:
        flat = pd.DataFrame(flat).groupby(case_codes(groups, len(rows))).sum().to_numpy()

    def of_totals(totals: Array) -> Array:
        return np.asarray(statistic(totals.reshape(-1, *rows.shape[1:])), dtype=float)

    value = of_totals(flat.sum(axis=0)).item()
    # Cases with equal counts are interchangeable, so a million items cost no more than their kinds.
    kinds, frequencies = _distinct_rows(flat)
    draws = resample(frequencies, samples=samples, random_state=random_state)
    resampled = np.concatenate([of_totals(weights @ kinds) for weights in draws])
    return percentile_interval(value, resampled if len(flat) > 1 else [])


def bootstrap_cases(
    statistic: Callable[[Array], float],
    groups: ArrayLike,
    *,
    samples: int = 1000,
    random_state: int = 0,
) -> Estimate:
    """The interval of any statistic, such as a median, that takes the indices of rows.

    >>> kappas = np.array([0.2, 0.5, 0.6, 0.7, 1.0])
    >>> bootstrap_cases(lambda rows: np.median(kappas[rows]), groups=range(5))
    0.600 [0.200, 1.000]
    """
    cases = case_codes(groups)
    if not len(cases):
        return Estimate(np.nan, np.nan, np.nan)
    rows, ones = np.arange(len(cases)), np.ones(cases.max() + 1, dtype=int)
    resampled = [
        statistic(np.repeat(rows, times[cases]))
        for weights in resample(ones, samples=samples, random_state=random_state)
        for times in weights
    ]
    return percentile_interval(statistic(rows), resampled if len(ones) > 1 else [])


def mean_interval(
    values: ArrayLike, *, groups: ArrayLike | None = None, random_state: int = 0
) -> Estimate:
    """The mean of the defined values. Give it differences for a paired interval.

    >>> mean_interval([1, 0, 1, 1, np.nan]).value
    0.75
    """
    scores = np.asarray(values, dtype=float)
    defined = ~np.isnan(scores)
    counts = np.column_stack([np.where(defined, scores, 0), defined])
    return bootstrap(
        counts, lambda sums: ratio(sums[:, 0], sums[:, 1]), groups=groups, random_state=random_state
    )


def resample(frequencies: Array, *, samples: int, random_state: int) -> Iterator[Array]:
    """How often each kind of case is drawn: a row a resample, in blocks that fit in memory."""
    generator = np.random.default_rng(random_state)
    total, block = int(frequencies.sum()), max(1, _CELLS_AT_ONCE // len(frequencies))
    for done in range(0, samples, block):
        yield generator.multinomial(total, frequencies / total, size=min(block, samples - done))


def percentile_interval(value: float, resampled: ArrayLike) -> Estimate:
    """A value between the 2.5th and 97.5th percentiles of its defined resamples."""
    values = np.asarray(resampled, dtype=float)
    values = values[~np.isnan(values)]
    if np.isnan(value) or not len(values):
        return Estimate(float(value), np.nan, np.nan)
    return Estimate(float(value), *np.percentile(values, [2.5, 97.5]).tolist())


def case_codes(groups: ArrayLike, items: int | None = None) -> Array:
    """Number the cases from zero, in the order of their first item."""
    codes: Array = pd.factorize(pd.Series(groups), use_na_sentinel=False)[0]
    if items is not None and len(codes) != items:
        raise InputError(f"{len(codes)} groups were given for {items} items")
    return codes


def _distinct_rows(rows: Array) -> tuple[Array, Array]:
    # In order of appearance, so that a change in a last digit cannot reorder the draws.
    codes = case_codes(pd.util.hash_pandas_object(pd.DataFrame(rows), index=False))
    _, first, frequencies = np.unique(codes, return_index=True, return_counts=True)
    return rows[first], frequencies
