"""Cohen's kappa for every pair of annotators who share an item, and its mean (Light, 1971).

Only the pairs and labels that occur are held, so thousands of annotators who each rate a few items
cost no more than their ratings.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from reprolib.agreement.cohen import chance_penalties, kappa_from_counts
from reprolib.agreement.ratings import Encoded, encode, sum_by
from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.evaluation import Estimate, bootstrap_many, ratio

MOST_COMPARISONS = 30_000_000
MOST_ANNOTATORS_AN_ITEM = 500
MOST_RESAMPLED_CELLS = 8000


class Pairs:
    """The counts behind the kappas of all pairs.

    A *cell* is one label for one pair, numbered ``pair * labels + label``, so a pair's cells lie
    side by side. ``counts`` has a column for each cell and four rows, over the pair's shared items:
    how often the first gave the label, the second, and both, and the penalties where the first did.
    Counts add up over items, and may be stacked on further axes in front, as for resamples.
    """

    def __init__(self, encoded: Encoded, penalties: Array | None = None) -> None:
        if not within_limits(encoded):
            raise InputError("there are too many annotators on each item to compare every pair")
        self.encoded, self.penalties, self.labels = encoded, penalties, len(encoded.labels)
        confusions = self._confusions(np.arange(len(encoded.item)))
        pair, first, second, _ = confusions
        if penalties is None:
            self.cells = np.union1d(pair * self.labels + first, pair * self.labels + second)
        else:  # a product with the penalties needs every label, used or not
            self.cells = (np.unique(pair)[:, None] * self.labels + np.arange(self.labels)).ravel()
        pairs, self.first_cells, self.pair_of_cell = np.unique(
            self.cells // self.labels, return_index=True, return_inverse=True
        )
        self.label_of_cell = self.cells % self.labels
        self.first, self.second = np.divmod(pairs, len(encoded.annotators))
        self.totals = self._count(*confusions)

    def by_group(self, groups: Array) -> Iterator[Array]:
        """The counts of every cell, for each group of items."""
        of_rating = groups[self.encoded.item]
        ends = np.bincount(of_rating).cumsum()
        for rows in np.split(np.argsort(of_rating, kind="stable"), ends[:-1]):
            yield self._count(*self._confusions(rows))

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
        expected = chance_penalties(first, second, items[..., self.pair_of_cell], self.penalties)
        return kappa_from_counts(self._by_pair(penalty), self._by_pair(expected), items)

    def label_kappas(self, counts: Array) -> Array:
        """Each cell's kappa: its label against the rest."""
        first, second, both, _ = np.moveaxis(counts, -2, 0)
        items = self.shared(counts)[..., self.pair_of_cell]
        expected = chance_penalties(first, second, items) + chance_penalties(second, first, items)
        return kappa_from_counts(first + second - 2 * both, expected, items)

    def means(self, counts: Array) -> Array:
        """For a stack of counts, the mean of the defined kappas: overall, then for each label."""
        kappas = np.hstack([self.kappas(counts), self.label_kappas(counts)]).T
        column = np.concatenate([np.zeros(len(self.first), int), 1 + self.label_of_cell])
        defined = (~np.isnan(kappas)).astype(float)
        return ratio(sum_by(column, np.nan_to_num(kappas)), sum_by(column, defined)).T

    def batch_counts(self, samples: int, random_state: int) -> Array:
        """The counts to resample, or just their totals where there are too many for that."""
        if not samples or len(self.cells) > MOST_RESAMPLED_CELLS:
            return self.totals[None]
        batches = self.encoded.batches(random_state)
        return np.fromiter(self.by_group(batches), (float, self.totals.shape), batches.max() + 1)

    def _by_pair(self, values: Array) -> Array:
        return np.add.reduceat(values, self.first_cells, axis=-1)

    def _confusions(self, rows: Array) -> tuple[Array, Array, Array, Array]:
        """The filled entries of each pair's confusion table: pair, both labels and count.

        A *choice* is an annotator with a label. The Gram matrix of a 0/1 table of items by choices
        counts the items on which any two choices meet, and so holds every confusion table.
        """
        encoded = self.encoded
        item = np.unique(encoded.item[rows], return_inverse=True)[1]
        choice = encoded.annotator[rows] * self.labels + encoded.label[rows]
        choices, column = np.unique(choice, return_inverse=True)
        chosen = sparse.csr_array((np.ones(len(rows), np.int32), (item, column)))
        gram = sparse.triu(chosen.T @ chosen, k=1)  # each pair of annotators once
        one, first = np.divmod(choices[gram.row], self.labels)
        other, second = np.divmod(choices[gram.col], self.labels)
        return one * len(encoded.annotators) + other, first, second, gram.data

    def _count(self, pair: Array, first: Array, second: Array, count: Array) -> Array:
        """The four rows of counts, from entries of the confusion tables."""
        of_first = np.searchsorted(self.cells, pair * self.labels + first)
        of_second = np.searchsorted(self.cells, pair * self.labels + second)
        penalty = first != second if self.penalties is None else self.penalties[first, second]
        sums = [
            (of_first, count),
            (of_second, count),
            (of_first, np.where(first == second, count, 0)),
            (of_first, count * penalty),
        ]
        return np.array([np.bincount(cell, amount, len(self.cells)) for cell, amount in sums])


