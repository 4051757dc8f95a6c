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
from reprolib.augment.protection import UNPROTECTED, Protection, Scan
from reprolib.errors import InputError

Labels = Iterable[Any]

_LONG_TEXT = 20_000  # words; copies this long repeat only when nothing can be edited


@dataclass(kw_only=True)
class Augmenter(ABC):
    """A way to make copies of a text.

    A method only proposes changes. Any that would damage or bring in a protected term is withdrawn.
    Copies depend on the text and ``random_state`` alone, not on what was augmented before.

    Args:
        rate: The share of words, or of sentences, to edit.
        protection: What must stay as it is. ``UNPROTECTED`` protects nothing.
        random_state: The seed.
    """

    rate: float = 0.1
    protection: Protection = Protection()  # noqa: RUF009 (it is immutable)
    random_state: int = 0

    # How often to try for a copy that differs from the original and from the other copies.
    attempts: ClassVar[int] = 30
    # Whether changes replace whole sentences, whose own terms the method answers for.
    whole_sentences: ClassVar[bool] = False
    # Whether the method itself rules out a new term, so that its copies need no second reading.
    checks_itself: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if not 0 <= self.rate <= 1:
            raise InputError(f"the rate is {self.rate}; it must be from 0 to 1")
        if self.random_state < 0:
            raise InputError(f"the seed is {self.random_state}; it must not be negative")
        if not isinstance(self.protection, Protection):
            raise InputError("protection must be Protection(terms), or UNPROTECTED for none")

    def fit(self, texts: Sequence[str], labels: Sequence[Labels] | None = None) -> Self:
        """Learn from training ``texts``, and each one's ``labels``. Most methods need nothing."""
        return self

    def augment(self, text: str, *, copies: int = 1, labels: Labels = ()) -> list[Augmented]:
        """Make copies, which differ unless the text leaves too little to edit.

        Args:
            text: The original.
            copies: How many to make.
            labels: The text's labels, for the methods that borrow from others.
        """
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
        if self.checks_itself or self.protection == UNPROTECTED:
            return changes
        while changes:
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
    """Which changes damage a protected stretch, or bring one in.

    Each stretch of the original should be in the copy, moved along by as much as the text before
    it has grown. Where one is missing or new, the changes that touch the place are to blame.
    """
    in_original = np.array([(start, end) for start, end, _ in changes])
    growth = np.array([len(new) - (end - start) for start, end, new in changes])
    shifts = np.concatenate([[0], np.cumsum(growth)])  # after no change, after one, after two...
    in_copy = in_original + np.column_stack([shifts[:-1], shifts[1:]])
    copy = scan.of(apply(scan.text, changes))
    if whole_sentences:
        kept, found = _outside(scan, in_original), _outside(copy, in_copy)
    else:
        kept, found = scan.offsets, copy.offsets  # no word beside a sign is ever edited
    changes_before = np.searchsorted(in_original[:, 1], kept[:, 0], side="right")
    expected = kept + shifts[changes_before, None]
    blamed = np.zeros(len(changes), dtype=bool)
    if np.array_equal(expected, found):
        return blamed
    missing_or_new = set(map(tuple, expected.tolist())) ^ set(map(tuple, found.tolist()))
    for start, end in missing_or_new:
        first = in_copy[:, 1].searchsorted(start)
        after_last = in_copy[:, 0].searchsorted(end, side="right")
        if first >= after_last:  # no change touches it, so blame the one on each side
            first, after_last = max(first - 1, 0), after_last + 1
        blamed[first:after_last] = True
    return blamed


def _outside(scan: Scan, regions: Array) -> Array:
    """The protected stretches, signs and all, that lie wholly inside none of the regions."""
    spans = np.array([span[:2] for span in scan.spans], dtype=int).reshape(-1, 2)
    before = np.searchsorted(regions[:, 0], spans[:, 0], side="right") - 1
    outside: Array = spans[(before < 0) | (spans[:, 1] > regions[before, 1])]
    return outside
