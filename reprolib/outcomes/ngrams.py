"""Count n-grams once, and choose the vocabulary inside each fold.

Counting a text looks at no other text, so it can be done before the split. Which terms to keep,
and what they weigh, is learnt from the training rows alone.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin

from reprolib.arrays import Array
from reprolib.errors import InputError


class Ngrams(NamedTuple):
    """A row a text and a column an n-gram, in alphabetical order.

    ``spelling`` has a row for each column: its words as places in ``words``, padded with -1.
    """

    counts: sparse.csr_matrix
    spelling: Array
    words: Array

    @property
    def orders(self) -> Array:
        """How many words each column's n-gram has."""
        return np.asarray((self.spelling >= 0).sum(axis=1), dtype=np.int8)

    def names(self, columns: Sequence[int] | Array) -> list[str]:
        """The n-grams of these columns."""
        return [" ".join(self.words[row[row >= 0]]) for row in self.spelling[np.asarray(columns)]]


def count_ngrams(texts: Sequence[str], *, longest: int = 2, min_df: int = 1) -> Ngrams:
    """Count every run of up to ``longest`` space-separated terms that ``min_df`` texts have.

    An n-gram too rare in all the texts is too rare in any part of them, so a ``min_df`` no larger
    than the smallest that will be searched saves memory and changes no result.

    >>> ngrams = count_ngrams(["late notice", "late late"])
    >>> ngrams.names(range(4)), ngrams.counts.toarray().tolist()
    (['late', 'late late', 'late notice', 'notice'], [[1, 0, 1, 1], [2, 1, 0, 0]])
    """
    tokens, rows, words = _numbered(texts)
    # Each n-gram is numbered from the number of its first n - 1 words and that of its last.
    starts, numbers = np.arange(len(tokens)), tokens.astype(np.int64)
    spelling = np.arange(len(words), dtype=np.int32)[:, None]
    blocks, spellings = [], []
    for order in range(1, longest + 1):
        if order > 1:
            inside = np.append(rows, [-1] * order)[starts + order - 1] == rows[starts]
            starts = starts[inside]
            numbers, pairs = pd.factorize(numbers[inside] * len(words) + tokens[starts + order - 1])
            spelling = np.column_stack([spelling[pairs // len(words)], pairs % len(words)])
        ones = np.ones(len(starts), dtype=np.int32)
        block = sparse.csc_matrix((ones, (rows[starts], numbers)), (len(texts), len(spelling)))
        common = np.diff(block.indptr) >= min_df
        blocks.append(block[:, common])
        padding = ((0, 0), (0, longest - order))
        spellings.append(np.pad(spelling[common].astype(np.int32), padding, constant_values=-1))
        starts, numbers = starts[common[numbers]], numbers[common[numbers]]  # rare ones stay rare
    spelling = np.concatenate(spellings)
    alphabetical = np.lexsort(spelling.T[::-1])
    counts = sparse.hstack(blocks, format="csc")[:, alphabetical].tocsr()
    return Ngrams(counts, spelling[alphabetical], words)


def _numbered(texts: Sequence[str]) -> tuple[Array, Array, Array]:
    """Each token's place in the sorted vocabulary, the text that it is in, and that vocabulary."""
    local = [pd.factorize(np.array(text.split(), dtype=object)) for text in texts]
    if not any(len(codes) for codes, _ in local):
        raise InputError("there are no words to count")
    places, words = pd.factorize(np.concatenate([distinct for _, distinct in local]), sort=True)
    offsets = np.cumsum([0, *(len(distinct) for _, distinct in local)])
    tokens = [places[codes + offset] for (codes, _), offset in zip(local, offsets, strict=False)]
    rows = np.repeat(np.arange(len(texts), dtype=np.int32), [len(each) for each in tokens])
    return np.concatenate(tokens).astype(np.int32), rows, words


class Vocabulary(TransformerMixin, BaseEstimator):
    """Keep the columns that ``CountVectorizer`` would have, had it seen only the training texts.

    ``orders`` is that of the counted :class:`Ngrams`. The rest are as in ``CountVectorizer``.

    >>> ngrams = count_ngrams(["late notice", "late rent", "rent"])
    >>> ngrams.names(Vocabulary(ngrams.orders, min_df=2).fit(ngrams.counts[:2]).columns_)
    ['late']
    """

    def __init__(
        self,
        orders: Array,
        *,
        ngram_range: tuple[int, int] = (1, 1),
        min_df: int = 1,
        max_features: int | None = None,
    ) -> None:
        self.orders = orders
        self.ngram_range = ngram_range
        self.min_df = min_df
        self.max_features = max_features

    def fit(self, X: sparse.csr_matrix, y: Any = None) -> Self:
        """Choose the columns from these rows of the counts."""
        shortest, longest = self.ngram_range
        common = np.bincount(X.indices, minlength=X.shape[1]) >= max(1, self.min_df)
        columns = np.flatnonzero(common & (self.orders >= shortest) & (self.orders <= longest))
        if not len(columns):
            raise InputError(f"no term occurs in {self.min_df} of the training texts")
        if self.max_features is not None and len(columns) > self.max_features:
            totals = np.bincount(X.indices, X.data, X.shape[1]).astype(np.int64)[columns]
            # The very sort that scikit-learn uses, so that ties fall the same way.
            columns = np.sort(columns[(-totals).argsort()[: self.max_features]])
        self.columns_ = columns
        return self

    def transform(self, X: sparse.csr_matrix) -> sparse.csr_matrix:
        """The chosen columns of any rows."""
        return X[:, self.columns_].astype(np.float64)
