"""Edits to whole sentences: three from Yan et al. (2019), and clipping (Guo et al., 2020)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np

from reprolib.arrays import Array
from reprolib.augment.base import Augmenter, Draw, Labels, label_set
from reprolib.augment.edits import Change, removals
from reprolib.augment.protection import Protection, Scan
from reprolib.errors import InputError
from reprolib.text import split_sentences

_TRIES_A_SENTENCE = 20


class Unit(NamedTuple):
    """A sentence, or several that a protected stretch runs through, with its terms."""

    start: int
    end: int
    terms: list[str]


@lru_cache(maxsize=4)
def units(scan: Scan) -> list[Unit]:
    """The sentences of a text, joined wherever moving one alone would split a term."""
    spans, found = scan.spans, list[Unit]()
    following = 0
    for start, end in split_sentences(scan.text):
        while following < len(spans) and spans[following].end <= start:
            following += 1  # a paragraph's number, which belongs to no sentence
        terms: list[str] = []
        while following < len(spans) and spans[following].start < end:
            start, end = min(start, spans[following].start), max(end, spans[following].end)
            terms.append(scan.mentions[following])
            following += 1
        if found and start < found[-1].end:
            start, reach, earlier = found.pop()
            end, terms = max(end, reach), earlier + terms
        found.append(Unit(start, end, terms))
    return found


@dataclass(kw_only=True)
class ShuffleSentences(Augmenter):
    """Move ``rate`` of the sentences, by exchanging them in random pairs.

    >>> ShuffleSentences().augment("It rained. The roof leaked.")[0].text
    'The roof leaked. It rained.'
    """

    rate: float = 1.0

    whole_sentences = True

    def _propose(self, scan: Scan, draw: Draw) -> list[Change]:
        sentences = units(scan)
        count = min((draw.count(len(sentences)) + 1) // 2, len(sentences) // 2)
        pairs = draw.random.permutation(len(sentences))[: 2 * count].reshape(-1, 2).tolist()
        texts = [scan.text[start:end] for start, end, _ in sentences]
        return [
            (sentences[place].start, sentences[place].end, texts[other])
            for place, other in sorted(pairs + [pair[::-1] for pair in pairs])
        ]

    def _withdraw(self, scan: Scan, changes: list[Change], blamed: Array) -> list[Change]:
        """Both halves of an exchange go together, or a sentence would be lost."""
        pairs = [frozenset([scan.text[start:end], new]) for start, end, new in changes]
        undone = {pairs[index] for index in np.flatnonzero(blamed)}
        return [change for change, pair in zip(changes, pairs, strict=True) if pair not in undone]


@dataclass(kw_only=True)
class DropSentences(Augmenter):
    """Delete random sentences, but never one with the last mention of a protected term.

    >>> DropSentences(rate=1).augment("It rained. This was theft. We went home.")[0].text
    'This was theft.'
    """

    whole_sentences = True

    def _propose(self, scan: Scan, draw: Draw) -> list[Change]:
        sentences, left = units(scan), Counter(scan.mentions)
        count = min(draw.count(len(sentences)), len(sentences) - 1)
        dropped: list[int] = []
        for index in self._order(len(sentences), count, draw):
            if len(dropped) >= count:
                break
            held = Counter(sentences[index].terms)
            if all(left[term] > times for term, times in held.items()):
                left.subtract(held)
                dropped.append(index)
        edges = np.array([sentences[index][:2] for index in sorted(dropped)]).reshape(-1, 2)
        return removals(scan, *edges.T)

    def _order(self, total: int, count: int, draw: Draw) -> Iterable[int]:
        """The sentences to consider, first choice first."""
        return draw.random.permutation(total).tolist()  # type: ignore[no-any-return]


@dataclass(kw_only=True)
class Clip(DropSentences):
    """Keep a random stretch of the text, and outside it the last mention of each protected term."""

    rate: float = 0.2

    def _order(self, total: int, count: int, draw: Draw) -> Iterable[int]:
        head = int(draw.random.integers(max(count, 0) + 1))
        return [*range(head), *range(total - 1, total - 1 - (count - head), -1)]


@dataclass(kw_only=True)
class BorrowSentences(Augmenter):
    """Insert sentences from other training texts with the same labels. It needs :meth:`fit`.

    Where no other text has just these labels, those that have some of them and no others will do.
    A sentence is borrowed only if the text already has each of its protected terms.

    >>> texts = ["It was theft.", "He took the van.", "She signed it."]
    >>> borrow = BorrowSentences().fit(texts, ["crime", "crime", "contract"])
    >>> borrow.augment(texts[0], labels="crime")[0].text
    'It was theft. He took the van.'
    """

    whole_sentences = True

    def fit(self, texts: Sequence[str], labels: Sequence[Labels] | None = None) -> Self:
        """Keep the ``texts`` to borrow from. Without ``labels``, they all count as one class."""
        self.texts_: dict[frozenset[Any], list[str]] = defaultdict(list)
        for text, own in zip(texts, [()] * len(texts) if labels is None else labels, strict=True):
            self.texts_[label_set(own)].append(text)
        # Each set of labels is filed under one of them, so a text need not look through all sets.
        self.sets_: dict[Any, list[tuple[int, frozenset[Any]]]] = {}
        for position, names in enumerate(filter(None, self.texts_)):
            self.sets_.setdefault(min(names, key=str), []).append((position, names))
        return self

    def _propose(self, scan: Scan, draw: Draw) -> list[Change]:
        sentences, donors = units(scan), self._donors(scan.text, draw.labels)
        if not (sentences and donors):
            return []
        count, present = draw.count(len(sentences)), set(scan.mentions)
        borrowed: dict[str, None] = {}
        for donor, chance in draw.random.random((count * _TRIES_A_SENTENCE, 2)).tolist():
            text = donors[int(donor * len(donors))]
            offered = _offered(text, self.protection, scan.language)
            if offered and text != scan.text:
                start, end, terms = offered[int(chance * len(offered))]
                if present.issuperset(terms):
                    borrowed[text[start:end]] = None
            if len(borrowed) == count:
                break
        ends = draw.choose(np.array([unit.end for unit in sentences]), len(borrowed)).tolist()
        return [(end, end, f" {new}") for end, new in zip(ends, borrowed, strict=False)]

    def _donors(self, text: str, labels: frozenset[Any]) -> list[str]:
        if not hasattr(self, "texts_"):
            raise InputError("BorrowSentences needs texts to borrow from: call fit first")
        if any(other != text for other in self.texts_.get(labels, ())):
            return self.texts_[labels]
        filed = sorted(entry for label in labels for entry in self.sets_.get(label, ()))
        fewer = (self.texts_[own] for _, own in filed if own < labels)
        return list(chain.from_iterable(fewer))


@lru_cache(maxsize=1024)
def _offered(text: str, protection: Protection, language: str) -> list[Unit]:
    return units(protection.scan(text, language=language))
