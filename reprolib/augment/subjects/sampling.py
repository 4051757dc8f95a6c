"""Samplers for an imbalanced-learn pipeline, which runs them on training data only."""

import logging
from collections.abc import Sequence
from copy import copy
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.metrics.pairwise import euclidean_distances

from reprolib.arrays import Array
from reprolib.augment.base import Augmenter, label_set
from reprolib.errors import InputError

log = logging.getLogger(__name__)

MAX_LABELS = 5_000


def label_matrix(labels: Any) -> pd.DataFrame:
    """Labels as a true-or-false table, from one label an item, several, or such a table itself.

    >>> label_matrix([["tort", "contract"], "tort"])
       contract  tort
    0      True  True
    1     False  True
    """
    if sparse.issparse(labels):
        labels = labels.toarray()
    if getattr(labels, "ndim", 1) == 2 or _is_table_of_flags(labels):
        table = pd.DataFrame(labels).reset_index(drop=True)
        if not table.isin([0, 1]).all(axis=None):
            raise InputError("a table of labels needs a column a label, filled with 0 and 1")
        return table.astype(bool)
    sets = [label_set(own) for own in labels]
    names = sorted(frozenset().union(*sets), key=str)
    if len(names) > MAX_LABELS:
        raise InputError(
            f"there are {len(names):,} labels, past the limit of {MAX_LABELS:,}: "
            "is that the right column?"
        )
    columns = {name: column for column, name in enumerate(names)}
    flags = np.zeros((len(sets), len(names)), dtype=bool)
    for row, own in enumerate(sets):
        flags[row, [columns[name] for name in own]] = True
    return pd.DataFrame(flags, columns=names, copy=False)


def _is_table_of_flags(labels: Any) -> bool:
    rows = list(labels)
    lists = all(isinstance(row, list) and len(row) == len(rows[0]) > 1 for row in rows)
    return bool(rows) and lists and all(flag in (0, 1) for row in rows for flag in row)


class TextSampler(BaseEstimator):
    """Add copies of the texts with rare labels, rarest first. A copy has all its original's labels.

    Args:
        augmenter: What edits the copies. Without one they are plain duplicates.
        target: How many texts to bring each label up to; by default, the commonest label's.
        max_copies: The most copies of any one text.
        random_state: The seed that chooses the texts.

    >>> from reprolib.augment import Delete
    >>> texts, labels = TextSampler(Delete()).fit_resample(["a", "b", "It was theft"], [0, 0, 1])
    >>> texts[3].endswith("theft"), labels
    (True, [0, 0, 1, 1])
    """

    def __init__(
        self,
        augmenter: Augmenter | None = None,
        *,
        target: int | None = None,
        max_copies: int = 4,
        random_state: int = 0,
    ) -> None:
        self.augmenter = augmenter
        self.target = target
        self.max_copies = max_copies
        self.random_state = random_state

    def fit(self, X: Sequence[str], y: Any) -> "TextSampler":
        """Choose what to copy. ``sample_indices_`` gives the original of each resampled row."""
        if (
            isinstance(X, str)
            or getattr(X, "ndim", 1) != 1
            or not all(isinstance(x, str) for x in X)
        ):
            raise InputError("TextSampler takes a list of texts: put it before the vectoriser")
        table = _checked_labels(y, len(X))
        random = np.random.default_rng(self.random_state)
        counts = table.sum(axis=0)
        target = counts.max(initial=0) if self.target is None else self.target
        copies = np.zeros(len(table), dtype=int)
        for label in np.argsort(counts, kind="stable"):
            members = random.permutation(np.flatnonzero(table[:, label]))
            missing = target - len(members) - copies[members].sum()
            # Round by round, so that no text is copied twice before each has been copied once.
            for made in range(self.max_copies):
                chosen = members[copies[members] == made][: max(missing, 0)]
                copies[chosen] += 1
                missing -= len(chosen)
        rows = np.arange(len(table))
        self.sample_indices_ = np.concatenate([rows, np.repeat(rows, copies)])
        return self

    def fit_resample(self, X: Sequence[str], y: Any) -> tuple[list[str], Any]:
        """The texts followed by their copies, and the labels in the form that they came in."""
        rows, texts = self.fit(X, y).sample_indices_, list(X)
        if self.augmenter is None:
            return [texts[row] for row in rows], _take(y, rows)
        labels = [np.flatnonzero(own).tolist() for own in label_matrix(y).to_numpy()]
        augmenter = copy(self.augmenter).fit(texts, labels)
        new = [
            made.text
            for row, times in enumerate(np.bincount(rows).tolist())
            if times > 1
            for made in augmenter.augment(texts[row], copies=times - 1, labels=labels[row])
        ]
        return texts + new, _take(y, rows)


