"""The interface of every method, and the check that no copy loses or gains a protected term."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self

import numpy as np
from numpy.random import Generator

from reprolib.arrays import Array
from reprolib.augment.edits import Augmented, Change, apply
from reprolib.augment.protection import Protection, Scan
from reprolib.errors import InputError

Labels = Iterable[Any]

_LONG_TEXT = 20_000  # words; copies this long repeat only when nothing can be edited


@dataclass(kw_only=True)
class Augmenter(ABC):
    """A way to make copies of a text. ``rate`` is the share of words, or of sentences, to edit.

    A method only proposes changes. Any that would damage or bring in a protected term is withdrawn.
    Copies depend on the text and ``random_state`` alone, not on what was augmented before.
    """

    rate: float = 0.1
    protection: Protection = Protection()  # noqa: RUF009 (it is immutable)
    random_state: int = 0

    # How often to try for a copy that differs from the original and from the other copies.
    attempts: ClassVar[int] = 30
    # Whether changes replace whole sentences, whose own terms the method answers for.
    whole_sentences: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if not 0 <= self.rate <= 1:
            raise InputError(f"the rate is {self.rate}; it must be from 0 to 1")
        if self.random_state < 0:
            raise InputError(f"the seed is {self.random_state}; it must not be negative")
        if not isinstance(self.protection, Protection):
            raise InputError("protection must be Protection(terms), or UNPROTECTED for none")

    def fit(self, texts: Sequence[str], labels: Sequence[Labels] | None = None) -> Self:
        """Learn from training texts, and each one's labels. Most methods need nothing."""
        return self

    def augment(self, text: str, *, copies: int = 1, labels: Labels = ()) -> list[Augmented]:
        """Make ``copies`` copies, which differ unless the text leaves too little to edit."""
        scan = self.protection.scan(text)
        # Seeded by the words, so that line ends and encodings make no difference.
        digest = zlib.crc32(" ".join(scan.words[:200]).encode())
        random = np.random.default_rng([self.random_state, digest, len(scan.words)])
        wanted = label_set(labels)
        made: list[Augmented] = []
        seen = {text}
        attempts = self.attempts if len(scan.words) < _LONG_TEXT else min(self.attempts, 3)
        for _ in range(copies):
            copy = Augmented(text, [], scan)
            for attempt in range(attempts if self.rate and scan.words else 0):
                # A short text soon runs out of copies with one edit, so later tries make more.
                draw = Draw(random, self.rate, attempt // 6, wanted)
                if changes := self._checked(scan, self._propose(scan, draw)):
                    copy = Augmented(apply(text, changes), changes, scan)
                if copy.text not in seen:
                    break
            else:
                attempts = min(attempts, 3)
            seen.add(copy.text)
            made.append(made[-1] if made and copy.text == text else copy)
        return made

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The options, so that scikit-learn can clone this and search over them."""
        return {option.name: getattr(self, option.name) for option in fields(self)}

    def set_params(self, **options: Any) -> Self:
        """Change options in place, as scikit-learn's searches do."""
        vars(self).update(type(self)(**self.get_params() | options).get_params())
        return self

    @abstractmethod
    def _propose(self, scan: Scan, draw: "Draw") -> list[Change]:
        """Changes in reading order, which overlap neither each other nor part of a term."""

    def _withdraw(self, scan: Scan, changes: list[Change], blamed: Array) -> list[Change]:
        return [change for change, out in zip(changes, blamed.tolist(), strict=True) if not out]

    def _checked(self, scan: Scan, changes: list[Change]) -> list[Change]:
        """Read the copy, and withdraw changes until it has the original's terms and no others."""
        while changes and (self.protection.builtin or self.protection.terms):
            blamed = _blame(scan, changes, whole_sentences=self.whole_sentences)
            if not blamed.any():
                break
            changes = self._withdraw(scan, changes, blamed)
        return changes


@dataclass(frozen=True)
class Draw:
    """What one attempt at a copy has to go on."""

    random: Generator
    rate: float
    extra: int
    labels: frozenset[Any]

    def count(self, total: int) -> int:
        """How many of ``total`` words or sentences to edit: at least one."""
        return max(1, round(self.rate * total)) + self.extra

    def choose(self, items: Array, count: int) -> Array:
        """Up to ``count`` of the items, in their order."""
        return np.sort(self.random.choice(items, min(count, len(items)), replace=False))


def label_set(labels: Any) -> frozenset[Any]:
    """One label or several, as a set."""
    several = isinstance(labels, Iterable) and not isinstance(labels, str)
    return frozenset(labels if several else [labels])


def _blame(scan: Scan, changes: list[Change], *, whole_sentences: bool) -> Array:
    """Which changes touch a place where the copy's protected stretches are not the original's."""
    old = np.array([(start, end) for start, end, _ in changes])
    growth = np.array([len(new) for _, _, new in changes]) - (old[:, 1] - old[:, 0])
    shifts = np.concatenate([[0], np.cumsum(growth)])
    new = old + np.column_stack([shifts[:-1], shifts[1:]])
    copy = scan.of(apply(scan.text, changes))
    if whole_sentences:
        kept, found = _outside(scan, old), _outside(copy, new)
    else:
        kept, found = scan.offsets, copy.offsets  # no word beside a sign is ever edited
    expected = kept + shifts[np.searchsorted(old[:, 1], kept[:, 0], side="right"), None]
    blamed = np.zeros(len(changes), dtype=bool)
    if not np.array_equal(expected, found):
        both = np.concatenate([expected, found])
        _, where, times = np.unique(both @ [2**32, 1], return_index=True, return_counts=True)
        for start, end in both[where[times == 1]].tolist():
            first, last = new[:, 1].searchsorted(start), new[:, 0].searchsorted(end, side="right")
            blamed[slice(first, last) if first < last else slice(max(first - 1, 0), last + 1)] = (
                True
            )
    return blamed


def _outside(scan: Scan, regions: Array) -> Array:
    """The protected stretches, signs and all, that lie wholly inside none of the regions."""
    spans = np.array([span[:2] for span in scan.spans], dtype=int).reshape(-1, 2)
    before = np.searchsorted(regions[:, 0], spans[:, 0], side="right") - 1
    outside: Array = spans[(before < 0) | (spans[:, 1] > regions[before, 1])]
    return outside
