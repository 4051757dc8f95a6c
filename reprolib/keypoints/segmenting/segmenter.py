"""Our own segmenter: rank sentences, and cut those that make more than one statement."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from reprolib.errors import InputError
from reprolib.keypoints.segmenting.clauses import Clause, clause_features, split_clauses, wording
from reprolib.keypoints.segmenting.scores import count_pairs, one_to_one_f1
from reprolib.learning import storage
from reprolib.learning.logistic import Weights, fit_weights, log_odds, probabilities
from reprolib.text import Document, Span, words
from reprolib.text.encoders import Encoder, SentenceEncoder, SpellingEncoder, Vectors

SHIPPED = Path(__file__).parent.parent / "models" / "segmenter.json"
FORMAT = 1
MAX_CHARACTERS = 500_000
_THRESHOLDS = np.arange(15, 61) / 100
_NEARLY_AS_GOOD = 0.01
_STANDS_ALONE = 0.65
_BESIDES_VECTOR = 3  # weights for wording: the cosine with the topic, the length, the intercept


class Segment(NamedTuple):
    """A span of the source, with the probability that its sentence is key."""

    start: int
    end: int
    score: float


class _Units(NamedTuple):
    units: list[Clause]
    vectors: Vectors
    topic: Vectors


class _Text(NamedTuple):
    sentences: _Units
    clauses: _Units


class KeyStatementSegmenter(BaseEstimator):
    """Find the statements that argue directly for or against a topic (Zelch et al., 2025).

    Args:
        encoder: Turns texts into unit vectors.

    >>> from reprolib.corpora.cmv import cmv
    >>> from reprolib.text.encoders import SpellingEncoder
    >>> post, *others = cmv(sample=True)
    >>> segmenter = KeyStatementSegmenter(SpellingEncoder()).fit(others)
    >>> start, end, _ = segmenter.segment(post, post.meta["topic"])[0]
    >>> post.text[start:end]
    'I think online hearings would open the courts to people who work shifts.'
    """

    _name = "the segmenter"  # in messages; a saved one goes by its file

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder

    def fit(self, documents: Sequence[Document], examples: Sequence[Document] = ()) -> Self:
        """Learn from documents whose ``meta`` has a ``topic`` and ``key_statements``.

        Args:
            documents: One without key statements counts only towards the threshold.
            examples: Where to learn how key statements are worded, which takes many. They may be
                of another corpus, and are by default the ``documents``.
        """
        if not any(labelled := [bool(_gold(document)) for document in documents]):
            raise InputError("training needs documents with key statements")
        examples = [document for document in examples or documents if _gold(document)]
        sides = zip(*self._read(examples), strict=True)
        self.wording_ = [_fit_wording(side, examples) for side in sides]
        texts, gold = self._read(documents), list(map(_gold, documents))
        known = [(texts[n].sentences, gold[n]) for n in np.flatnonzero(labelled)]
        self.weights_ = fit_weights(
            pd.concat(self._features(sentences) for sentences, _ in known),
            [inside for sentences, spans in known for inside in _inside(sentences, spans)],
            C=0.03,
        )
        ranked = [list(self._rank(text)) for text in texts]
        choices = ([spans_of(_above(own, least)) for own in ranked] for least in _THRESHOLDS)
        scores = np.array([one_to_one_f1(count_pairs(gold, found).sum()) for found in choices])
        # The curve is flat on top, so its middle is steadier than its peak.
        good = _THRESHOLDS[scores >= scores.max() - _NEARLY_AS_GOOD]
        self.threshold_ = round(float(np.median(good)), 3)
        return self

    def segment(
        self, document: Document, topic: str, *, threshold: float | None = None
    ) -> list[Segment]:
        """A ``document``'s key statements on a ``topic``, as :meth:`predict` gives them."""
        return self.predict([document], [topic], threshold=threshold)[0]

    def predict(
        self,
        documents: Sequence[Document],
        topics: Sequence[str] | None = None,
        *,
        threshold: float | None = None,
    ) -> list[list[Segment]]:
        """Each document's key statements, in reading order. They never overlap.

        Args:
            documents: The texts.
            topics: What each argues about. By default, its ``meta["topic"]``.
            threshold: The least score. By default, the one that ``fit`` chose.
        """
        least = self.threshold_ if threshold is None else threshold
        if not 0 <= least <= 1:
            raise InputError(f"the threshold is {least}; it must be from 0 to 1")
        return [_above(list(self._rank(text)), least) for text in self._read(documents, topics)]

    def _rank(self, text: _Text) -> Iterator[Segment]:
        """Every statement of a text. A clause that cannot stand alone merges with its neighbour."""
        if not text.sentences.units:
            return
        if text.sentences.vectors.shape[1] != len(self.wording_[0]) - _BESIDES_VECTOR:
            raise InputError(f"{self._name}: its weights are not for this encoder: train it again")
        chances = probabilities(self._features(text.sentences), self.weights_).tolist()
        alone = probabilities(_wording(text.clauses), self.wording_[1]) > _STANDS_ALONE
        clauses = zip(text.clauses.units, alone, strict=True)
        for number, own in groupby(clauses, key=lambda pair: pair[0].sentence):
            # Cut before a clause that stands alone, once the piece so far holds one that does.
            (first, complete), *rest = own
            start, end = first.start, first.end
            for clause, stands_alone in rest:
                if complete and stands_alone:
                    yield Segment(start, end, chances[number])
                    start = clause.start
                end, complete = clause.end, complete or stands_alone
            yield Segment(start, end, chances[number])

    def _features(self, sentences: _Units) -> pd.DataFrame:
        by_wording = log_odds(_wording(sentences), self.wording_[0])
        return clause_features(*sentences).assign(wording=by_wording)

    def _read(
        self, documents: Sequence[Document], topics: Sequence[str] | None = None
    ) -> list[_Text]:
        topics = [document.meta["topic"] for document in documents] if topics is None else topics
        for document, topic in zip(documents, topics, strict=True):
            if not words(topic):
                raise InputError("the topic has no words: say what the text argues about")
            if len(document.text) > MAX_CHARACTERS:
                limit = f"the limit of {MAX_CHARACTERS:,} characters"
                raise InputError(f"{document.id}: the text is longer than {limit}")
        sides = [side for d in documents for side in (_sentences(d), split_clauses(d))]
        texts = [*topics, *(unit.text for side in sides for unit in side)]
        vectors = self.encoder([" ".join(text.split()) for text in texts])
        topic_vectors, *parts = np.split(vectors, np.cumsum([len(topics), *map(len, sides)])[:-1])
        # Each document has two sides in turn: its sentences, then its clauses.
        units = list(map(_Units, sides, parts, topic_vectors.repeat(2, axis=0)))
        return list(map(_Text, units[::2], units[1::2]))

    def save(self, path: str | Path) -> None:
        """Write the model as JSON. Its encoder must be a pretrained one, by name."""
        if not isinstance(self.encoder, SentenceEncoder) or self.encoder.adapter:
            raise InputError("only a segmenter with a plain pretrained encoder can be saved")
        model = {"encoder": self.encoder.name, "threshold": self.threshold_}
        weights = {"weights": self.weights_, "wording": self.wording_}
        storage.write_json(path, model | weights, version=FORMAT)

    @classmethod
    def load(cls, path: str | Path = SHIPPED) -> Self:
        """A saved segmenter; by default the one that ships, trained on both debate corpora."""
        with storage.loading(path, "a key statement segmenter"):
            saved = storage.read_json(path, newest=FORMAT)
            of_sentences, of_clauses = map(storage.named_numbers, saved["wording"])
            storage.require(len(of_sentences) > _BESIDES_VECTOR)
            # The trial is with a stand-in of the same size, so that loading downloads nothing.
            segmenter = cls(SpellingEncoder(len(of_sentences) - _BESIDES_VECTOR))
            segmenter.wording_ = [of_sentences, of_clauses]
            segmenter.weights_ = storage.named_numbers(saved["weights"])
            segmenter.threshold_ = storage.number(saved["threshold"])
            segmenter.segment(Document.from_sentences(["This is a trial."]), "trials")
            storage.require(saved["encoder"])
            segmenter.encoder = SentenceEncoder(storage.typed(saved["encoder"], str))
        segmenter._name = str(path)
        return segmenter


