"""The poster's simple segmenters, and its filter of non-argumentative segments."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from reprolib.keypoints.segmenting.clauses import wording
from reprolib.keypoints.segmenting.scores import count_pairs, one_to_one_f1
from reprolib.learning.logistic import fit_weights, probabilities
from reprolib.text import Document, Span, label_spans
from reprolib.text.encoders import Encoder


def every_sentence(document: Document) -> list[Span]:
    """Each sentence as a segment.

    >>> post = Document.from_text("Hello. Fines are unfair.")
    >>> texts_of(post, every_sentence(post))
    ['Hello.', 'Fines are unfair.']
    """
    return [Span(sentence.start, sentence.end) for sentence in document.sentences]


def long_sentences(document: Document, least: int) -> list[Span]:
    """The word-count rule: each sentence of the ``document`` with at ``least`` so many words.

    >>> long_sentences(Document.from_text("Hello. Fines are unfair."), 2) == [Span(7, 24)]
    True
    """
    spans = every_sentence(document)
    return [span for span in spans if len(document.text[span.start : span.end].split()) >= least]


def best_word_count(documents: Sequence[Document]) -> int:
    """The count that gives :func:`long_sentences` its best one-to-one F1 on ``documents``."""
    gold = [document.meta["key_statements"] for document in documents]

    def f1(least: int) -> float:
        found = [long_sentences(document, least) for document in documents]
        return float(one_to_one_f1(count_pairs(gold, found).sum()))

    return max(range(1, 41), key=f1)


def every_paragraph(document: Document) -> list[Span]:
    """Each paragraph as a segment."""
    return [Span(paragraph.start, paragraph.end) for paragraph in document.paragraphs]


def whole_text(document: Document) -> list[Span]:
    """The text as one segment, which a score should not reward."""
    return [Span(0, len(document.text))]


def texts_of(document: Document, spans: Sequence[Span]) -> list[str]:
    """The words of each span, with single spaces between them."""
    return [" ".join(document.text[span.start : span.end].split()) for span in spans]


class ArgumentFilter(BaseEstimator):
    """Tell argumentative segments from others, given the topic, after Reimers et al. (2019).

    It is a logistic regression over a segment's vector, its cosine with ``meta["topic"]`` and its
    length, and learns from which sentences lie in a document's ``annotations``.

    Args:
        encoder: Turns texts into unit vectors.
    """

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder

    def fit(self, documents: Sequence[Document]) -> Self:
        """Learn from annotated documents."""
        features = self._features(documents, [every_sentence(d) for d in documents])
        labels = [label for d in documents for label in label_spans(d.sentences, d.annotations)]
        self.weights_ = fit_weights(features, pd.notna(np.array(labels)), standardise=False)
        return self

    def keep(
        self, documents: Sequence[Document], segments: Sequence[Sequence[Span]]
    ) -> list[list[Span]]:
        """Each document's segments that are more likely argumentative than not."""
        passes = iter(probabilities(self._features(documents, segments), self.weights_) > 0.5)
        return [[span for span in spans if next(passes)] for spans in segments]

    def _features(
        self, documents: Sequence[Document], segments: Sequence[Sequence[Span]]
    ) -> pd.DataFrame:
        pairs = list(zip(documents, segments, strict=True))
        texts = [text for document, spans in pairs for text in texts_of(document, spans)]
        topics = [document.meta["topic"] for document, spans in pairs for _ in spans]
        return wording(texts, *np.split(self.encoder(texts + topics), 2))
