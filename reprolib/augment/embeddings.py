"""Replace words with their neighbours in a space of word vectors (Marivate and Sefara, 2020)."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, ClassVar, Self

from reprolib.augment.base import Labels
from reprolib.augment.protection import Scan
from reprolib.augment.words import Replacer
from reprolib.errors import InputError
from reprolib.text import stop_words, words

_WORDS_TO_TRAIN_ON = 1_500_000  # small collections get more passes, up to about this many words
_COMMON_WORDS = 50_000  # the rest of a pretrained file is mostly names and typing slips


@dataclass(kw_only=True)
class Word2Vec(Replacer):
    """Replace words with one of their ``neighbours`` nearest, by word2vec (Mikolov et al., 2013).

    :meth:`fit` learns the vectors from the training texts, unless ``vectors`` names a text file in
    GloVe's or word2vec's format. A word without a vector is left alone.
    """

    neighbours: int = 5
    vectors: str | Path | None = None

    _model: ClassVar[tuple[str, dict[str, Any]]] = "Word2Vec", {}

    def fit(self, texts: Sequence[str], labels: Sequence[Labels] | None = None) -> Self:
        """Learn or read the vectors."""
        self.vectors_ = _read_vectors(self.vectors) if self.vectors else self._learn(texts)
        self._nearest: dict[str, list[str]] = {}
        return self

    def nearest(self, word: str) -> list[str]:
        """A word's nearest content words, protected or not."""
        if not hasattr(self, "vectors_"):
            raise InputError(f"{type(self).__name__} has no word vectors yet: call fit first")
        if word not in self._nearest:
            known = word.isalpha() and word in self.vectors_
            similar = self.vectors_.most_similar(word, topn=4 * self.neighbours) if known else []
            usable = (
                other
                for other, _ in similar
                if other.isalpha() and other.islower() and other not in stop_words("en")
            )
            self._nearest[word] = list(islice(usable, self.neighbours))
        return self._nearest[word]

    def _alternatives(self, scan: Scan, index: int) -> Sequence[str]:
        return self.nearest(scan.words[index])

    def _learn(self, texts: Sequence[str]) -> Any:
        from gensim import models

        # gensim reads no further than 10,000 words of each item.
        pieces = [
            listed[start : start + 10_000]
            for listed in map(words, texts)
            for start in range(0, len(listed), 10_000)
        ]
        counts = Counter(chain.from_iterable(pieces))
        if len(counts) < 2:
            raise InputError("the texts have too few words to learn word vectors from")
        name, options = self._model
        return getattr(models, name)(
            pieces,
            vector_size=64,
            min_count=3 if counts.total() > 50_000 else 1,
            epochs=min(20, max(2, _WORDS_TO_TRAIN_ON // counts.total())),
            seed=self.random_state % 2**32,
            workers=1,
            hashfxn=_stable_hash,
            **options,
        ).wv


@dataclass(kw_only=True)
class FastText(Word2Vec):
    """The same with fastText (Bojanowski et al., 2017), which can place unknown words."""

    _model = "FastText", {"bucket": 50_000, "min_n": 4, "max_n": 5}

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.vectors:
            raise InputError("a file of vectors holds no parts of words: use it with word2vec")


def _stable_hash(text: str) -> int:
    return zlib.crc32(text.encode())


def _read_vectors(path: str | Path) -> Any:
    from gensim.models import KeyedVectors

    with Path(path).open("rb") as file:
        has_header = len(file.readline(100_000).split()) == 2
    try:
        return KeyedVectors.load_word2vec_format(
            str(Path(path).resolve()), no_header=not has_header, limit=_COMMON_WORDS
        )
    except (ValueError, EOFError, TypeError) as error:
        raise InputError(f"{path}: each line must be a word and then its numbers") from error
