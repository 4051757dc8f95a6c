"""TF-IDF: a term weighs more when few sentences have it. Importing this needs NumPy alone."""

from array import array
from collections.abc import Collection, Hashable, Iterable
from itertools import repeat
from typing import TYPE_CHECKING

import numpy as np

from reprolib.arrays import Array

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix


def count_terms(
    sentences: Iterable[Iterable[Hashable]], vocabulary: Collection[Hashable]
) -> "csr_matrix":
    """How often each of the ``sentences`` has each term of the ``vocabulary``.

    >>> count_terms([["a", "b", "a"], ["z"]], ["a", "b"]).toarray().tolist()
    [[2.0, 1.0], [0.0, 0.0]]
    """
    from scipy.sparse import csr_matrix

    column_of = {term: column for column, term in enumerate(vocabulary)}
    unknown = len(column_of)  # a spare column, since dropping it is quicker than testing each term
    columns, row_ends = array("i"), [0]
    for sentence in sentences:
        columns.extend(map(column_of.get, sentence, repeat(unknown)))
        row_ends.append(len(columns))
    ones = np.ones(len(columns), np.float32)
    counts = csr_matrix((ones, columns, row_ends), shape=(len(row_ends) - 1, unknown + 1))[:, :-1]
    counts.sum_duplicates()
    return counts


def inverse_document_frequency(counts: "csr_matrix") -> Array:
    """The IDF of each column of ``counts``, smoothed as if one more row had every term."""
    return np.asarray(1 + np.log((1 + counts.shape[0]) / (1 + counts.getnnz(axis=0))))


def tfidf(counts: "csr_matrix", idf: Array) -> "csr_matrix":
    """``counts`` weighted by ``idf``, as unit vectors, so that their products are cosines."""
    rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    vectors = counts.copy()
    vectors.data = tfidf_weights(counts.data, idf.astype(counts.dtype)[counts.indices], rows)
    return vectors


def tfidf_weights(counts: Array, idf: Array, rows: Array) -> Array:
    """The arithmetic of :func:`tfidf`, on plain arrays with an entry for each term of each row.

    Args:
        counts: How often the row has the term. Its logarithm is used ("sublinear TF").
        idf: The term's IDF.
        rows: The row's number.

    >>> tfidf_weights(np.ones(3), np.array([3, 4, 2]), rows=np.array([0, 0, 1])).tolist()
    [0.6, 0.8, 1.0]
    """
    weights = (1 + np.log(counts)) * idf
    lengths = np.sqrt(np.bincount(rows, weights * weights)).astype(weights.dtype)
    return np.asarray(weights / lengths[rows])
