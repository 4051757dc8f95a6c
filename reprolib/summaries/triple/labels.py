"""Which sentences are acceptable for each role, by the labels of ``corpora.many_courts``."""

from collections.abc import Mapping

import numpy as np

from reprolib.arrays import Array
from reprolib.text import Document
from reprolib.text.labels import ROLES


def grades(case: Document) -> Array:
    """A row a sentence and a column a role: 2 for the best, 1 for another acceptable one, or 0.

    A sentence is acceptable when it and a listed span overlap by at least half of the longer one.
    """
    starts, ends = np.array([(each.start, each.end) for each in case.sentences]).T
    graded = np.zeros((len(starts), len(ROLES)), np.float32)
    for column, role in enumerate(ROLES):
        spans = [span for span in case.annotations if span.label == role]
        for rank, span in reversed(list(enumerate(spans))):
            overlap = np.minimum(ends, span.end) - np.maximum(starts, span.start)
            matches = 2 * overlap >= np.maximum(ends - starts, span.end - span.start)
            graded[matches, column] = 1 if rank else 2
    return graded


def acceptable(case: Document, chosen: Mapping[str, int | None]) -> list[bool]:
    """Whether each role's sentence is acceptable. None is, only where no sentence is listed."""
    graded, listed = grades(case), {span.label for span in case.annotations}
    return [
        role not in listed if (index := chosen[role]) is None else bool(graded[index, column])
        for column, role in enumerate(ROLES)
    ]
