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

    Args:
        texts: Terms with spaces between them, as from :func:`preprocess`.
        longest: The most words in an n-gram.
        min_df: The fewest texts that must have an n-gram.

    >>> ngrams = count_ngrams(["late notice", "late late"])
    >>> ngrams.names(range(4)), ngrams.counts.toarray().tolist()
    (['late', 'late late', 'late notice', 'notice'], [[1, 0, 1, 1], [2, 1, 0, 0]])
    """
    tokens, text_of, words = _numbered(texts)
    # Each occurrence of an n-gram has a start among the tokens, and the id of that n-gram.
    starts, ids = np.arange(len(tokens)), tokens.astype(np.int64)
    spelling = np.arange(len(words), dtype=np.int32)[:, None]
    text_of = np.append(text_of, [-1] * longest)  # past the last token there is no text
    blocks, spellings = [], []
    for order in range(1, longest + 1):
        if order > 1:
            # An n-gram is a shorter one and the next word of the same text. Written as one
            # integer, that pair can be given an id without building any string.
            fits = text_of[starts + order - 1] == text_of[starts]
            starts, prefixes = starts[fits], ids[fits]
            ids, pairs = pd.factorize(prefixes * len(words) + tokens[starts + order - 1])
            prefix, last_word = np.divmod(pairs, len(words))
            spelling = np.column_stack([spelling[prefix], last_word])
        ones = np.ones(len(starts), dtype=np.int32)  # those that fall in one cell are added up
        block = sparse.csc_matrix((ones, (text_of[starts], ids)), (len(texts), len(spelling)))
        common = block.getnnz(axis=0) >= min_df
        blocks.append(block[:, common])
        padding = ((0, 0), (0, longest - order))
        spellings.append(np.pad(spelling[common].astype(np.int32), padding, constant_values=-1))
        # Whatever begins with a rare n-gram is rare too, so only the common ones are extended.
        starts, ids = starts[common[ids]], ids[common[ids]]
    spelling = np.concatenate(spellings)
    alphabetical = np.lexsort(spelling.T[::-1])  # lexsort takes its main key last
    counts = sparse.hstack(blocks, format="csc")[:, alphabetical].tocsr()
    return Ngrams(counts, spelling[alphabetical], words)


def _numbered(texts: Sequence[str]) -> tuple[Array, Array, Array]:
    """Each token's place in the sorted vocabulary, the text that it is in, and that vocabulary."""
    # Number each text's words apart and then merge them, so that few strings are held at once.
    by_text = [pd.factorize(np.array(text.split(), dtype=object)) for text in texts]
    lengths = [len(codes) for codes, _ in by_text]
    if not any(lengths):
        raise InputError("there are no words to count")
    own_words = [distinct for _, distinct in by_text]
    places, words = pd.factorize(np.concatenate(own_words), sort=True)
    own_places = np.split(places, np.cumsum([len(distinct) for distinct in own_words])[:-1])
    tokens = [place[codes] for place, (codes, _) in zip(own_places, by_text, strict=True)]
    text_of = np.repeat(np.arange(len(texts), dtype=np.int32), lengths)
    return np.concatenate(tokens).astype(np.int32), text_of, words


class Vocabulary(TransformerMixin, BaseEstimator):
    """Keep the columns that ``CountVectorizer`` would have, had it seen only the training texts.

    Args:
        orders: The ``orders`` of the counted :class:`Ngrams`.
        ngram_range: The fewest and the most words in a term.
        min_df: The fewest training texts that must have a term.
        max_features: Keep only so many of the commonest terms.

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
        document_frequency = np.bincount(X.indices, minlength=X.shape[1])
        common = document_frequency >= max(1, self.min_df)
        columns = np.flatnonzero(common & (self.orders >= shortest) & (self.orders <= longest))
        if not len(columns):
            raise InputError(f"no term occurs in {self.min_df} of the training texts")
        if self.max_features is not None and len(columns) > self.max_features:
            totals = np.bincount(X.indices, weights=X.data).astype(np.int64)[columns]
            # The very sort that scikit-learn uses, so that ties fall the same way.
            columns = np.sort(columns[(-totals).argsort()[: self.max_features]])
        self.columns_ = columns
        return self

    def transform(self, X: sparse.csr_matrix) -> sparse.csr_matrix:
        """The chosen columns of any rows."""
        return X[:, self.columns_].astype(np.float64)