def within_limits(encoded: Encoded) -> bool:
    """Whether the confusion tables of all pairs fit in memory, and take linear time."""
    comparisons = int((np.bincount(encoded.item) ** 2).sum())
    entries = (len(encoded.annotators) * len(encoded.labels)) ** 2
    in_step = comparisons <= MOST_ANNOTATORS_AN_ITEM * len(encoded.item)
    return in_step and min(comparisons, entries) <= MOST_COMPARISONS


def against_the_others(encoded: Encoded, penalties: Array | None) -> pd.DataFrame:
    """Each annotator's Cohen's kappa with a random colleague on each item, lowest first."""
    who, item, label, votes = encoded.annotator, encoded.item, encoded.label, encoded.votes
    weight = 1 / (np.bincount(item)[item] - 1)  # an item's other ratings share one vote
    shape = len(encoded.annotators), len(encoded.labels)
    own = sparse.csr_array((np.ones(len(who)), (who, label)), shape=shape)
    with_own = sparse.csr_array((weight, (who, item))) @ votes
    others = with_own - sparse.csr_array((weight, (who, label)), shape=shape)
    items = np.bincount(who)
    agreed = np.bincount(who, (votes[item, label] - 1) * weight)
    if penalties is None:
        observed, expected = items - agreed, items**2 - own.multiply(others).sum(axis=1)
    else:
        observed = np.bincount(who, (votes @ penalties)[item, label] * weight)
        expected = own.multiply(others @ penalties).sum(axis=1)
    kappa = kappa_from_counts(observed, expected.round(6), items)  # so that none is exactly none
    table = pd.DataFrame(
        {"items": items, "observed": agreed / items, "value": kappa},
        index=pd.Index(encoded.annotators, name="annotator"),
    )
    return table.sort_values("value", kind="stable", key=lambda values: values.round(9))


def kappa_by_document(ratings: pd.DataFrame) -> pd.DataFrame:
    """Cohen's kappa within each document of the ``ratings``, as in Table 2 of Xu et al. (2020).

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
    encoded = encode(ratings)
    pairs, names = Pairs(encoded), np.array(encoded.annotators, dtype=object)
    index: list[tuple[Any, Any, Any]] = []
    rows = []
    for document, counts in zip(encoded.documents, pairs.by_group(encoded.case), strict=True):
        kappas = np.full((len(pairs.first), pairs.labels + 1), np.nan)
        kappas[pairs.pair_of_cell, pairs.label_of_cell] = pairs.label_kappas(counts)
        kappas[:, -1] = pairs.kappas(counts)
        met = pairs.shared(counts) > 0
        rows.append(kappas[met])
        both = zip(names[pairs.first[met]], names[pairs.second[met]], strict=True)
        index += [(document, *pair) for pair in both]
    return pd.DataFrame(
        np.vstack(rows),
        index=pd.MultiIndex.from_tuples(index, names=["document", "first", "second"]),
        columns=[*encoded.labels, "overall"],
    )


def kappa_difference(
    ratings: pd.DataFrame, label: Any, other: Any, *, samples: int = 1000, random_state: int = 0
) -> Estimate:
    """How much higher the mean kappa is for ``label`` than for ``other``, with a paired interval.

    ``ratings``, ``samples`` and ``random_state`` are as for ``measure_agreement``.

    >>> ratings = pd.DataFrame(
    ...     {"item": [1, 2, 3, 4] * 2, "annotator": list("aaaabbbb"), "label": list("INRNINNN")}
    ... )
    >>> kappa_difference(ratings, "I", "R").value
    1.0
    """
    encoded = encode(ratings)
    if unknown := [name for name in (label, other) if name not in encoded.labels]:
        raise InputError(f"no item with two ratings has the label {unknown[0]!r}")
    pairs = Pairs(encoded)

    def difference(counts: Array) -> Array:
        means = pairs.means(counts)[:, 1:]
        return np.asarray(
            means[:, encoded.labels.index(label)] - means[:, encoded.labels.index(other)]
        )

    counts = pairs.batch_counts(samples, random_state)
    found = bootstrap_many(counts, difference, samples=samples, random_state=random_state)
    return Estimate(*found.tolist())
