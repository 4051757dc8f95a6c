"""The inner products of sparse rows, which kernel methods start from."""

from typing import Any

from scipy import sparse

from reprolib.arrays import Array

_COMMON_SHARE = 0.05  # of the training rows


def gram_matrix(X: Any, training: Any) -> Array:
    """``X @ training.T``. Common words' columns go through a dense product, which is quicker.

    >>> gram_matrix([[1, 2]], [[1, 0], [1, 1]]).tolist()
    [[1.0, 3.0]]
    """
    first, second = sparse.csr_matrix(X), sparse.csr_matrix(training)
    common = second.getnnz(axis=0) > _COMMON_SHARE * second.shape[0]
    dense = second[:, common].toarray()
    gram: Array = (dense if X is training else first[:, common].toarray()) @ dense.T
    gram += (first[:, ~common] @ second[:, ~common].T).toarray()
    return gram.astype(float, copy=False)
