"""The poster's automatic matcher, which links key statements to the segments that carry them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from rapidfuzz.distance import Indel

from reprolib.errors import InputError
from reprolib.text import split_sentences
from reprolib.text.encoders import MPNET, Encoder, SentenceEncoder, Vectors

Texts = Sequence[Sequence[str]]
NEARLY_THE_SAME = 0.9


class Link(NamedTuple):
    """A statement and a segment of one text, with their three similarities."""

    statement: str
    segment: str
    trigram: float
    characters: float
    cosine: float
    category: str = ""


@dataclass(frozen=True, kw_only=True)
class Linker:
    """Link two strings if any of three similarities passes its threshold (Zelch et al., 2025).

    Args:
        encoder: Gives the vectors for the cosine.
        trigram: The threshold of trigram overlap: 0.12 on the poster, and 0.3 in its code.
        characters: The threshold of difflib's ratio.
        cosine: The threshold of the cosine.
        autojunk: difflib's default, which the poster keeps. It can score two near-copies of 200
            characters as 0.

    >>> from reprolib.text.encoders import SpellingEncoder
    >>> gold, found = ["Fines hurt the poor."], ["Good day to you all.", "So fines hurt the poor."]
    >>> [(link,)] = Linker(encoder=SpellingEncoder()).link([gold], [found])
    >>> link.segment, link.category
    ('So fines hurt the poor.', 'correct')
    """

    encoder: Encoder = SentenceEncoder(MPNET)  # noqa: RUF009 (it is frozen)
    trigram: float = 0.12
    characters: float = 0.5
    cosine: float = 0.9
    autojunk: bool = True

    def compare(self, pairs: Sequence[tuple[str, str]]) -> pd.DataFrame:
        """The three similarities of each (statement, segment), and whether they make a link."""
        vectors = self._vectors([text for pair in pairs for text in pair])
        links = [self._measure(k, s, _rounded(vectors[k] @ vectors[s])) for k, s in pairs]
        table = pd.DataFrame(links, columns=Link._fields).drop(columns="category")
        linked = [self._passes(link.trigram, link.characters, link.cosine) for link in links]
        return table.assign(linked=linked)

    def link(self, statements: Texts, segments: Texts) -> list[list[Link]]:
        """Each text's links with their categories, by statement and then by segment."""
        if len(statements) != len(segments):
            raise InputError(f"{len(statements)} texts have statements, {len(segments)} segments")
        texts = [comparable(*sides) for sides in zip(statements, segments, strict=True)]
        vectors = self._vectors(
            [x for gold, found in texts if gold and found for x in gold + found]
        )
        return [_categorised(list(self._links(gold, found, vectors))) for gold, found in texts]

    def _links(
        self, gold: list[str], found: list[str], vectors: dict[str, Vectors]
    ) -> Iterator[Link]:
        for statement in gold:
            for segment in found:
                cosine = _rounded(vectors[statement] @ vectors[segment])
                # difflib's blocks are a common subsequence, so the longest one caps its ratio.
                # That costs a hundredth of difflib's time, and rules out nearly every pair.
                at_most = _rounded(Indel.normalized_similarity(statement, segment) + 1e-9)
                if self._passes(trigram_overlap(statement, segment), at_most, cosine):
                    link = self._measure(statement, segment, cosine)
                    if self._passes(link.trigram, link.characters, link.cosine):
                        yield link

    def _measure(self, statement: str, segment: str, cosine: float) -> Link:
        ratio = SequenceMatcher(None, statement, segment, autojunk=self.autojunk).ratio()
        return Link(
            statement, segment, trigram_overlap(statement, segment), _rounded(ratio), cosine
        )

    def _passes(self, trigram: float, characters: float, cosine: float) -> bool:
        return trigram > self.trigram or characters > self.characters or cosine > self.cosine

    def _vectors(self, texts: list[str]) -> dict[str, Vectors]:
        return dict(zip(texts, self.encoder(texts), strict=True)) if texts else {}


Matcher = Linker  # the poster's word for it


def comparable(statements: Sequence[str], segments: Sequence[str]) -> tuple[list[str], list[str]]:
    """One text's two sides without repeats, and without segments of under three spaces."""
    if isinstance(statements, str) or isinstance(segments, str):
        raise InputError("give a list of statements and a list of segments for each text")
    return list(dict.fromkeys(statements)), [s for s in dict.fromkeys(segments) if s.count(" ") > 2]


def trigram_overlap(statement: str, segment: str) -> float:
    """The distinct token trigrams in both, over the statement's number of trigrams.

    >>> trigram_overlap("Fines hurt the poor.", "Such fines hurt the poor.")
    0.667
    """
    own, positions = _trigrams(statement)
    return _rounded(len(own & _trigrams(segment)[0]) / positions) if positions else 0.0


def nltk_tokens(text: str) -> list[str]:
    """NLTK's word tokens. Our own splitter finds the sentences, so no data file is needed."""
    from nltk.tokenize import NLTKWordTokenizer

    cuts = [0, *(end for _, end in split_sentences(text)), len(text)]
    tokenize = NLTKWordTokenizer().tokenize
    return [token for a, b in pairwise(cuts) if a < b for token in tokenize(text[a:b].strip())]


@lru_cache(maxsize=4096)
def _trigrams(text: str) -> tuple[frozenset[tuple[str, str, str]], int]:
    tokens = nltk_tokens(text)
    return frozenset(zip(tokens, tokens[1:], tokens[2:], strict=False)), max(0, len(tokens) - 2)


def _rounded(value: float | Vectors | np.floating) -> float:
    return round(float(value), 3)


def _categorised(links: list[Link]) -> list[Link]:
    pieces = Counter(link.statement for link in links)
    contents = Counter(link.segment for link in links)

    def category(link: Link) -> str:
        incomplete, impure = pieces[link.statement] > 1, contents[link.segment] > 1
        if not (incomplete or impure) or max(link.cosine, link.characters) > NEARLY_THE_SAME:
            return "correct"
        if incomplete and impure:
            return "incomplete and impure"
        return "incomplete" if incomplete else "impure"

    return [link._replace(category=category(link)) for link in links]
