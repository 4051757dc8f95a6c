"""Replace words with their neighbours in a space of word vectors (Marivate and Sefara, 2020)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, ClassVar, Self

from reprolib.augment.base import Labels
from reprolib.augment.methods.words import Replacer
from reprolib.augment.protection import Scan
from reprolib.errors import InputError
from reprolib.learning.embeddings import pieces, read_glove, train_gensim
from reprolib.text import stop_words, words

_WORDS_TO_TRAIN_ON = 1_500_000  # small collections get more passes, up to about this many words
_COMMON_WORDS = 50_000  # the rest of a pretrained file is mostly names and typing slips


@dataclass(kw_only=True)
class Word2Vec(Replacer):
    """Replace words with a near one, by word2vec (Mikolov et al., 2013). It needs :meth:`fit`.

    Args:
        neighbours: How many of the nearest words to choose from. A word without a vector stays.
        vectors: A text file in GloVe's or word2vec's format, or else they are learnt.
    """

    neighbours: int = 5
    vectors: str | Path | None = None

    _model: ClassVar[tuple[str, dict[str, Any]]] = "Word2Vec", {}

    def fit(self, texts: Sequence[str], labels: Sequence[Labels] | None = None) -> Self:
        """Read the vectors, or learn them from the ``texts``. ``labels`` are not used."""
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
        listed = [piece for text in texts for piece in pieces(words(text))]
        counts = Counter(chain.from_iterable(listed))
        if len(counts) < 2:
            raise InputError("the texts have too few words to learn word vectors from")
        name, options = self._model
        return train_gensim(
            name,
            listed,
            vector_size=64,
            min_count=3 if counts.total() > 50_000 else 1,
            epochs=min(20, max(2, _WORDS_TO_TRAIN_ON // counts.total())),
            random_state=self.random_state,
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


def _read_vectors(path: str | Path) -> Any:
    from gensim.models import KeyedVectors

    found = read_glove(path, limit=_COMMON_WORDS)
    vectors = list(found.values())
    searchable = KeyedVectors(vector_size=len(vectors[0]))
    searchable.add_vectors(list(found), vectors)
    return searchable
