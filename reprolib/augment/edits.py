"""A copy of a text as a list of edits, so that all else stays byte for byte."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import repeat
from typing import NamedTuple

import numpy as np

from reprolib.arrays import Array
from reprolib.augment.characters import PLAIN_SPACE
from reprolib.augment.protection import Scan
from reprolib.text import Span

Change = tuple[int, int, str]  # an Edit's fields, as a plain tuple for speed

_STYLES = {
    "del": "background:#fbe0cf;color:#7a2e00",
    "ins": "background:#cdeee2;color:#00452f",
    "mark": "background:#dbe9f6;color:#06365c;font-weight:600",
}


class Edit(NamedTuple):
    """``new`` takes the place of ``original[start:end]``."""

    start: int
    end: int
    new: str


@dataclass(frozen=True, repr=False)
class Augmented:
    """One copy. In a notebook it shows with its edits and protected terms marked."""

    text: str
    _changes: Sequence[Change]
    _scan: Scan = field(compare=False)

    @property
    def original(self) -> str:
        """The text that this is a copy of."""
        return self._scan.text

    @property
    def edits(self) -> list[Edit]:
        """What changed, in reading order."""
        return [Edit(*change) for change in self._changes]

    @property
    def protected(self) -> list[Span]:
        """The protected stretches of the original."""
        return self._scan.spans

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        """The edits as ``git diff --word-diff`` writes them."""
        marked = []
        for start, end, new in self._changes:
            removed = f"[-{self.original[start:end]}-]" if end > start else ""
            added = f"{{+{new}+}}" if new else ""
            marked.append((start, end, removed + added))
        return apply(self.original, marked)

    def _repr_html_(self) -> str:
        # Something inserted before a term sorts before it, and a dropped sentence before its terms.
        marks = [(start, 0, end, new) for start, end, new in self._changes]
        marks += [(span.start, 1, span.end, "") for span in self.protected]
        pieces, reached = [], 0
        for start, is_term, end, new in sorted(marks):
            if is_term and start < reached:
                continue
            old = _tag("mark" if is_term else "del", self.original[start:end])
            pieces += [escape(self.original[reached:start]), old, _tag("ins", new)]
            reached = end
        body = "".join([*pieces, escape(self.original[reached:])])
        # The classes keep MathJax from reading two sums in dollars as a formula.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore" style="white-space:pre-wrap">{body}</div>'
        )


def _tag(name: str, text: str) -> str:
    return f'<{name} style="{_STYLES[name]}">{escape(text)}</{name}>' if text else ""


def removals(scan: Scan, starts: Array, ends: Array) -> list[Change]:
    """Delete these stretches, each with one plain space beside it, so that line breaks stay."""
    if not len(starts):
        return []
    is_space = scan.characters & PLAIN_SPACE > 0
    # Stretches with just one space between them go as one.
    apart = (starts[1:] != ends[:-1] + 1) | ~is_space[ends[:-1]]
    starts, ends = starts[np.append(True, apart)], ends[np.append(apart, True)]
    space_before = is_space[starts - 1] & (starts > 0)
    space_after = is_space[ends] & (ends < len(scan.text)) & ~space_before
    return list(zip((starts - space_before).tolist(), (ends + space_after).tolist(), repeat("")))


def apply(text: str, changes: Sequence[Change]) -> str:
    """Make changes that are in reading order and do not overlap.

    >>> apply("a late notice", [(2, 6, "tardy")])
    'a tardy notice'
    """
    pieces: list[str] = []
    reached = 0
    for start, end, new in changes:
        pieces += (text[reached:start], new)
        reached = end
    return "".join(pieces) + text[reached:]
