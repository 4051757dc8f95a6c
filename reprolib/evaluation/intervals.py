"""95% intervals by a percentile bootstrap over cases (Efron and Tibshirani, 1993)."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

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

    def __sub__(self, constant: float) -> "Estimate":
        """The lead over a fixed number, such as chance or a paper's figure."""
        if isinstance(constant, Estimate):
            raise TypeError("two intervals do not give that of a difference: use a paired one")
        return Estimate(self.value - constant, self.low - constant, self.high - constant)

    def __rsub__(self, constant: float) -> "Estimate":
        return Estimate(constant - self.value, constant - self.high, constant - self.low)


def estimate_table(estimates: Mapping[Any, Estimate], *names: str) -> pd.DataFrame:
    """A row for each of the ``estimates``, with the parts of its key in the columns ``names``.

    >>> estimate_table({("bva", "forest"): Estimate(0.5, 0.4, 0.6)}, "corpus", "model")
      corpus   model  value  low  high
    0    bva  forest    0.5  0.4   0.6
    """
    rows = [(*key, *found) if len(names) > 1 else (key, *found) for key, found in estimates.items()]
    return pd.DataFrame(rows, columns=[*names, *Estimate._fields])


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

    Args:
        counts: A row for each item. For a paired difference, put two systems' side by side.
        statistic: Gets the totals of many resamples, stacked on the first axis.
        groups: Each item's case. Without it, each item is a case.
        samples: The number of resamples.
        random_state: The seed of the draws.

    >>> right_and_seen = [[8, 10], [5, 10], [9, 10], [6, 10]]
    >>> bootstrap(right_and_seen, lambda totals: totals[:, 0] / totals[:, 1])
    0.700 [0.525, 0.850]
    """
    rows = np.asarray(counts, dtype=float)
    if not len(rows):
        return Estimate(np.nan, np.nan, np.nan)
    cases = rows.reshape(len(rows), -1)
    if groups is not None:
        cases = pd.DataFrame(cases).groupby(case_codes(groups, len(rows))).sum().to_numpy()
    # Cases with equal counts are interchangeable, so a million items cost no more than their kinds.
    kinds, frequencies = _distinct_rows(cases)
    kinds = kinds.reshape(-1, *rows.shape[1:])
    found = bootstrap_many(
        kinds, statistic, frequencies=frequencies, samples=samples, random_state=random_state
    )
    return Estimate(*found.ravel().tolist())


def bootstrap_many(
    counts: Array,
    statistics: Callable[[Array], ArrayLike],
    *,
    frequencies: Array | None = None,
    samples: int = 1000,
    random_state: int = 0,
) -> Array:
    """Many statistics on the same resamples, with (value, low, high) on a last axis.

    Args:
        counts: A row for each case.
        statistics: Gets a stack of totals, and gives an array of statistics for each.
        frequencies: How many cases each row stands for, if not one.
        samples: The number of resamples.
        random_state: The seed of the draws.

    >>> bootstrap_many(np.array([[1, 4], [3, 4]]), lambda totals: totals / 2).tolist()
    [[2.0, 1.0, 3.0], [4.0, 4.0, 4.0]]
    """
    if frequencies is None:
        frequencies = np.ones(len(counts), dtype=int)

    def of_draws(times_drawn: Array) -> Array:
        totals = np.tensordot(times_drawn, counts, axes=1)
        return np.asarray(statistics(totals), dtype=float).reshape(len(totals), -1)

    values = np.asarray(statistics(np.tensordot(frequencies[None], counts, axes=1)), dtype=float)
    draws = resample(frequencies, samples=samples, random_state=random_state, width=counts[0].size)
    resampled = list(map(of_draws, draws))
    if not resampled:
        return np.stack([values[0], *np.full((2, *values[0].shape), np.nan)], axis=-1)
    intervals = list(map(percentile_interval, values.ravel(), np.vstack(resampled).T))
    return np.reshape(intervals, (*values[0].shape, 3))


def bootstrap_cases(
    statistic: Callable[[Array], float],
    groups: ArrayLike,
    *,
    samples: int = 1000,
    random_state: int = 0,
) -> Estimate:
    """The interval of any ``statistic``, such as a median, that takes the indices of rows.

    The other arguments are those of :func:`bootstrap`.

    >>> kappas = np.array([0.2, 0.5, 0.6, 0.7, 1.0])
    >>> bootstrap_cases(lambda rows: np.median(kappas[rows]), groups=range(5))
    0.600 [0.200, 1.000]
    """
    cases = case_codes(groups)
    if not len(cases):
        return Estimate(np.nan, np.nan, np.nan)
    rows = np.arange(len(cases))
    draws = resample_cases(cases, samples=samples, random_state=random_state)
    resampled = [statistic(np.repeat(rows, times_drawn)) for times_drawn in draws]
    return percentile_interval(statistic(rows), resampled)


def mean_interval(
    values: ArrayLike, *, groups: ArrayLike | None = None, random_state: int = 0
) -> Estimate:
    """The mean of the defined ``values``. Give it differences for a paired interval.

    The other arguments are those of :func:`bootstrap`.

    >>> mean_interval([1, 0, 1, 1, np.nan]).value
    0.75
    """
    scores = np.asarray(values, dtype=float)
    defined = ~np.isnan(scores)
    counts = np.column_stack([np.where(defined, scores, 0), defined])
    return bootstrap(
        counts, lambda sums: ratio(sums[:, 0], sums[:, 1]), groups=groups, random_state=random_state
    )


def resample(
    frequencies: Array, *, samples: int, random_state: int, width: int = 1
) -> Iterator[Array]:
    """How often each kind of case is drawn, a row a resample. One case alone gives no resamples.

    Rows come in blocks that fit in memory, even once each has become ``width`` totals.
    """
    cases = int(frequencies.sum())
    if cases < 2 or not samples:
        return
    block = max(1, _CELLS_AT_ONCE // max(len(frequencies), width))
    if samples <= block:
        yield _kept_draws(tuple(frequencies.tolist()), samples, random_state)
        return
    generator = np.random.default_rng(random_state)
    for done in range(0, samples, block):
        yield generator.multinomial(cases, frequencies / cases, size=min(block, samples - done))


@lru_cache(maxsize=8)  # a table's intervals mostly resample the same cases
def _kept_draws(frequencies: tuple[int, ...], samples: int, random_state: int) -> Array:
    cases, generator = sum(frequencies), np.random.default_rng(random_state)
    draws = generator.multinomial(cases, np.array(frequencies) / cases, size=samples)
    draws.flags.writeable = False
    return draws


def resample_cases(
    groups: ArrayLike, *, samples: int = 1000, random_state: int = 0
) -> Iterator[Array]:
    """For each resample, how often each item is drawn: as often as its case in ``groups``."""
    cases = case_codes(groups)
    once_each = np.ones(cases.max() + 1, dtype=int)
    for block in resample(once_each, samples=samples, random_state=random_state):
        yield from (times_drawn[cases] for times_drawn in block)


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
