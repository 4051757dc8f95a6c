"""TF-IDF: a term weighs more when few sentences have it. Importing this needs NumPy alone."""

from array import array
from collections.abc import Collection, Hashable, Iterable, Mapping
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from reprolib.arrays import Array

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix


class SparseRows(NamedTuple):
    """The arrays of a ``csr_matrix``, for commands that cannot wait for SciPy to be imported."""

    data: Array
    indices: Array
    indptr: Array
    shape: tuple[int, int]


def row_numbers(matrix: "SparseRows | csr_matrix") -> Array:
    """The row of each value that ``matrix`` stores."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def sum_by(groups: Array, values: Array, count: int) -> Array:
    """Add up the rows of ``values`` in each of ``count`` numbered ``groups``.

    >>> sum_by(np.array([2, 0, 2]), np.array([[1], [2], [3]]), 3).tolist()
    [[2], [0], [4]]
    """
    sums = np.zeros((values.shape[1], count), values.dtype)
    for own, column in zip(sums, values.T, strict=True):
        np.add.at(own, groups, column)
    return np.ascontiguousarray(sums.T)


def count_terms(
    sentences: Iterable[Iterable[Hashable]], vocabulary: Collection[Hashable]
) -> "csr_matrix":
    """How often each of the ``sentences`` has each term of the ``vocabulary``.

    >>> count_terms([["a", "b", "a"], ["z"]], ["a", "b"]).toarray().tolist()
    [[2.0, 1.0], [0.0, 0.0]]
    """
    from scipy.sparse import csr_matrix

    counts = count_rows(sentences, {term: column for column, term in enumerate(vocabulary)})
    return csr_matrix(counts[:3], counts.shape)


def count_rows(sentences: Iterable[Iterable[Hashable]], column_of: Mapping[Any, int]) -> SparseRows:
    """:func:`count_terms` of the ``sentences`` without SciPy, given the ``column_of`` each term."""
    found, row_ends = array("i"), [0]
    for sentence in sentences:
        found.extend(map(column_of.get, sentence, repeat(-1)))  # quicker than testing each term
        row_ends.append(len(found))
    height, width = len(row_ends) - 1, len(column_of)
    row_starts, columns = np.arange(height + 1) * width, np.asarray(found)
    cells = np.repeat(row_starts[:-1], np.diff(row_ends)) + columns
    cells, counts = np.unique(cells[columns >= 0], return_counts=True)
    indptr = np.searchsorted(cells, row_starts)
    return SparseRows(counts.astype(np.float32), cells % width, indptr, (height, width))


def inverse_document_frequency(counts: "csr_matrix") -> Array:
    """The IDF of each column of ``counts``, smoothed as if one more row had every term."""
    return np.asarray(1 + np.log((1 + counts.shape[0]) / (1 + counts.getnnz(axis=0))))


def tfidf(counts: "csr_matrix", idf: Array) -> "csr_matrix":
    """``counts`` weighted by ``idf``, as unit vectors, so that their products are cosines."""
    vectors, rows = counts.copy(), row_numbers(counts)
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
