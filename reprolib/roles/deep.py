"""Xu et al.'s (2020) three neural sentence classifiers. They need PyTorch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import f1_score
from torch import Tensor, nn

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.learning import neural
from reprolib.roles.validation import Examples, hold_out
from reprolib.text import words

MOST_WORDS = 80
BATCH = 32
FILTER_WIDTHS = (2, 3, 4)


class MeanVector(nn.Module):
    """The mean of a sentence's word vectors, as in fastText (Joulin et al., 2016)."""

    learning_rate = 0.01

    def __init__(self, size: int) -> None:
        super().__init__()
        self.outputs = size

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        return vectors.sum(dim=1) / lengths[:, None]


class CNN(nn.Module):
    """Filters of several widths, each kept at its strongest place (Kim, 2014)."""

    learning_rate = 0.003

    def __init__(self, size: int, filters: int = 50) -> None:
        super().__init__()
        self.outputs = filters * len(FILTER_WIDTHS)
        self.filters = nn.ModuleList(nn.Conv1d(size, filters, width) for width in FILTER_WIDTHS)

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        # One window starts at each word, so that the batch's padding changes nothing.
        places = vectors.shape[1]
        padded = nn.functional.pad(vectors.transpose(1, 2), (0, max(FILTER_WIDTHS)))
        found = torch.cat([apply(padded)[:, :, :places] for apply in self.filters], dim=1)
        inside = torch.arange(places) < lengths[:, None]
        return (found.relu() * inside[:, None]).max(dim=2).values


class LSTM(nn.Module):
    """The state of a long short-term memory after the sentence's last word."""

    learning_rate = 0.005

    def __init__(self, size: int, units: int = 64) -> None:
        super().__init__()
        self.outputs = units
        self.lstm = nn.LSTM(size, units, batch_first=True)
        nn.init.ones_(self.lstm.bias_hh_l0[units : 2 * units])  # start by forgetting little

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        return self.lstm(vectors)[0][torch.arange(len(lengths)), lengths - 1]


ENCODERS = {"lstm": LSTM, "cnn": CNN, "fasttext": MeanVector}


class NeuralClassifier(ClassifierMixin, BaseEstimator):
    """Word vectors, an encoder of sentences and a linear layer.

    Args:
        encoder: ``lstm``, ``cnn`` or ``fasttext``.
        glove: A GloVe-format file of word vectors to start from.
        pretrained: A BERT model, by name or folder, whose word vectors serve if there is no
            ``glove``. With neither, vectors are learnt from the training text.
        epochs: The most passes over the training text.
        patience: Training stops after this many epochs with no gain in validation macro F1.
        random_state: The seed of the vectors and the network.

    >>> texts, labels = ["appeal dismissed", "the notice was late"] * 6, ["conclusion", "other"] * 6
    >>> NeuralClassifier("cnn").fit(texts, labels).predict(["appeal dismissed"]).tolist()
    ['conclusion']
    """

    def __init__(
        self,
        encoder: str = "cnn",
        *,
        glove: str | Path | None = None,
        pretrained: str | None = None,
        epochs: int = 20,
        patience: int = 5,
        random_state: int = 0,
    ) -> None:
        self.encoder = encoder
        self.glove = glove
        self.pretrained = pretrained
        self.epochs = epochs
        self.patience = patience
        self.random_state = random_state

    def fit(
        self, texts: Sequence[str], labels: Sequence[Any], *, validation: Examples | None = None
    ) -> Self:
        """Without ``validation`` texts and labels, the last quarter of the examples serves."""
        if self.encoder not in ENCODERS:
            raise InputError(f"no encoder is called {self.encoder!r}: {', '.join(ENCODERS)}")
        (texts, labels), (checks, answers) = hold_out((texts, labels), validation)
        sentences = list(map(words, texts))
        self.vocabulary_ = neural.WordIndex(sentences)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        sources: dict[str, Any] = {"glove": self.glove, "pretrained": self.pretrained}
        vectors = neural.word_vectors(
            self.vocabulary_, sentences, **sources, random_state=self.random_state
        )
        training = [(batch, torch.from_numpy(codes[rows])) for rows, batch in self._batches(texts)]
        with neural.seeded(self.random_state):
            encoder = ENCODERS[self.encoder](vectors.shape[1])
            embed = neural.Embedding(vectors, self.vocabulary_.seen)
            # Training magnifies a difference in the last digit ten thousand times. In single
            # precision that is enough to change labels from one machine to the next.
            self.network_ = _Network(embed, encoder, len(self.classes_)).double()
            neural.train(
                self.network_,
                training,
                lambda pair: nn.functional.cross_entropy(self.network_(pair[0]), pair[1]),
                lambda: f1_score(answers, self.predict(checks), average="macro"),
                epochs=self.epochs,
                patience=self.patience,
                learning_rate=encoder.learning_rate,
            )
        return self

    def predict_proba(self, texts: Sequence[str]) -> Array:
        """Each text's probabilities, with a column for each of ``classes_``."""
        probabilities = np.zeros((len(texts), len(self.classes_)))
        with torch.no_grad():
            for rows, batch in self._batches(texts):
                probabilities[rows] = self.network_(batch).softmax(dim=1).numpy()
        return probabilities

    def predict(self, texts: Sequence[str]) -> Array:
        """Each text's label."""
        return np.asarray(self.classes_[self.predict_proba(texts).argmax(axis=1)])

    def _batches(self, texts: Sequence[str]) -> list[tuple[list[int], Tensor]]:
        encoded = [self.vocabulary_.encode(words(text)[:MOST_WORDS]) for text in texts]
        groups = neural.batches(list(map(len, encoded)), BATCH)
        return [(rows, neural.pad([encoded[row] for row in rows])) for rows in groups]


class _Network(nn.Module):
    def __init__(self, embed: nn.Module, encoder: Any, classes: int) -> None:
        super().__init__()
        self.embed = embed
        self.encoder = encoder
        self.decide = nn.Sequential(nn.Dropout(0.4), nn.Linear(encoder.outputs, classes))

    def forward(self, batch: Tensor) -> Tensor:
        lengths = (batch != neural.PAD).sum(dim=1).clamp(min=1)
        return self.decide(self.encoder(self.embed(batch), lengths))
