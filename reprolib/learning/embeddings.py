"""Word vectors: from a GloVe file, from an encoder, or learnt by gensim, the same in every run."""

import zlib
from collections.abc import Container, Iterator, Sequence
from contextlib import AbstractContextManager, redirect_stderr
from functools import lru_cache
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.pretrained import model_path

LONGEST_PIECE = 10_000  # gensim reads no further into an item than this many words
SPREAD = 0.4  # about the standard deviation of GloVe's numbers


def read_glove(
    path: str | Path, words: Container[str] | None = None, *, limit: int | None = None
) -> dict[str, Array]:
    """Vectors from lines of a word and its numbers (Pennington et al., 2014), in the file's order.

    Args:
        path: A text file from GloVe, or from word2vec with its header.
        words: The words to keep; by default, all.
        limit: How many of the file's vectors to look at; by default, all.
    """
    vectors: dict[str, Array] = {}
    size = 0
    try:
        for line_number, fields in islice(_fields_by_line(path), limit):
            size = size or len(fields) - 1
            try:
                if not size or len(fields) <= size:
                    raise ValueError
                word = " ".join(fields[:-size])  # a few of GloVe's own words hold spaces
                if words is None or word in words:
                    vectors.setdefault(word, np.asarray_chkfinite(fields[-size:], dtype=float))
            except ValueError:
                raise InputError(
                    f"{path}: line {line_number} is not a word and its vector"
                ) from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror})") from None
    if not vectors:
        raise InputError(f"{path}: holds no vector for any word of the training text")
    return vectors


def _fields_by_line(path: str | Path) -> Iterator[tuple[int, list[str]]]:
    with Path(path).open(encoding="utf-8-sig", errors="replace") as file:
        for line_number, line in enumerate(file, start=1):
            fields = line.rstrip().split(" ")
            is_header = line_number == 1 and len(fields) == 2 and fields[0].isdigit()
            if line.strip() and not is_header:
                yield line_number, fields


@lru_cache(maxsize=1)
def encoder_vectors(name: str, size: int = 100) -> dict[str, Array]:
    """The whole words in the first layer of the BERT model ``name``, reduced to ``size`` by PCA."""
    from safetensors import SafetensorError, safe_open
    from sklearn.decomposition import PCA

    folder = model_path(name)
    try:
        tokens = (folder / "vocab.txt").read_text(encoding="utf-8").split("\n")
        with safe_open(folder / "model.safetensors", "numpy") as weights:
            table = weights.get_tensor("embeddings.word_embeddings.weight")
    except (OSError, SafetensorError) as error:
        raise InputError(f"{name}: its table of word vectors cannot be read ({error})") from None
    rows = {token: row for row, token in enumerate(tokens) if token.isalnum()}
    pca = PCA(min(size, len(rows), table.shape[1]), svd_solver="covariance_eigh")
    vectors = pca.fit_transform(table[list(rows.values())].astype(float))
    # The last digits depend on the build of LAPACK, and training would magnify them.
    return dict(zip(rows, (SPREAD * vectors / vectors.std()).round(3), strict=True))


def train_gensim(name: str, texts: Sequence[Any], *, random_state: int, **options: Any) -> Any:
    """A trained gensim model that depends on its arguments alone.

    Args:
        name: ``"Word2Vec"``, ``"FastText"`` or ``"Doc2Vec"``.
        texts: Lists of words, or Doc2Vec's tagged ones. Cut long ones with :func:`pieces`.
        random_state: The seed.
        **options: The model's own settings.
    """
    from gensim import models

    # Several threads would update the weights in an order that differs between runs.
    repeatable = {"workers": 1, "hashfxn": stable_hash, "seed": random_state % 2**32}
    with quiet_gensim():
        return getattr(models, name)(texts, **repeatable, **options)


def pieces(words: list[str]) -> list[list[str]]:
    """A text's words in pieces that gensim reads whole."""
    return [words[start : start + LONGEST_PIECE] for start in range(0, len(words), LONGEST_PIECE)]


def stable_hash(text: str) -> int:
    """A hash that is the same in every run, unlike Python's own."""
    return zlib.crc32(text.encode())


def quiet_gensim() -> AbstractContextManager[Any]:
    """Hide the harmless "Exception ignored" that gensim prints when a dot product is exactly -1."""
    return redirect_stderr(StringIO())
