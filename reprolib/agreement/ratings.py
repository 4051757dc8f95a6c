"""Turn ratings into integers, checked once, for every coefficient to count."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from reprolib.arrays import Array
from reprolib.errors import InputError

MOST_LABELS = 2000
MOST_ORDERED_LABELS = 101
MOST_BATCHES = 1000


@dataclass(frozen=True)
class Encoded:
    """The ratings of the items that two or more annotators rated, sorted by item."""

    item: Array
    annotator: Array
    label: Array
    case: Array  # of each item
    annotators: list[Any]
    labels: list[Any]
    documents: list[Any]  # empty where the ratings name none
    dropped: int  # items with fewer than two ratings
    rows: Array  # each rating's place among the distinct ones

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
        return deal(cases, random_state)


def deal(cases: Array, random_state: int) -> Array:
    """The batch of each of these case numbers: itself, unless there are too many."""
    if (count := cases.max() + 1) <= MOST_BATCHES:
        return cases
    return np.random.default_rng(random_state).permutation(count)[cases] % MOST_BATCHES


def encode(ratings: pd.DataFrame, *, order: Sequence[Any] | None = None) -> Encoded:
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
    # An item that nobody labelled counts as dropped too.
    all_items = (item_codes(ratings) if ratings["label"].hasnans else item).max() + 1
    rows = np.flatnonzero(shared)[np.argsort(item[shared], kind="stable")]
    _, first_rows, item = np.unique(item[rows], return_index=True, return_inverse=True)
    annotator, annotators = pd.factorize(given["annotator"].iloc[rows], sort=True)
    label, labels = encode_labels(given["label"].iloc[rows], order)
    case, documents = np.arange(len(first_rows)), pd.Index([])
    if "document" in given:
        document = given["document"].iloc[rows[first_rows]]
        case, documents = pd.factorize(document, sort=True, use_na_sentinel=False)
    dropped = int(all_items) - len(case)
    return Encoded(
        item, annotator, label, case, list(annotators), labels, list(documents), dropped, rows
    )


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
    slot = item * (annotator.max() + 1) + annotator  # one for each annotator of each item
    if not pd.Index(slot).has_duplicates:
        return given, item
    distinct = ~pd.MultiIndex.from_arrays([slot, given["label"].to_numpy()]).duplicated()
    given, item, slot = given[distinct], item[distinct], slot[distinct]
    if (conflicts := pd.Index(slot).duplicated()).any():
        row = given[conflicts].iloc[0]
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
    rank_of_code = np.array([ranks[label] for label in found] + [-1])  # the code -1 stays -1
    return rank_of_code[codes], list(order)


def sum_by(groups: Array, rows: Any) -> Any:
    """Add up the rows of a matrix, sparse or not, that share a group."""
    ones = np.ones(len(groups))
    return sparse.csr_array((ones, (groups, np.arange(len(groups))))) @ rows
