"""What a second stage sees of a sentence's context: its position, and its cohesion with the rest.

Saved role models and extractors depend on these definitions. ``vectors`` are one document's unit
TF-IDF vectors, a row a sentence.
"""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from reprolib.arrays import Array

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


def neighbour_cosines(vectors: "csr_matrix") -> tuple[Array, Array]:
    """Each sentence's cosine with the one before it, and with the one after it."""
    adjacent = np.asarray(vectors[1:].multiply(vectors[:-1]).sum(axis=1)).ravel()
    return np.append(0, adjacent), np.append(adjacent, 0)


def mean_cosines(vectors: "csr_matrix", weights: Array) -> Array:
    """Each sentence's mean cosine with the others, for each column of ``weights`` on sentences.

    Adding up the vectors first avoids the Gram matrix, which has a cell for every pair.
    """
    with_all = vectors @ (vectors.T @ weights)
    with_itself = weights * (vectors.getnnz(axis=1) > 0)[:, None]  # that cosine is 1, unless empty
    return np.asarray((with_all - with_itself) / np.maximum(weights.sum(axis=0), 1e-9))