def spans_of(segments: Sequence[Segment]) -> list[Span]:
    """Segments without their scores."""
    return [Span(segment.start, segment.end) for segment in segments]


def _above(segments: list[Segment], threshold: float) -> list[Segment]:
    return [segment for segment in segments if segment.score >= threshold]


def _gold(document: Document) -> Sequence[Span]:
    return tuple(document.meta["key_statements"])


def _sentences(document: Document) -> list[Clause]:
    return [Clause(*own[:3], n, own.paragraph) for n, own in enumerate(document.sentences)]


def _wording(side: _Units) -> pd.DataFrame:
    return wording([unit.text for unit in side.units], side.vectors, side.topic)


def _fit_wording(sides: Sequence[_Units], documents: Sequence[Document]) -> Weights:
    labels = [x for side, d in zip(sides, documents, strict=True) for x in _inside(side, _gold(d))]
    return fit_weights(pd.concat(map(_wording, sides)), labels, standardise=False)


def _inside(side: _Units, spans: Sequence[Span]) -> list[bool]:
    """Whether each unit shares with some span more than half of the shorter of the two."""
    return [
        any(
            2 * (min(end, s.end) - max(start, s.start)) > min(end - start, s.end - s.start)
            for s in spans
        )
        for _, start, end, _, _ in side.units
    ]
