"""What the PyTorch models share: a vocabulary, word vectors, and a training loop."""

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
from reprolib.learning.embeddings import SPREAD, encoder_vectors, read_glove, train_gensim

PAD, UNKNOWN = 0, 1
_WORDS_TO_READ = 1_000_000  # a small text is read more often, since word2vec learns slowly
# At the full rate an LSTM's recurrent weights grow until its gradients explode. A difference in the
# last digit then gives another network within two epochs.
_RECURRENT_RATE = 0.1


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
        self.seen = len(self)  # before any are added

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
    pretrained: str | None = None,
    random_state: int = 0,
) -> torch.Tensor:
    """A row for each word. A word without a vector gets a small random one.

    Args:
        vocabulary: The training text's words. It gains those of a ``pretrained`` model, so that a
            word first met in a test has a meaning too.
        sentences: The text to learn vectors from, if there is no other source.
        size: The length of a vector, unless a file sets it.
        glove: A GloVe-format file to read them from.
        pretrained: A BERT model, by name or folder, whose vectors serve if there is no ``glove``.
        random_state: The seed.

    >>> text = [["appeal", "allowed"], ["appeal", "dismissed"]]
    >>> tuple(word_vectors(WordIndex(text), text, size=8).shape)
    (3, 8)
    """
    if glove:
        found = read_glove(glove, vocabulary.numbers)
    elif pretrained:
        found = encoder_vectors(pretrained, size)
        vocabulary.extend(found)
    else:
        found = _word2vec(vocabulary, sentences, size, random_state)
    size = next(map(len, found.values()), size)
    vectors = np.random.default_rng(random_state).normal(0, 0.1, (len(vocabulary), size))
    for word, vector in found.items():
        vectors[vocabulary.numbers[word]] = vector
    vectors[PAD] = 0
    return torch.tensor(vectors, dtype=torch.float32)


class Embedding(torch.nn.Module):
    """Only the first ``seen`` of the ``vectors`` are trained: Adam would be slow over them all."""

    def __init__(self, vectors: torch.Tensor, seen: int) -> None:
        super().__init__()
        self.fixed = vectors
        self.trained = torch.nn.Parameter(vectors[:seen].clone())

    def forward(self, numbers: torch.Tensor) -> torch.Tensor:
        seen = numbers < len(self.trained)
        vectors = torch.nn.functional.embedding(numbers * seen, self.trained, padding_idx=PAD)
        return vectors if seen.all() else vectors.where(seen[..., None], self.fixed[numbers])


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
    Without ``validate``, the rate falls to zero over all the ``epochs``, so the weights settle.
    """
    groups = [
        {"params": weights, "lr": learning_rate * (_RECURRENT_RATE if "weight_hh" in name else 1)}
        for name, weights in model.named_parameters()
    ]
    optimiser = torch.optim.Adam(groups, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(
        optimiser, 1, 1 if validate else 0, epochs * len(training)
    )
    scores: list[float] = []
    best = None
    for _ in range(epochs):
        model.train()
        for index in torch.randperm(len(training)).tolist():
            optimiser.zero_grad()
            loss(training[index]).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 5.0)
            optimiser.step()
            schedule.step()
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