class LabelSmote(BaseEstimator):
    """SMOTE (Chawla et al., 2002) for each label in turn. It goes after the vectoriser.

    A new point lies between a case and one of its nearest neighbours with the same label, and has
    the labels that both have.

    Args:
        target: How many cases to bring each label up to; by default, the commonest label's.
        max_copies: The most new points for each real case.
        k_neighbors: How many to choose from. ``neighbours_`` says if a small label got fewer.
        random_state: The seed.

    >>> X, y = LabelSmote().fit_resample(np.arange(5.0)[:, None], list("NNNII"))
    >>> bool(3 <= X[-1, 0] <= 4), y[-1]
    (True, 'I')
    """

    def __init__(
        self,
        *,
        target: int | None = None,
        max_copies: int = 4,
        k_neighbors: int = 5,
        random_state: int = 0,
    ) -> None:
        self.target = target
        self.max_copies = max_copies
        self.k_neighbors = k_neighbors
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> "LabelSmote":
        """Choose the pairs. ``sample_indices_`` and ``partners_`` give each resampled row's two."""
        table, names = _checked_labels(y, X.shape[0]), label_matrix(y).columns
        random = np.random.default_rng(self.random_state)
        counts = table.sum(axis=0)
        target = counts.max(initial=0) if self.target is None else self.target
        first = second = np.arange(len(table))
        self.neighbours_ = {}
        for label in np.argsort(counts, kind="stable"):
            members = random.permutation(np.flatnonzero(table[:, label]))
            have = (table[first, label] & table[second, label]).sum()
            missing = min(target - have, self.max_copies * len(members))
            if missing <= 0:
                continue
            k = self.neighbours_[names[label]] = min(self.k_neighbors, len(members) - 1)
            if k < self.k_neighbors:
                log.info("%r has %d cases: SMOTE uses %d neighbours", names[label], len(members), k)
            distances = euclidean_distances(_take(X, members))
            # A lone case is still its own nearest, and is copied.
            np.fill_diagonal(distances, np.inf)
            nearest = np.argsort(distances, axis=1, kind="stable")
            origins = np.arange(missing) % len(members)
            partners = nearest[origins, random.integers(max(k, 1), size=missing)]
            first, second = np.append(first, members[origins]), np.append(second, members[partners])
        self.sample_indices_, self.partners_ = first, second
        self._steps = random.random(len(first)) * (first != second)
        return self

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """The vectors followed by the new ones, and the labels in the form that they came in."""
        X = sparse.csr_matrix(X) if sparse.issparse(X) else np.asarray(X)
        self.fit(X, y)
        first, second = self.sample_indices_, self.partners_
        # Each row of the mixing matrix takes 1 - step of a case, and step of its partner.
        rows = np.tile(np.arange(len(first)), 2)
        weights = np.append(1 - self._steps, self._steps).astype(np.result_type(X.dtype, "float32"))
        mixing = sparse.csr_matrix((weights, (rows, np.append(first, second))))
        return mixing @ X, _shared_labels(y, first, second)


def _checked_labels(y: Any, items: int) -> Array:
    table: Array = label_matrix(y).to_numpy(dtype=bool)
    if len(table) != items:
        raise InputError(f"there are labels for {len(table)} items, and {items} items")
    return table


def _take(values: Any, rows: Array) -> Any:
    if isinstance(values, pd.DataFrame | pd.Series):
        return values.iloc[rows].reset_index(drop=True)
    if isinstance(values, list | tuple):
        return [values[row] for row in rows]
    return sparse.csr_matrix(values)[rows] if sparse.issparse(values) else values[rows]


def _shared_labels(y: Any, first: Array, second: Array) -> Any:
    ours, theirs = _take(y, first), _take(y, second)
    if sparse.issparse(y):
        return ours.minimum(theirs)
    if getattr(y, "ndim", 1) == 2 or _is_table_of_flags(y):
        return np.minimum(ours, theirs)
    if all(label_set(own) == label_set(other) for own, other in zip(ours, theirs, strict=True)):
        return ours
    return [sorted(label_set(a) & label_set(b), key=str) for a, b in zip(ours, theirs, strict=True)]
