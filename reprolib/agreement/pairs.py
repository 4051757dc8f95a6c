"""Cohen's kappa for every pair of annotators who share an item, and its mean (Light, 1971).

Only the pairs and labels that occur are held, so thousands of annotators who each rate a few items
cost no more than their ratings.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from reprolib.agreement.ratings import Coded, encode, estimates, sum_by
from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.evaluation.intervals import Estimate, ratio

MOST_COMPARISONS = 30_000_000
MOST_RESAMPLED_CELLS = 8000


class Pairs:
    """A *cell* is one label for one pair of annotators. It has four counts over their shared items:
    how often the first gave it, the second, and both, and the penalty for the first's use of it.
    """

    def __init__(self, coded: Coded, penalties: Array | None = None) -> None:
        if not affordable(coded):
            raise InputError("there are too many annotators on each item to compare every pair")
        self.coded, self.penalties, self.size = coded, penalties, len(coded.labels)
        tables = self._tables(np.arange(len(coded.item)))
        pair, first, second, _ = tables
        if penalties is None:
            self.cells = np.union1d(pair * self.size + first, pair * self.size + second)
        else:
            self.cells = (np.unique(pair)[:, None] * self.size + np.arange(self.size)).ravel()
        pairs, self.starts, self.pair = np.unique(
            self.cells // self.size, return_index=True, return_inverse=True
        )
        self.first, self.second = np.divmod(pairs, len(coded.annotators))
        self.totals = self._count(*tables)

    def by_group(self, groups: Array) -> Iterator[Array]:
        """The counts of every cell, for each group of items."""
        of_rating = groups[self.coded.item]
        ends = np.bincount(of_rating).cumsum()
        for rows in np.split(np.argsort(of_rating, kind="stable"), ends[:-1]):
            yield self._count(*self._tables(rows))

    def shared(self, counts: Array) -> Array:
        """The number of items that each pair shares."""
        return self._by_pair(counts[..., 0, :])

    def observed(self, counts: Array) -> Array:
        """The share of its items on which each pair agrees."""
        return ratio(self._by_pair(counts[..., 2, :]), self.shared(counts))

    def kappas(self, counts: Array) -> Array:
        """Each pair's kappa over all labels."""
        first, second, _, penalty = np.moveaxis(counts, -2, 0)
        items = self.shared(counts)
        if self.penalties is None:
            against = items[..., self.pair] - second
        else:
            against = (second.reshape(-1, self.size) @ self.penalties).reshape(second.shape)
        return 1 - ratio(self._by_pair(penalty) * items, self._by_pair(first * against))

    def label_kappas(self, counts: Array) -> Array:
        """Each cell's kappa: its label against the rest."""
        first, second, both, _ = np.moveaxis(counts, -2, 0)
        items = self.shared(counts)[..., self.pair]
        expected = first * (items - second) + second * (items - first)
        return 1 - ratio((first + second - 2 * both) * items, expected)

    def means(self, counts: Array) -> Array:
        """For a stack of counts, the mean of the defined kappas: overall, then for each label."""
        kappas = np.hstack([self.kappas(counts), self.label_kappas(counts)]).T
        groups = np.concatenate([np.zeros(len(self.first), int), 1 + self.cells % self.size])
        found = ratio(sum_by(groups, np.nan_to_num(kappas)), sum_by(groups, 1.0 - np.isnan(kappas)))
        return found.T

    def batch_counts(self, samples: int, random_state: int) -> Array:
        """The counts to resample, or just their totals where there are too many for that."""
        if not samples or len(self.cells) > MOST_RESAMPLED_CELLS:
            return self.totals[None]
        batches = self.coded.batches(random_state)
        return np.fromiter(self.by_group(batches), (float, self.totals.shape), batches.max() + 1)

    def _by_pair(self, values: Array) -> Array:
        return np.add.reduceat(values, self.starts, axis=-1)

    def _tables(self, rows: Array) -> tuple[Array, Array, Array, Array]:
        """The filled entries of each pair's confusion table: pair, both labels and count."""
        coded = self.coded
        item = np.unique(coded.item[rows], return_inverse=True)[1]
        choices = coded.annotator[rows] * self.size + coded.label[rows]
        choices, column = np.unique(choices, return_inverse=True)
        chosen = sparse.csr_array((np.ones(len(rows), np.int32), (item, column)))
        together = (chosen.T @ chosen).tocoo()
        upper = together.row < together.col
        one, first = np.divmod(choices[together.row[upper]], self.size)
        other, second = np.divmod(choices[together.col[upper]], self.size)
        return one * len(coded.annotators) + other, first, second, together.data[upper]

    def _count(self, pair: Array, first: Array, second: Array, count: Array) -> Array:
        row = np.searchsorted(self.cells, pair * self.size + first)
        column = np.searchsorted(self.cells, pair * self.size + second)
        cost = first != second if self.penalties is None else self.penalties[first, second]
        parts = (row, count), (column, count), (row, count * (row == column)), (row, count * cost)
        return np.array([np.bincount(at, amount, len(self.cells)) for at, amount in parts])


