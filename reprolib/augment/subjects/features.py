"""Texts as TF-IDF vectors."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from reprolib.errors import InputError
from reprolib.text.tokens import stop_words, tokenize


class WordWeights(TransformerMixin, BaseEstimator):
    """scikit-learn's sublinear TF-IDF, on the words as the augmenters see them.

    Args:
        min_df: The fewest training texts that a word must be in; lowered if none is in so many.
        pairs: Count pairs of neighbouring content words in place of words.

    >>> WordWeights(min_df=1).fit_transform(["Rent was due.", "No rent."]).shape
    (2, 4)
    """

    def __init__(self, *, min_df: int = 2, pairs: bool = False) -> None:
        self.min_df = min_df
        self.pairs = pairs

    def fit(self, X: Sequence[str], y: object = None) -> Self:
        """Learn the vocabulary and the IDF of the texts ``X``."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Sequence[str], y: object = None) -> sparse.csr_matrix:
        """Fit on the texts ``X`` and give their vectors, in one reading."""
        if not any(map(_words, X)):
            raise InputError("the training texts hold no words")
        analyzer = _pairs if self.pairs else _words
        # Texts of one word have no pairs, and scikit-learn refuses an empty vocabulary.
        vocabulary = None if any(map(analyzer, X)) else [""]
        self.counter_ = CountVectorizer(analyzer=analyzer, vocabulary=vocabulary, dtype=np.float32)
        counts = self.counter_.fit_transform(X)
        document_frequency = counts.getnnz(axis=0)
        self.kept_ = document_frequency >= min(self.min_df, document_frequency.max())
        self.tfidf_ = TfidfTransformer(sublinear_tf=True)
        return self.tfidf_.fit_transform(counts[:, self.kept_])

    def transform(self, X: Sequence[str]) -> sparse.csr_matrix:
        """A row of unit length for each text in ``X``."""
        return self.tfidf_.transform(self.counter_.transform(X)[:, self.kept_])


def _words(text: str) -> list[str]:
    return tokenize(text).words


def _pairs(text: str) -> list[str]:
    function_words = stop_words("en")
    content = [word for word in _words(text) if word not in function_words]
    return list(map(" ".join, pairwise(content)))
