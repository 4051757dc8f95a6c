"""What every summariser shares."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.summaries.extracts import Extract
from reprolib.summaries.memo import lengths
from reprolib.summaries.selection import best_first
from reprolib.summaries.structure import find_sections
from reprolib.text import Document

Selection = dict[int, str]  # a chosen sentence's index, and the section that it goes under


class Summariser(BaseEstimator):
    """Learns from extracts, and picks sentences. A subclass gives ``scores``."""

    def fit(self, extracts: Sequence[Extract]) -> Self:
        """Learn the mean compression ratio: the share of a decision's words that is kept."""
        if not extracts:
            raise InputError("a summariser needs at least one extract to learn from")
        self.ratio_ = float(np.mean([e.words / lengths(e.document).sum() for e in extracts]))
        return self

    def scores(self, document: Document) -> Array:
        """A number for each sentence; higher is better."""
        raise NotImplementedError

    def select(self, document: Document, *, words: float | None = None) -> Selection:
        """The chosen sentences, within ``words`` or else at the ratio learnt."""
        chosen = best_first(document, self.scores(document), self._budget(document, words))
        return in_sections(document, chosen)

    def _budget(self, document: Document, words: float | None) -> float:
        return float(self.ratio_ * lengths(document).sum()) if words is None else words


def in_sections(document: Document, chosen: Sequence[int]) -> Selection:
    """File each chosen sentence under the section in which it stands."""
    sections = find_sections(document)
    return {position: sections[position] for position in chosen}
