"""The first stage of the context model: linear scores from each sentence's own words."""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, repeat

import numpy as np
from scipy import sparse

from reprolib.arrays import Array
from reprolib.roles.cues import CUE_OF

FOLDS = 4
PENALTY = 2.5
MOST_TERMS = 50_000

Terms = Sequence[Sequence[str]]


def choose_terms(documents: Sequence[Terms]) -> list[str]:
    """The cue words, and the terms used in most documents: not one case's names."""
    spread = Counter(chain.from_iterable(set(chain.from_iterable(d)) for d in documents))
    least = 3 if len(documents) >= 30 else 2
    shared = sorted((-count, term) for term, count in spread.items() if count >= least)
    return sorted({term for _, term in shared[:MOST_TERMS]} | CUE_OF.keys())


def presence(sentences: Iterable[Sequence[str]], vocabulary: Sequence[str]) -> sparse.csr_matrix:
    """Sentences x vocabulary, with 1 where the sentence has the term."""
    column = {term: index for index, term in enumerate(vocabulary)}
    columns, ends = array("i"), [0]
    for sentence in sentences:
        columns.extend(map(column.get, sentence, repeat(len(column))))
        ends.append(len(columns))
    shape = (len(ends) - 1, len(column) + 1)  # the last column takes the unknown terms
    counts = sparse.csr_matrix((np.ones(len(columns), np.float32), columns, ends), shape=shape)
    counts = counts[:, :-1]
    counts.sum_duplicates()
    return counts.sign()


def weigh(present: sparse.csr_matrix, rarity: Array) -> sparse.csr_matrix:
    """Weigh terms by their rarity, and give each sentence unit length."""
    vectors, rarity = present.copy(), rarity.astype(np.float32)
    vectors.data *= rarity[vectors.indices]
    lengths = np.sqrt(present @ (rarity * rarity))
    vectors.data /= np.repeat(lengths, np.diff(vectors.indptr))
    return vectors


def stack(
    vectors: sparse.csr_matrix, targets: Array, folds: Array, *, given: Array | None = None
) -> tuple[Array, Array]:
    """Out-of-fold scores for each column of 0/1 targets, and the folds' mean linear model.

    A second stage must learn from scores as poor as those it will meet on new cases (Wolpert,
    1992), so each sentence is scored by a model that never saw its case. Rows of NaN have no
    label. The model's last row is its intercept. Columns that are ``given`` join the fit and are
    then dropped, so that the terms' weights hold only what those columns could not tell.
    """
    inputs = vectors if given is None else sparse.hstack([vectors, given], format="csr")
    scores = np.zeros(targets.shape, np.float32)
    models = np.zeros((folds.max() + 1, vectors.shape[1] + 1, targets.shape[1]), np.float32)
    for fold, model in enumerate(models):
        train = (folds != fold) & ~np.isnan(targets[:, 0])
        model[:-1] = ridge(inputs[train], targets[train])[: vectors.shape[1]]
        fitted = vectors @ model[:-1]
        model[-1] = -fitted[train].mean(axis=0)
        scores[folds == fold] = fitted[folds == fold] + model[-1]
    return scores, models.mean(axis=0)


def ridge(inputs: sparse.csr_matrix, targets: Array, *, steps: int = 15) -> Array:
    """Ridge regression's weights for centred targets, by conjugate gradients.

    scikit-learn solves one column at a time. All at once is several times quicker.
    """
    transposed = inputs.T.tocsr()
    residual = targets - targets.mean(axis=0)
    dual, direction = np.zeros_like(residual), residual.copy()
    error = _dot(residual, residual)
    for _ in range(steps):
        change = inputs @ (transposed @ direction) + PENALTY * direction
        step = error / _dot(direction, change)
        dual += step * direction
        residual -= step * change
        error, previous = _dot(residual, residual), error
        direction = residual + error / previous * direction
    return np.asarray(transposed @ dual)


def _dot(first: Array, second: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->j", first, second) + 1e-20)  # a solved column gives 0 / 0
