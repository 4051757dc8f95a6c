"""BiLSTM taggers of argumentative units, after Ajjour et al. (2017) and TARGER."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from sklearn.base import BaseEstimator

from reprolib.learning import neural
from reprolib.text import Document, Span, label_spans

_TOKEN = re.compile(r"\w+|[^\w\s]")
_IGNORED = -100
_PASSAGE_TOKENS = 60


class _Passage(NamedTuple):
    """A few sentences of one paragraph, which the network reads at once."""

    spans: list[Span]
    words: list[str]
    shapes: list[list[bool]]


class UnitTagger(BaseEstimator):
    """Tag each token as beginning a unit, inside one, or outside, and return the units.

    Training reads each document's ``annotations``. Its rate falls to zero, and it does not stop
    early, so that a difference in the last digit stays one.

    Args:
        typed: Give claims and premises tags of their own, as TARGER does (Chernodub et al., 2019).
            Without it the tagger also sees where sentences start and end, as Ajjour's does.
        size: The size of the LSTM's state, and of word vectors that no file gives.
        epochs: The passes over the training text.
        glove: A GloVe-format file of word vectors to start from.
        pretrained: A BERT model, by name or folder, whose word vectors serve if there is no
            ``glove``. With neither, vectors are learnt from the training text.
        random_state: Seeds the word vectors and the network.
    """

    def __init__(
        self,
        *,
        typed: bool = False,
        size: int = 48,
        epochs: int = 5,
        glove: str | Path | None = None,
        pretrained: str | None = None,
        random_state: int = 0,
    ) -> None:
        self.typed = typed
        self.size = size
        self.epochs = epochs
        self.glove = glove
        self.pretrained = pretrained
        self.random_state = random_state

    def fit(self, documents: Sequence[Document]) -> Self:
        """Learn from annotated documents."""
        kinds = sorted({self._kind(unit) for d in documents for unit in d.annotations})
        self.tags_ = ["O", *(f"{place}-{kind}" for kind in kinds for place in "BI")]
        training = [(p, self._tags(p, d)) for d in documents for p in _passages(d)]
        text = [passage.words for passage, _ in training]
        self.vocabulary_ = neural.WordIndex(text)
        sources: dict[str, Any] = {"glove": self.glove, "pretrained": self.pretrained}
        vectors = neural.word_vectors(
            self.vocabulary_, text, size=self.size, **sources, random_state=self.random_state
        )
        with neural.seeded(self.random_state):
            self.network_ = _Network(vectors, self.vocabulary_.seen, self.size, len(self.tags_))
            batches = self._batches(training)
            neural.train(
                self.network_, batches, self._loss, None, epochs=self.epochs, learning_rate=0.02
            )
        return self

    def segment(self, document: Document) -> list[Span]:
        """The units, labelled with their kind."""
        # As a CRF would, the search allows an inside tag only after a tag of the same unit.
        allowed = [[b[0] != "I" or a[1:] == b[1:] for b in self.tags_] for a in self.tags_]
        units: list[Span] = []
        for passage in _passages(document):
            with torch.no_grad():
                scores = self.network_(*self._inputs([passage]))[0].log_softmax(-1).numpy()
            path = best_path(scores, np.where(allowed, 0, -np.inf))
            for token, tag in zip(passage.spans, (self.tags_[n] for n in path), strict=True):
                if tag[0] == "B":
                    units.append(token._replace(label=tag[2:]))
                elif tag[0] == "I":
                    units[-1] = units[-1]._replace(end=token.end)
        return units

    def _kind(self, unit: Span) -> str:
        return unit.label if self.typed else "unit"

    def _tags(self, passage: _Passage, document: Document) -> list[int]:
        units = document.annotations
        numbered = [unit._replace(label=str(n)) for n, unit in enumerate(units)]
        owners = label_spans(passage.spans, numbered)
        tags = []
        for previous, owner in pairwise([None, *owners]):
            place = "I" if owner == previous else "B"
            tags.append(f"{place}-{self._kind(units[int(owner)])}" if owner else "O")
        return [self.tags_.index(tag) for tag in tags]

    def _inputs(self, passages: Sequence[_Passage]) -> tuple[Any, Any]:
        numbers = neural.pad([self.vocabulary_.encode(passage.words) for passage in passages])
        rows = [torch.tensor(passage.shapes, dtype=torch.float32) for passage in passages]
        shapes = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
        # A shape is (capital, starts a sentence, ends one). TARGER sees only the first.
        return numbers, shapes * torch.tensor([1, not self.typed, not self.typed])

    def _batches(self, tagged: list[tuple[_Passage, list[int]]]) -> list[tuple[Any, Any]]:
        return [
            (
                self._inputs([tagged[i][0] for i in batch]),
                neural.pad([tagged[i][1] for i in batch], value=_IGNORED),
            )
            for batch in neural.batches([len(tags) for _, tags in tagged], 32)
        ]

    def _loss(self, batch: tuple[Any, Any]) -> Any:
        scores = self.network_(*batch[0]).transpose(1, 2)
        return torch.nn.functional.cross_entropy(scores, batch[1], ignore_index=_IGNORED)


class _Network(torch.nn.Module):
    def __init__(self, vectors: Any, seen: int, size: int, tags: int) -> None:
        super().__init__()
        self.words = neural.Embedding(vectors, seen)
        self.dropout = torch.nn.Dropout(0.3)
        self.lstm = torch.nn.LSTM(vectors.shape[1] + 3, size, batch_first=True, bidirectional=True)
        self.tags = torch.nn.Linear(2 * size, tags)

    def forward(self, numbers: Any, shapes: Any) -> Any:
        tokens = torch.cat([self.dropout(self.words(numbers)), shapes], dim=-1)
        return self.tags(self.lstm(tokens)[0])


def best_path(scores: Any, transitions: Any) -> list[int]:
    """Viterbi's search for the best sequence of tags, which starts as if after tag 0.

    >>> best_path(np.array([[0, 1], [0, 1]]), np.array([[0, -np.inf], [0, 0]]))
    [0, 0]
    """
    best, came_from = transitions[0] + scores[0], []
    for row in scores[1:]:
        totals = best[:, None] + transitions
        came_from.append(totals.argmax(axis=0))
        best = totals.max(axis=0) + row
    path = [int(best.argmax())]
    for sources in reversed(came_from):
        path.append(int(sources[path[-1]]))
    return path[::-1]


def _passages(document: Document) -> Iterator[_Passage]:
    passage, paragraph = _Passage([], [], []), 0
    for sentence in document.sentences:
        full = sentence.paragraph != paragraph or len(passage.words) >= _PASSAGE_TOKENS
        if full and passage.words:
            yield passage
            passage = _Passage([], [], [])
        paragraph = sentence.paragraph
        for token in _TOKEN.finditer(document.text, sentence.start, sentence.end):
            passage.spans.append(Span(*token.span()))
            passage.words.append(token[0].lower())
            edges = [token.start() == sentence.start, token.end() == sentence.end]
            passage.shapes.append([token[0][0].isupper(), *edges])
    if passage.words:
        yield passage
