"""What a second stage sees of a sentence's context: its position, and its cohesion with the rest.

Saved role models and extractors depend on these definitions. ``vectors`` are one document's unit
TF-IDF vectors, a row a sentence, with each row's terms in order.
"""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from reprolib.arrays import Array
from reprolib.learning.tfidf import SparseRows, row_numbers, sum_by

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix


def position(word_counts: ArrayLike) -> Array:
    """How far each sentence is from the start and the end, given the sentences' ``word_counts``."""
    words_read = np.cumsum(np.add(word_counts, 1))  # an empty sentence takes some room too
    count = len(words_read)
    sentences_before = np.arange(count)
    return np.column_stack(
        [
            sentences_before / count,
            words_read / words_read[-1],
            np.log1p(sentences_before),
            np.log1p(count - 1 - sentences_before),
            np.log1p(words_read[-1] - words_read),
            np.full(count, np.log(count)),
        ]
    )


def neighbour_cosines(vectors: "SparseRows | csr_matrix") -> tuple[Array, Array]:
    """Each sentence's cosine with the one before it, and with the one after it."""
    (count, terms), rows = vectors.shape, row_numbers(vectors)
    cells = rows * terms + vectors.indices
    above = np.searchsorted(cells, cells - terms)  # the same term in the sentence before
    shared = cells[above] == cells - terms
    products = vectors.data[shared] * vectors.data[above[shared]]
    with_previous = np.bincount(rows[shared], products, minlength=count).astype(float)
    return with_previous, np.append(with_previous[1:], 0)


def mean_cosines(vectors: "SparseRows | csr_matrix", weights: Array) -> Array:
    """Each sentence's mean cosine with the others, for each column of ``weights`` on sentences.

    Adding up the vectors first avoids the Gram matrix, which has a cell for every pair.
    """
    (count, terms), rows, values = vectors.shape, row_numbers(vectors), vectors.data[:, None]
    sums = sum_by(vectors.indices, values * weights[rows], terms)
    with_all = sum_by(rows, values * sums[vectors.indices], count)
    with_itself = weights * (np.diff(vectors.indptr) > 0)[:, None]  # that cosine is 1, unless empty
    return np.asarray((with_all - with_itself) / np.maximum(weights.sum(axis=0), 1e-9))
