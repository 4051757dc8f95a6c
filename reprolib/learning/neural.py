"""What the PyTorch models share: a vocabulary, word vectors, and training with early stopping."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch

from reprolib.arrays import Array
from reprolib.learning.embeddings import SPREAD, read_glove, train_gensim

PAD, UNKNOWN = 0, 1
_WORDS_TO_READ = 1_000_000  # a small text is read more often, since word2vec learns slowly


class WordIndex:
    """Numbers for the training text's words, commonest first, after ``PAD`` and ``UNKNOWN``.

    >>> vocabulary = WordIndex([["appeal", "allowed"], ["appeal", "dismissed"]])
    >>> vocabulary.encode(["appeal", "allowed"]), len(vocabulary)
    ([2, 1], 3)
    """

    def __init__(self, sentences: Iterable[Sequence[str]], *, min_count: int = 2) -> None:
        counts = Counter(chain.from_iterable(sentences))
        common = [word for word, count in counts.most_common() if count >= min_count]
        self.numbers = {word: number for number, word in enumerate(common, start=UNKNOWN + 1)}

    def __len__(self) -> int:
        return len(self.numbers) + 2

    def extend(self, words: Iterable[str]) -> None:
        """Number the new ``words`` too, after the training text's."""
        for word in words:
            self.numbers.setdefault(word, len(self))

    def encode(self, tokens: Iterable[str]) -> list[int]:
        """Each token's number."""
        return [self.numbers.get(token, UNKNOWN) for token in tokens]


def pad(rows: Sequence[Sequence[int]], *, value: int = PAD, least: int = 1) -> torch.Tensor:
    """Rows of numbers as one tensor, at least ``least`` wide.

    >>> pad([[5, 6], [7]]).tolist()
    [[5, 6], [7, 0]]
    """
    padded = np.full((len(rows), max([least, *map(len, rows)])), value, dtype=np.int64)
    for target, row in zip(padded, rows, strict=True):
        target[: len(row)] = row
    return torch.from_numpy(padded)


def word_vectors(
    vocabulary: WordIndex,
    sentences: Sequence[Sequence[str]],
    *,
    size: int = 100,
    glove: str | Path | None = None,
    random_state: int = 0,
) -> torch.Tensor:
    """A row for each word: read from a GloVe-format file, or else learnt from ``sentences``.

    A file sets the size itself. A word without a vector gets a small random one.

    >>> text = [["appeal", "allowed"], ["appeal", "dismissed"]]
    >>> tuple(word_vectors(WordIndex(text), text, size=8).shape)
    (3, 8)
    """
    if glove:
        return vector_table(vocabulary, read_glove(glove, vocabulary.numbers), size, random_state)
    found = _word2vec(vocabulary, sentences, size, random_state)
    return vector_table(vocabulary, found, size, random_state)


def vector_table(
    vocabulary: WordIndex, found: dict[str, Array], size: int = 100, random_state: int = 0
) -> torch.Tensor:
    """The ``found`` vectors in the vocabulary's order. If there are any, they set the size."""
    size = next(map(len, found.values()), size)
    vectors = np.random.default_rng(random_state).normal(0, 0.1, (len(vocabulary), size))
    for word, vector in found.items():
        vectors[vocabulary.numbers[word]] = vector
    vectors[PAD] = 0
    return torch.tensor(vectors, dtype=torch.float32)


def _word2vec(
    vocabulary: WordIndex, sentences: Sequence[Sequence[str]], size: int, random_state: int
) -> dict[str, Array]:
    text = [[word for word in sentence if word in vocabulary.numbers] for sentence in sentences]
    if len(vocabulary.numbers) < 2:
        return {}
    epochs = int(np.clip(_WORDS_TO_READ // sum(map(len, text)), 3, 20))
    options = {"vector_size": size, "epochs": epochs, "alpha": 0.05, "min_count": 1}
    learnt = train_gensim("Word2Vec", text, random_state=random_state, **options).wv
    # Vectors from a small text all point one way; centring leaves what tells them apart.
    vectors = learnt.vectors - learnt.vectors.mean(axis=0)
    return dict(zip(learnt.index_to_key, SPREAD * vectors / vectors.std(), strict=True))


@contextmanager
def seeded(random_state: int) -> Iterator[None]:
    """Build and train inside this: one thread, a fixed seed, and the global state put back."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(random_state)
            yield
    finally:
        torch.set_num_threads(threads)


def batches(lengths: Sequence[int], size: int) -> list[list[int]]:
    """Indices in batches of like length, so that little time goes on padding.

    >>> batches([9, 2, 8, 3], 2)
    [[1, 3], [2, 0]]
    """
    order = np.argsort(lengths, kind="stable").tolist()
    return [order[start : start + size] for start in range(0, len(order), size)]


def train(
    model: torch.nn.Module,
    training: Sequence[Any],
    loss: Callable[[Any], torch.Tensor],
    validate: Callable[[], float] | None,
    *,
    epochs: int = 30,
    patience: int = 3,
    learning_rate: float = 1e-3,
) -> list[float]:
    """Minimise ``loss(batch)`` over the ``training`` batches by Adam, inside :func:`seeded`.

    ``validate()`` scores the model after each epoch, higher being better. Training stops after
    ``patience`` epochs without a gain, and the best weights are kept. Returns the scores.
    """
    optimiser = torch.optim.Adam(model.parameters(), lr=learning_rate, fused=True)
    scores: list[float] = []
    best = None
    for _ in range(epochs):
        model.train()
        for index in torch.randperm(len(training)).tolist():
            optimiser.zero_grad()
            loss(training[index]).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 5.0)
            optimiser.step()
        model.eval()
        if validate is None:
            continue
        with torch.no_grad():
            scores.append(float(validate()))
        since_best = len(scores) - 1 - int(np.argmax(scores))
        if since_best == 0:
            best = deepcopy(model.state_dict())
        elif since_best >= patience:
            break
    if best is not None:
        model.load_state_dict(best)
    return scores
