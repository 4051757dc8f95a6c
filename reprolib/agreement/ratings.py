"""Turn ratings into integers, checked once, for every coefficient to count."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.evaluation.intervals import percentile_interval, resample

MOST_LABELS = 2000
MOST_ORDERED_LABELS = 101
MOST_BATCHES = 1000
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Coded:
    """The ratings of the items that two or more annotators rated, sorted by item."""

    item: Array
    annotator: Array
    label: Array
    case: Array  # of each item
    annotators: list[Any]
    labels: list[Any]
    documents: list[Any]  # empty where the ratings name none
    dropped: int  # items with fewer than two ratings

    @cached_property
    def votes(self) -> Any:
        """How often each item got each label, as a sparse matrix."""
        shape = (len(self.case), len(self.labels))
        return sparse.csr_array((np.ones(len(self.item)), (self.item, self.label)), shape=shape)

    def batches(self, random_state: int) -> Array:
        """What the bootstrap draws, for each item: its document, or itself if there is only one.

        Past a thousand, these are dealt at random into a thousand batches. Batches are as
        independent as their cases, so the interval holds, and its cost stops growing.
        """
        cases = self.case if len(self.documents) > 1 else np.arange(len(self.case))
        if (count := cases.max() + 1) <= MOST_BATCHES:
            return cases
        return np.random.default_rng(random_state).permutation(count)[cases] % MOST_BATCHES


def encode(ratings: pd.DataFrame, *, order: Sequence[Any] | None = None) -> Coded:
    """Number items, annotators and labels by name, so that the order of rows changes nothing."""
    given, item = distinct_ratings(ratings)
    shared = np.bincount(item)[item] > 1
    if not shared.any():
        names = given["annotator"].unique()
        raise InputError(
            f"agreement needs two annotators, and every rating is by {names[0]!r}"
            if len(names) == 1
            else "agreement needs items that two annotators both rated, and there are none"
        )
    rows = np.flatnonzero(shared)[np.argsort(item[shared], kind="stable")]
    _, first, kept = np.unique(item[rows], return_index=True, return_inverse=True)
    annotator, annotators = pd.factorize(given["annotator"].iloc[rows], sort=True)
    label, labels = encode_labels(given["label"].iloc[rows], order)
    case, documents = np.arange(len(first)), []
    if "document" in given:
        case, names = pd.factorize(
            given["document"].iloc[rows[first]], sort=True, use_na_sentinel=False
        )
        documents = list(names)
    every = item.max() + 1 if ratings["label"].notna().all() else item_codes(ratings).max() + 1
    dropped = int(every) - len(first)
    return Coded(kept, annotator, label, case, list(annotators), labels, documents, dropped)


def item_codes(ratings: pd.DataFrame) -> Array:
    """A number for each row's item. Items of different documents may share a name."""
    keys = [name for name in ("document", "item") if name in ratings]
    return np.asarray(ratings.groupby(keys, dropna=False, observed=True).ngroup())


def distinct_ratings(ratings: pd.DataFrame) -> tuple[pd.DataFrame, Array]:
    """The rows that hold a label, each once, and the number of each one's item."""
    if absent := [name for name in ("item", "annotator", "label") if name not in ratings]:
        raise InputError(f"the ratings have no column {absent[0]!r}")
    given = ratings[ratings["label"].notna()]
    if given.empty:
        raise InputError("there are no ratings")
    item = item_codes(given)
    annotator = pd.factorize(given["annotator"])[0]
    if (annotator < 0).any():
        raise InputError("a rating has no annotator")
    slot = item * (annotator.max() + 1) + annotator
    if not pd.Index(slot).has_duplicates:
        return given, item
    fresh = ~pd.DataFrame({"slot": slot, "label": given["label"].to_numpy()}).duplicated()
    given, item, slot = given[fresh.to_numpy()], item[fresh], slot[fresh]
    if (again := pd.Index(slot).duplicated()).any():
        row = given[again].iloc[0]
        raise InputError(f"{row['annotator']!r} gave item {row['item']!r} more than one label")
    return given, item


def encode_labels(labels: pd.Series, order: Sequence[Any] | None) -> tuple[Array, list[Any]]:
    """Each label's number, or -1 where it is missing, and the labels in that order."""
    codes, found = pd.factorize(labels, sort=True)
    if len(found) > MOST_LABELS:
        raise InputError(
            f"there are {len(found):,} different labels, over the limit of {MOST_LABELS:,}: "
            "is a column of free text being read as labels?"
        )
    if order is None:
        return codes, list(found)
    ranks = {label: rank for rank, label in enumerate(order)}
    if len(ranks) != len(order) or not 2 <= len(ranks) <= MOST_ORDERED_LABELS:
        raise InputError(f"an order names 2 to {MOST_ORDERED_LABELS} labels, each once")
    if unplaced := [label for label in found if label not in ranks]:
        raise InputError(f"the label {unplaced[0]!r} has no place in the order {list(order)}")
    return np.array([*(ranks[label] for label in found), -1])[codes], list(order)


def sum_by(groups: Array, rows: Any) -> Any:
    """Add up the rows of a matrix, sparse or not, that share a group."""
    ones = np.ones(len(groups))
    return sparse.csr_array((ones, (groups, np.arange(len(groups))))) @ rows


def estimates(
    counts: Array, statistics: Callable[[Array], Array], *, samples: int, random_state: int
) -> Array:
    """``evaluation.bootstrap`` for many statistics on the same resamples.

    ``counts`` has a row for each case. The result has value, low and high on its last axis.
    """
    values = statistics(counts.sum(axis=0)[None])[0]
    if len(counts) < 2 or not samples:
        return np.stack([values, values + np.nan, values + np.nan], axis=-1)
    flat = counts.reshape(len(counts), -1)
    ones = np.ones(len(flat), dtype=int)
    draws = np.vstack(list(resample(ones, samples=samples, random_state=random_state)))
    blocks = np.array_split(draws, min(samples, 1 + samples * flat.shape[1] // _CELLS_AT_ONCE))
    resampled = np.concatenate(
        [statistics((block @ flat).reshape(-1, *counts.shape[1:])) for block in blocks]
    )
    intervals = map(percentile_interval, values.ravel(), resampled.reshape(samples, -1).T)
    return np.array(list(intervals)).reshape(*values.shape, 3)