def affordable(coded: Coded) -> bool:
    """Whether the confusion tables of all pairs fit in memory."""
    comparisons = int((np.bincount(coded.item) ** 2).sum())
    entries = (len(coded.annotators) * len(coded.labels)) ** 2
    return min(comparisons, entries) <= MOST_COMPARISONS


def kappa_by_document(ratings: pd.DataFrame) -> pd.DataFrame:
    """Cohen's kappa within each document, as in Table 2 of Xu et al. (2020).

    There is a row for each document and pair of annotators, and a column for each label against
    the rest, then ``overall``. A label that neither of the pair used has an undefined kappa.

    >>> ratings = pd.DataFrame(
    ...     {"item": [1, 2, 3, 4] * 2, "annotator": list("aaaabbbb"), "label": list("INRNINNN")}
    ... ).assign(document=["x", "x", "y", "y"] * 2)
    >>> kappa_by_document(ratings).reset_index()
      document first second    I    N    R  overall
    0        x     a      b  1.0  1.0  NaN      1.0
    1        y     a      b  NaN  0.0  0.0      0.0
    """
    if "document" not in ratings:
        raise InputError("the ratings have no column 'document'")
    coded = encode(ratings)
    pairs, names = Pairs(coded), np.array(coded.annotators, dtype=object)
    index: list[tuple[Any, Any, Any]] = []
    rows = []
    for document, counts in zip(coded.documents, pairs.by_group(coded.case), strict=True):
        kappas = np.full((len(pairs.first), pairs.size + 1), np.nan)
        kappas[pairs.pair, pairs.cells % pairs.size] = pairs.label_kappas(counts)
        kappas[:, -1] = pairs.kappas(counts)
        met = pairs.shared(counts) > 0
        rows.append(kappas[met])
        both = zip(names[pairs.first[met]], names[pairs.second[met]], strict=True)
        index += [(document, *pair) for pair in both]
    return pd.DataFrame(
        np.vstack(rows),
        index=pd.MultiIndex.from_tuples(index, names=["document", "first", "second"]),
        columns=[*coded.labels, "overall"],
    )


def kappa_difference(
    ratings: pd.DataFrame, label: Any, other: Any, *, samples: int = 1000, random_state: int = 0
) -> Estimate:
    """How much higher the mean kappa is for ``label`` than for ``other``, with a paired interval.

    >>> ratings = pd.DataFrame(
    ...     {"item": [1, 2, 3, 4] * 2, "annotator": list("aaaabbbb"), "label": list("INRNINNN")}
    ... )
    >>> kappa_difference(ratings, "I", "R").value
    1.0
    """
    coded = encode(ratings)
    if unknown := [name for name in (label, other) if name not in coded.labels]:
        raise InputError(f"no item with two ratings has the label {unknown[0]!r}")
    pairs = Pairs(coded)

    def difference(counts: Array) -> Array:
        means = pairs.means(counts)[:, 1:]
        return np.asarray(means[:, coded.labels.index(label)] - means[:, coded.labels.index(other)])

    counts = pairs.batch_counts(samples, random_state)
    found = estimates(counts, difference, samples=samples, random_state=random_state)
    return Estimate(*found.tolist())
