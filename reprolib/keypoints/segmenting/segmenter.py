"""Our own segmenter: rank clauses, then merge those that most likely make one key statement."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from reprolib.atomic import replacing
from reprolib.errors import InputError
from reprolib.evaluation.intervals import Array
from reprolib.keypoints.linear import fit_weights, log_odds, probabilities
from reprolib.keypoints.segmenting.clauses import Clause, describe, split_clauses
from reprolib.keypoints.segmenting.scores import count_pairs, one_to_one_f1
from reprolib.text import Document, Span, words
from reprolib.text.encoders import Encoder, SentenceEncoder, Vectors

SHIPPED = Path(__file__).parent.parent / "models" / "segmenter.json"
MAX_CHARACTERS = 500_000
_MOST_WORDS = 60
_THRESHOLDS = np.arange(15, 65, 2.5) / 100
_NEARLY_AS_GOOD = 0.01


class Segment(NamedTuple):
    """A span of the source, with the probability that it holds exactly one key statement."""

    start: int
    end: int
    score: float


class _Text(NamedTuple):
    clauses: list[Clause]
    vectors: Vectors
    topic: Vectors


class KeyStatementSegmenter(BaseEstimator):
    """Find the statements that argue directly for or against a topic (Zelch et al., 2025).

    >>> from reprolib.corpora.cmv import cmv
    >>> from reprolib.text.encoders import SpellingEncoder
    >>> post, *others = cmv(sample=True)
    >>> segmenter = KeyStatementSegmenter(SpellingEncoder()).fit(others)
    >>> start, end, _ = segmenter.segment(post, post.meta["topic"])[0]
    >>> post.text[start:end]
    'I think online hearings would open the courts to people who work shifts.'
    """

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder

    def fit(
        self, documents: Sequence[Document], hints: Mapping[str, Sequence[Document]] | None = None
    ) -> Self:
        """Learn from documents whose ``meta`` has a ``topic`` and ``key_statements``.

        Key statements are scarce, so ``hints`` may name a label, such as ``claim``, with other
        documents that are annotated with it. How much a clause sounds like one becomes a feature.
        A document without key statements is taken as unlabelled, except for the threshold.
        """
        self.hints_ = {label: self._fit_hint(label, own) for label, own in (hints or {}).items()}
        documents = [document for document in documents if document.sentences]
        texts = self._read(documents, [document.meta["topic"] for document in documents])
        gold = [document.meta["key_statements"] for document in documents]
        if not any(gold):
            raise InputError("training needs documents with key statements")
        tables = [self._features(text) for text in texts]
        self.weights_ = fit_weights(
            pd.concat(table for table, spans in zip(tables, gold, strict=True) if spans),
            [x for t, spans in zip(texts, gold, strict=True) if spans for x in _inside(t, spans)],
            strength=0.1,
        )
        runs = [
            list(_runs(text.clauses, probabilities(table, self.weights_)))
            for text, table in zip(texts, tables, strict=True)
        ]
        choices = ([spans_of(_choose(own, least)) for own in runs] for least in _THRESHOLDS)
        scores = np.array([one_to_one_f1(count_pairs(gold, found).sum()) for found in choices])
        # The curve is flat on top, and a reader is better served by the shorter list.
        self.threshold_ = float(_THRESHOLDS[scores >= scores.max() - _NEARLY_AS_GOOD][-1])
        return self

    def segment(
        self, document: Document, topic: str, *, threshold: float | None = None
    ) -> list[Segment]:
        """The key statements in reading order. They never overlap."""
        return self.predict([document], [topic], threshold=threshold)[0]

    def predict(
        self,
        documents: Sequence[Document],
        topics: Sequence[str] | None = None,
        *,
        threshold: float | None = None,
    ) -> list[list[Segment]]:
        """Each document's key statements. ``topics`` default to each ``meta["topic"]``."""
        least = self.threshold_ if threshold is None else threshold
        if not 0 <= least <= 1:
            raise InputError(f"the threshold is {least}; it must be from 0 to 1")
        topics = [document.meta["topic"] for document in documents] if topics is None else topics
        return [
            _choose(list(_runs(text.clauses, self._chances(text))), least) if text.clauses else []
            for text in self._read(documents, topics)
        ]

    def _chances(self, text: _Text) -> Array:
        return probabilities(self._features(text), self.weights_)

    def _read(self, documents: Sequence[Document], topics: Sequence[str]) -> list[_Text]:
        for document, topic in zip(documents, topics, strict=True):
            if not words(topic):
                raise InputError("the topic has no words: say what the text argues about")
            if len(document.text) > MAX_CHARACTERS:
                limit = f"the limit of {MAX_CHARACTERS:,} characters"
                raise InputError(f"{document.id}: the text is longer than {limit}")
        clauses = [split_clauses(document) for document in documents]
        texts = [*topics, *(clause.text for own in clauses for clause in own)]
        vectors = self.encoder([" ".join(text.split()) for text in texts])
        about, *parts = np.split(vectors, np.cumsum([len(topics), *map(len, clauses)])[:-1])
        return [_Text(*fields) for fields in zip(clauses, parts, about, strict=True)]

    def _fit_hint(self, label: str, documents: Sequence[Document]) -> dict[str, float]:
        texts = self._read(documents, [document.meta["topic"] for document in documents])
        wanted = [
            inside
            for text, document in zip(texts, documents, strict=True)
            for inside in _inside(text, [s for s in document.annotations if s.label == label])
        ]
        vectors = np.concatenate([text.vectors for text in texts])
        return fit_weights(pd.DataFrame(vectors), wanted, standardise=False)

    def _features(self, text: _Text) -> pd.DataFrame:
        vectors = pd.DataFrame(text.vectors)
        hints = {f"like a {label}": log_odds(vectors, w) for label, w in self.hints_.items()}
        return describe(*text).assign(**hints)

    def save(self, path: str | Path) -> None:
        """Write the model as JSON. Its encoder must be a pretrained one, by name."""
        if not isinstance(self.encoder, SentenceEncoder) or self.encoder.adapter:
            raise InputError("only a segmenter with a plain pretrained encoder can be saved")
        model = {"encoder": self.encoder.name, "threshold": self.threshold_}
        with replacing(Path(path)) as partial:
            content = model | {"weights": self.weights_, "hints": self.hints_}
            partial.write_text(json.dumps(content) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, path: str | Path = SHIPPED) -> Self:
        """A saved segmenter; by default the one that ships, trained on both debate corpora."""
        saved = json.loads(Path(path).read_bytes())
        segmenter = cls(SentenceEncoder(saved["encoder"]))
        segmenter.threshold_, segmenter.weights_ = saved["threshold"], saved["weights"]
        segmenter.hints_ = saved["hints"]
        return segmenter


