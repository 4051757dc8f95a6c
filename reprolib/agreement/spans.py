"""Agreement on spans as they were drawn, with no sentences or words in between."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.evaluation import Estimate, bootstrap_many, ratio
from reprolib.readers.annotations import annotators_of
from reprolib.text import Document

UNMARKED = "unmarked"


def paint(document: Document, annotator: str, labels: Sequence[str]) -> Array:
    """The label that ``annotator`` gave each character of ``document``, as its place in ``labels``.

    An unmarked character has ``len(labels)``. Where spans overlap, the later of ``labels`` wins.

    >>> from reprolib.text import Span
    >>> paint(Document("a", "So. No.", annotations=(Span(4, 7, "C", "ann"),)), "ann", ["C"])
    array([1, 1, 1, 1, 0, 0, 0])
    """
    ranks = {label: rank for rank, label in enumerate(labels)}
    painted = np.full(len(document.text), len(labels))
    own = [s for s in document.annotations if s.annotator == annotator and s.label in ranks]
    for span in sorted(own, key=lambda span: ranks[span.label]):
        painted[span.start : span.end] = ranks[span.label]
    return painted


def span_overlap(
    documents: Sequence[Document],
    *,
    labels: Sequence[str] | None = None,
    samples: int = 1000,
    random_state: int = 0,
) -> pd.DataFrame:
    """For each label, the characters that both of a pair gave it over those that either did.

    This is the measure of Šavelka et al. (2021), pooled over documents and pairs, with an interval
    over documents. The last row is the text left unmarked.

    Args:
        documents: With everyone's spans as ``annotations``.
        labels: As for :func:`paint`. By default all, in alphabetical order.
        samples: The number of resamples.
        random_state: The seed of the bootstrap.

    >>> from reprolib.text import Span
    >>> spans = Span(0, 8, "Issue", "ann"), Span(4, 8, "Issue", "bob")
    >>> span_overlap([Document("a", "Is it late? No.", annotations=spans)]).value.round(2).to_dict()
    {'Issue': 0.5, 'unmarked': 0.64}
    """
    if labels is None:
        labels = sorted({span.label for document in documents for span in document.annotations})
    counts = [_overlap(doc, labels) for doc in documents if len(annotators_of(doc)) > 1]
    if not counts:
        raise InputError("overlap needs a document that two annotators both marked")
    found = bootstrap_many(
        np.array(counts),
        lambda totals: ratio(totals[:, 0], totals[:, 1]),
        samples=samples,
        random_state=random_state,
    )
    index = pd.Index([*labels, UNMARKED], name="label")
    return pd.DataFrame(found, index=index, columns=Estimate._fields)


def _overlap(document: Document, labels: Sequence[str]) -> Array:
    """For each label, summed over pairs: the characters that both gave it, and that either did."""
    size = len(labels) + 1
    painted = [paint(document, annotator, labels) for annotator in annotators_of(document)]
    both = np.zeros(size)
    for first, second in combinations(painted, 2):
        both += np.bincount(first[first == second], minlength=size)
    # Each annotator is in a pair with each of the others.
    marked = np.bincount(np.concatenate(painted), minlength=size) * (len(painted) - 1)
    return np.array([both, marked - both])
