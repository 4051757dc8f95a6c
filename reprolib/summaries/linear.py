"""The plain, strong baseline that the extractor must beat: one linear model of each sentence."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.preprocessing import SplineTransformer

from reprolib.arrays import Array
from reprolib.learning.context import position
from reprolib.learning.tfidf import tfidf
from reprolib.summaries.extracts import Extract
from reprolib.summaries.features import cohesion, emphasis, learn_phrases, phrase_counts
from reprolib.summaries.memo import lengths
from reprolib.summaries.summariser import Summariser
from reprolib.text import Document

_MAX_TERMS = 20_000


class Linear(Summariser):
    """Ridge regression on a sentence's TF-IDF, position, length, centrality and emphasis.

    Args:
        penalty: The ridge's penalty on squared weights.
    """

    def __init__(self, *, penalty: float = 10) -> None:
        self.penalty = penalty

    def fit(self, extracts: Sequence[Extract]) -> Self:
        """Learn each sentence's chance of being in one of the ``extracts``."""
        super().fit(extracts)
        documents = [extract.document for extract in extracts]
        self.terms_, self.idf_, vectors = learn_phrases(documents, _MAX_TERMS)
        measures = np.vstack([_measures(document) for document in documents])
        self.splines_ = SplineTransformer(degree=1).fit(measures)  # lets a measure's effect bend
        chosen = np.concatenate([extract.chosen for extract in extracts])
        self.ridge_ = Ridge(self.penalty, tol=1e-3).fit(self._inputs(vectors, measures), chosen)
        return self

    def scores(self, document: Document) -> Array:
        vectors = tfidf(phrase_counts(document)[:, self.terms_], self.idf_)
        return np.asarray(self.ridge_.predict(self._inputs(vectors, _measures(document))))

    def _inputs(self, vectors: sparse.csr_matrix, measures: Array) -> sparse.csr_matrix:
        bent = sparse.csr_matrix(self.splines_.transform(measures))
        return sparse.hstack([vectors, bent], format="csr")


def _measures(document: Document) -> Array:
    sizes, central = lengths(document), cohesion(document)["central"]
    columns = [position(sizes), np.log1p(sizes), np.log1p(central), *emphasis(document).values()]
    return np.column_stack(columns)