def spans_of(segments: Sequence[Segment]) -> list[Span]:
    """Segments without their scores."""
    return [Span(segment.start, segment.end) for segment in segments]


def _inside(text: _Text, spans: Sequence[Span]) -> list[bool]:
    """Whether each clause shares with some span more than half of the shorter of the two."""
    return [
        any(
            2 * (min(end, s.end) - max(start, s.start)) > min(end - start, s.end - s.start)
            for s in spans
        )
        for _, start, end, _, _ in text.clauses
    ]


def _runs(clauses: list[Clause], chances: Array) -> Iterator[tuple[int, int, Segment]]:
    """Each run of clauses in a sentence, by its last, with the chance that just one is key."""
    lengths = [len(words(clause.text)) for clause in clauses]
    for last, closing in enumerate(clauses):
        none, one, length = 1.0, 0.0, 0
        for first in range(last, -1, -1):
            length += lengths[first]
            if clauses[first].sentence != closing.sentence or (
                first < last and length > _MOST_WORDS
            ):
                break
            chance = float(chances[first])
            none, one = none * (1 - chance), one * (1 - chance) + none * chance
            yield first, last, Segment(clauses[first].start, closing.end, one)


def _choose(runs: list[tuple[int, int, Segment]], threshold: float) -> list[Segment]:
    """The runs that do not overlap and most exceed the threshold in sum: dynamic programming."""
    gains = [0.0]  # the best sum over the first n clauses
    endings: list[tuple[int, Segment | None]] = [(0, None)]
    for first, last, segment in runs:
        if first == last:
            gains.append(gains[last])
            endings.append((last, None))
        if (gain := gains[first] + segment.score - threshold) > gains[-1]:
            gains[-1], endings[-1] = gain, (first, segment)
    chosen, count = [], len(gains) - 1
    while count:
        count, ending = endings[count]
        chosen += [ending] if ending else []
    return chosen[::-1]
