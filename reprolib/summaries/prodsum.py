"""PRODSUM (Yousfi-Monod, Farzindar and Lapalme, 2010): Naive Bayes over five classes."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.naive_bayes import CategoricalNB

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.summaries.extracts import LEFT_OUT, Extract
from reprolib.summaries.features import HASHES, Columns, emphasis, hashed, surface
from reprolib.summaries.memo import sentence_words
from reprolib.summaries.selection import best_first
from reprolib.summaries.summariser import Selection, Summariser
from reprolib.text import Document
from reprolib.text.memo import once_per_document

GROUPS = ("surface", "emphasis", "tfidf", "vocabulary")
_PRIOR_WORDS = 10  # a word's score starts as if it had been seen this often, at the usual rate
_USES, _USES_IN_EXTRACTS, _CASES = range(3)  # the rows of a tally, which has a column a word


class Prodsum(Summariser):
    """Puts each sentence in one of the summary's four sections, or leaves it out.

    Args:
        features: Which of ``GROUPS`` to use. The paper's "content" is ``tfidf`` and ``vocabulary``.
        bins: Each feature is cut into this many ranges, of equally many training sentences.
        cutoffs: Give each section the cut-off that as many training sentences pass as are filed
            under it. The paper takes the likeliest class, which can leave a section empty.
    """

    def __init__(
        self, *, features: Sequence[str] = GROUPS, bins: int = 10, cutoffs: bool = False
    ) -> None:
        self.features = features
        self.bins = bins
        self.cutoffs = cutoffs

    def fit(self, extracts: Sequence[Extract]) -> Self:
        """Learn the vocabulary, the bins and the classifier."""
        if not self.features or set(self.features) - set(GROUPS):
            raise InputError(f"features are some of {', '.join(GROUPS)}; got {self.features!r}")
        super().fit(extracts)
        tallies = [_tally(extract.document, extract.chosen) for extract in extracts]
        self.tally_, self.cases_ = np.zeros((3, HASHES), dtype=np.float32), len(extracts)
        for extract, tally in zip(extracts, tallies, strict=True):
            self.tally_[:, _own_words(extract.document)[0]] += tally
        kept, uses = self.tally_[_USES_IN_EXTRACTS].sum(), self.tally_[_USES].sum()
        self.usual_ = float((kept + 1) / (uses + 1))
        # A case is scored without its own words, or the vocabulary would look better than it is.
        rows = [self._columns(e.document, own) for e, own in zip(extracts, tallies, strict=True)]
        table = np.vstack(rows)
        cuts = np.linspace(0, 1, self.bins + 1)[:-1]
        self.edges_ = [np.unique(np.quantile(c, cuts, method="lower")) for c in table.T]
        for number, column in enumerate(table.T):
            if len(values := np.unique(column)) <= self.bins:  # rare values keep their own bin
                self.edges_[number] = values
        binned, labels = self._binned(table), np.concatenate([e.labels for e in extracts])
        self.bayes_ = CategoricalNB(min_categories=self.bins + 1).fit(binned, labels)
        descending = -np.sort(-self.bayes_.predict_proba(binned), axis=0)
        filed = self.bayes_.class_count_.astype(int)
        self.cutoffs_ = descending[filed - 1, np.arange(len(filed))]
        return self

    def predict_proba(self, document: Document) -> Array:
        """Sentences by the classes in ``bayes_.classes_``."""
        return np.asarray(self.bayes_.predict_proba(self._binned(self._columns(document))))

    def scores(self, document: Document) -> Array:
        return np.asarray(self.predict_proba(document) @ (self.bayes_.classes_ != LEFT_OUT))

    def select(self, document: Document, *, words: float | None = None) -> Selection:
        """Without ``words``, each sentence is kept or left out on its own, as in the paper."""
        chances, classes = self.predict_proba(document), self.bayes_.classes_
        kept = classes != LEFT_OUT
        if self.cutoffs:  # a section now beats "left out" wherever it reaches its cut-off
            chances = np.where(kept, chances / self.cutoffs_, 1 - 1e-9)
        if words is None:
            chosen = np.flatnonzero(kept[chances.argmax(axis=1)]).tolist()
        else:
            chosen = best_first(document, chances @ kept, words)
        sections = classes[np.where(kept, chances, -1).argmax(axis=1)]
        return {position: str(sections[position]) for position in chosen}

    def _specificity(self, tally: Array) -> Array:
        """The log of how much likelier than usual each word is to be in an extract."""
        implied_uses = tally[_USES_IN_EXTRACTS] / self.usual_
        lift = (implied_uses + _PRIOR_WORDS) / (tally[_USES] + _PRIOR_WORDS)
        return np.asarray(np.log(lift))

    def _columns(self, document: Document, own: Array | None = None) -> Array:
        """Sentences by features. ``own`` is a training case's tally, which is left out."""
        columns: Columns = {}
        if "surface" in self.features:
            columns |= surface(document)
        if "emphasis" in self.features:
            columns |= emphasis(document)
        used, counts = _own_words(document)
        tally = self.tally_[:, used] - (0 if own is None else own)
        size = np.maximum(counts @ np.ones(len(used)), 1)
        if "tfidf" in self.features:
            cases = self.cases_ if own is None else self.cases_ - 1
            idf = np.log((1 + cases) / (1 + tally[_CASES]))
            term_frequency = counts.T @ np.ones(len(size))  # in the whole decision
            mean_tfidf = counts @ (term_frequency * idf) / size
            columns["tfidf"] = mean_tfidf / max(mean_tfidf.max(), 1e-9)
        if "vocabulary" in self.features:
            columns["vocabulary"] = counts @ self._specificity(tally) / size
        return np.column_stack(list(columns.values())).astype(float)

    def _binned(self, table: Array) -> Array:
        return np.column_stack(list(map(np.searchsorted, self.edges_, table.T)))


@once_per_document
def _own_words(document: Document) -> tuple[Array, sparse.csr_matrix]:
    """The hashes that a document uses, and its sentences' counts of those alone."""
    counts = hashed(sentence_words(document))
    used, columns = np.unique(counts.indices, return_inverse=True)
    shape = (counts.shape[0], len(used))
    return used, sparse.csr_matrix((counts.data, columns, counts.indptr), shape=shape)


def _tally(document: Document, chosen: Array) -> Array:
    """For each of a case's words: its uses, its uses in the extract, and 1 for the case."""
    used, counts = _own_words(document)
    return np.vstack([counts.T @ np.ones(len(chosen)), counts.T @ chosen, np.ones(len(used))])
