"""Texts as TF-IDF vectors."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import CountVectorizer

from reprolib.errors import InputError
from reprolib.learning.tfidf import inverse_document_frequency, tfidf
from reprolib.text.tokens import tokenize


class WordWeights(TransformerMixin, BaseEstimator):
    """scikit-learn's sublinear TF-IDF, on the words as the augmenters see them.

    Args:
        min_df: The fewest training texts that a word must be in; lowered if none is in so many.

    >>> WordWeights(min_df=1).fit_transform(["Rent was due.", "No rent."]).shape
    (2, 4)
    """

    def __init__(self, *, min_df: int = 2) -> None:
        self.min_df = min_df

    def fit(self, X: Sequence[str], y: object = None) -> Self:
        """Learn the vocabulary and the IDF of the texts ``X``."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Sequence[str], y: object = None) -> sparse.csr_matrix:
        """Fit on the texts ``X`` and give their vectors, in one reading."""
        if not any(map(_words, X)):
            raise InputError("the training texts hold no words")
        self.counter_ = CountVectorizer(analyzer=_words, dtype=np.float32)
        counts = self.counter_.fit_transform(X)
        document_frequency = counts.getnnz(axis=0)
        self.kept_ = document_frequency >= min(self.min_df, document_frequency.max())
        self.idf_ = inverse_document_frequency(counts)[self.kept_]
        return tfidf(counts[:, self.kept_], self.idf_)

    def transform(self, X: Sequence[str]) -> sparse.csr_matrix:
        """A row of unit length for each text in ``X``."""
        return tfidf(self.counter_.transform(X)[:, self.kept_], self.idf_)


def _words(text: str) -> list[str]:
    return tokenize(text).words
