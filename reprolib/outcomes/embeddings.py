"""Doc2Vec (Le and Mikolov, 2014) as a transformer that gives one text one vector, always."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from gensim.models.doc2vec import TaggedDocument
from gensim.models.doc2vec_inner import train_document_dm
from sklearn.base import BaseEstimator, TransformerMixin

from reprolib.arrays import Array
from reprolib.learning.embeddings import pieces, quiet_gensim, stable_hash, train_gensim


class DocumentVectors(TransformerMixin, BaseEstimator):
    """Learn word vectors from the training texts, then infer a unit vector for any text.

    Texts are space-separated terms. As in the paper, words are predicted from their neighbours.

    >>> texts = ["late notice void", "late rent due"]
    >>> DocumentVectors(size=4, min_count=1).fit(texts).transform(["late rent"]).shape
    (1, 4)
    """

    def __init__(
        self, *, size: int = 50, epochs: int = 5, min_count: int = 5, random_state: int = 0
    ) -> None:
        self.size = size
        self.epochs = epochs
        self.min_count = min_count
        self.random_state = random_state

    def fit(self, X: Sequence[str], y: Any = None) -> Self:
        """Learn the word vectors."""
        tagged = [
            TaggedDocument(piece, [row])
            for row, text in enumerate(X)
            for piece in pieces(text.split())
        ]
        self.model_ = train_gensim(
            "Doc2Vec",
            tagged,
            vector_size=self.size,
            epochs=self.epochs,
            min_count=self.min_count,
            sample=1e-4,
            window=3,
            negative=3,
            random_state=self.random_state,
        )
        return self

    def transform(self, X: Sequence[str]) -> Array:
        """Infer vectors. Training texts get theirs the same way, so that all are comparable."""
        with quiet_gensim():
            return np.vstack([self._infer(text) for text in X])

    def _infer(self, text: str) -> Array:
        # gensim's infer_vector starts from Python's hash of the text, which differs between runs.
        self.model_.random = np.random.RandomState(stable_hash(text))
        vector = np.zeros((1, self.size), dtype=np.float32)
        frozen = {"learn_words": False, "learn_hidden": False}
        only = {"doctag_vectors": vector, "doctags_lockf": np.ones(1, dtype=np.float32)}
        # Left to make its own scratch arrays, gensim frees them before it writes to them.
        work, neu1 = np.zeros((2, self.size), dtype=np.float32)
        text_pieces = pieces(text.split())
        for rate in np.linspace(self.model_.alpha, self.model_.min_alpha, 3):
            for piece in text_pieces:
                train_document_dm(self.model_, piece, [0], rate, work, neu1, **frozen, **only)
        return vector / (np.linalg.norm(vector) or 1)
