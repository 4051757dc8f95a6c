"""The first stage of a stacked model: ridge regression, with its training scores out of fold.

A linear model here is one array: a row of weights for each term, then a row of intercepts. Only
fitting needs SciPy.
"""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from reprolib.arrays import Array

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

_SOLVER_STEPS = 15  # of conjugate gradients: on unit vectors, the weights have settled by then
_SOLVER_TOLERANCE = 1e-4


def linear_scores(vectors: "csr_matrix | Array", model: Array) -> Array:
    """The linear ``model``'s scores for each row of ``vectors``."""
    return np.asarray(vectors @ model[:-1].astype(vectors.dtype) + model[-1])


def fit_first_stage(
    vectors: "csr_matrix",
    targets: Array,
    folds: Array,
    *,
    penalty: float,
    controls: Array | None = None,
) -> tuple[Array, Array]:
    """Out-of-fold scores, centred on zero, and the mean of the folds' linear models.

    A second stage must learn from scores as poor as those it will meet on new cases (Wolpert,
    1992), so each sentence is scored by a model that never saw its case.

    Args:
        vectors: A row of term weights for each sentence.
        targets: A column for each thing to predict. A row of NaN is scored, but not learnt from.
        folds: Each sentence's fold, numbered from 0. A case's sentences must share one.
        penalty: The ridge's penalty on squared weights.
        controls: Columns that join the fit and are then dropped, so that the terms' weights hold
            only what these columns could not tell.
    """
    from scipy.sparse import hstack

    inputs = vectors if controls is None else hstack([vectors, controls], format="csr")
    terms, known = vectors.shape[1], ~np.isnan(targets[:, 0])
    scores, models = np.zeros(targets.shape, np.float32), []
    for fold in np.unique(folds):
        train, test = (folds != fold) & known, folds == fold
        weights = _ridge(inputs[train], targets[train], penalty)[:terms]
        intercepts = -(vectors[train] @ weights).mean(axis=0)
        models.append(np.vstack([weights, intercepts]))
        scores[test] = linear_scores(vectors[test], models[-1])
    return scores, np.mean(models, axis=0)


def _ridge(inputs: "csr_matrix", targets: Array, penalty: float) -> Array:
    """Weights for centred targets, with a row an input and a column a target.

    scikit-learn's ``sparse_cg`` takes the same steps, but reads ``inputs`` anew for each target.
    """
    centred = (targets - targets.mean(axis=0)).astype(inputs.dtype)
    if inputs.shape[0] < inputs.shape[1]:  # the dual problem is then the smaller
        dual = _conjugate_gradients(lambda x: inputs @ (inputs.T @ x) + penalty * x, centred)
        return np.asarray(inputs.T @ dual)
    wanted = inputs.T @ centred
    return _conjugate_gradients(lambda x: inputs.T @ (inputs @ x) + penalty * x, wanted)


def _conjugate_gradients(multiply: Callable[[Array], Array], wanted: Array) -> Array:
    """Solve ``multiply(x) = wanted`` for every column at once (Hestenes and Stiefel, 1952)."""
    dots = partial(np.einsum, "ij,ij->j", dtype=float)
    solution, residual, direction = np.zeros_like(wanted), wanted.copy(), wanted
    error = dots(residual, residual)
    small_enough = _SOLVER_TOLERANCE**2 * error

    def share(part: Array, whole: Array) -> Array:
        """Zero for a column that is solved, which therefore moves no further."""
        zeros = np.zeros(len(part), wanted.dtype)
        return np.asarray(np.divide(part, whole, out=zeros, where=error > small_enough))

    for _ in range(_SOLVER_STEPS):
        moved = multiply(direction)
        step = share(error, dots(direction, moved))
        solution += step * direction
        residual -= step * moved
        previous, error = error, dots(residual, residual)
        direction = residual + share(error, previous) * direction
    return solution
