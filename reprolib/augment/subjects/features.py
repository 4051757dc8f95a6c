"""TF-IDF for long texts that are weighed many times over."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import normalize

from reprolib.arrays import Array
from reprolib.augment.tokens import tokenize
from reprolib.errors import InputError
from reprolib.text import stop_words

_FUNCTION_WORDS = [zlib.crc32(word.encode()) for word in sorted(stop_words("en"))]
_DENSE_SHARE = 0.03
MAX_CASES = 12_000  # the table of their similarities then takes 1 GB


class WordWeights(TransformerMixin, BaseEstimator):
    """Sublinear TF-IDF of the words, or with ``pairs`` of neighbouring content words.

    It agrees with scikit-learn's ``TfidfVectorizer``, but remembers the counts of recent texts
    across pipelines, folds and training sizes.

    >>> WordWeights(min_df=1).fit_transform(["Rent was due.", "No rent."]).shape
    (2, 4)
    """

    def __init__(self, *, min_df: int = 2, pairs: bool = False) -> None:
        self.min_df = min_df
        self.pairs = pairs

    def fit(self, X: Sequence[str], y: object = None) -> Self:
        """Learn the vocabulary, as sorted codes, and how rare each entry is."""
        seen = np.concatenate([_counted(text, self.pairs)[0] for text in X])
        codes, texts = np.unique(seen, return_counts=True)
        kept = texts >= min(self.min_df, texts.max(initial=0))
        if not (kept.any() or self.pairs):
            raise InputError("the training texts hold no words")
        self.codes_ = codes[kept] if kept.any() else np.zeros(1, dtype=np.uint64)
        self.idf_ = np.log((1 + len(X)) / (1 + texts[kept])) + 1 if kept.any() else np.ones(1)
        return self

    def transform(self, X: Sequence[str]) -> sparse.csr_matrix:
        """A row of unit length for each text."""
        columns, weights = [], []
        for text in X:
            codes, counts = _counted(text, self.pairs)
            places = np.searchsorted(self.codes_[:-1], codes)
            known = self.codes_[places] == codes
            columns.append(places[known])
            weights.append((1 + np.log(counts[known])) * self.idf_[columns[-1]])
        parts = np.concatenate(weights), np.concatenate(columns), np.cumsum([0, *map(len, columns)])
        shape = len(X), len(self.codes_)
        return normalize(sparse.csr_matrix(parts, shape=shape, dtype=np.float32), copy=False)


def _word_codes(text: str) -> Array:
    """A text's words as numbers, which are the same in every process."""
    found = " ".join(tokenize(text).words).encode("utf-8", "surrogatepass").split()
    return np.fromiter(map(zlib.crc32, found), dtype=np.uint32, count=len(found))


@lru_cache(maxsize=4096)  # about 130 MB of 2,000-word texts
def _counted(text: str, pairs: bool) -> tuple[Array, Array]:
    codes = _word_codes(text)
    if pairs:
        content = codes[~np.isin(codes, _FUNCTION_WORDS)].astype(np.uint64)
        codes = content[:-1] << np.uint64(32) | content[1:]
    distinct, counts = np.unique(codes, return_counts=True)
    return distinct, counts.astype(np.float32)


def similarities(first: sparse.csr_matrix | Array, second: sparse.csr_matrix | Array) -> Array:
    """``first @ second.T``. Common words go through a dense product, which is ten times sooner."""
    if second.shape[0] > MAX_CASES:
        raise InputError(f"{second.shape[0]:,} training cases are past the limit of {MAX_CASES:,}")
    same = first is second
    first, second = sparse.csr_matrix(first), sparse.csr_matrix(second)
    common = second.getnnz(axis=0) > _DENSE_SHARE * second.shape[0]
    dense = second[:, common].toarray()
    product: Array = (dense if same else first[:, common].toarray()) @ dense.T
    product += (first[:, ~common] @ second[:, ~common].T).toarray()
    return product.astype(float, copy=False)
