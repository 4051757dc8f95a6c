"""Find a tool's offsets in the text, though tools count emoji and line ends differently."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from os.path import commonprefix
from typing import NamedTuple

import regex

from reprolib.errors import InputError
from reprolib.text import Span

Range = tuple[int, int]
_ASTRAL = "[\U00010000-\U0010ffff]"
_NEAR = 20  # characters by which a span may miss its quote, and be moved to it


class Fault(NamedTuple):
    """A span that does not fit its text. It is dropped, unless it was ``moved`` to its quote."""

    message: str
    moved: bool = False


class Counting(NamedTuple):
    """A way to count: what is not one unit a character, and how many units that is."""

    irregular: str
    units: Callable[[str], int]


def utf16_length(text: str) -> int:
    """The length of a text as JavaScript and Java count it."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def as_range(start: object, end: object) -> Range:
    """Two offsets from JSON, where a script may have turned 7 into 7.0 or "7"."""
    first, last = (re.fullmatch(r"(\d{1,12})(?:\.0)?", str(offset)) for offset in (start, end))
    if not first or not last or int(first[1]) > int(last[1]):
        raise InputError(f"{start!r:.30} to {end!r:.30} is not a span of characters")
    return int(first[1]), int(last[1])


CHARACTERS = Counting("", len)
UTF16 = Counting(_ASTRAL, utf16_length)
GRAPHEMES = Counting(r"\X", lambda _: 1)
CRLF_AS_ONE = Counting("\r\n", lambda _: 1)
UTF16_CRLF_AS_ONE = Counting(f"\r\n|{_ASTRAL}", lambda found: 1 if found == "\r\n" else 2)
_LF_AS_TWO = Counting("(?<!\r)\n", lambda _: 2)  # line ends were converted after annotation
_AFTER_MARK = Counting(r"\A", lambda _: 1)  # the tool counted a byte-order mark
_QUOTED = CHARACTERS, UTF16, CRLF_AS_ONE, UTF16_CRLF_AS_ONE, GRAPHEMES, _LF_AS_TWO, _AFTER_MARK


class Offsets:
    r"""The offsets of one text, as Python counts them. ``faults`` gathers the spans that miss it.

    >>> Offsets("📎 Appeal allowed.").by_quote([(3, 18)], "Appeal allowed.")
    [(2, 17)]
    >>> Offsets("Held:\r\nAppeal allowed.").by_quote([(6, 21)], "Appeal allowed.")
    [(7, 22)]
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.faults: list[Fault] = []
        self._marks: dict[Counting, tuple[list[int], list[int]]] = {}

    def convert(self, ranges: Sequence[Range], counting: Counting) -> list[Range] | None:
        """The ranges in characters, or None if one of them lies outside the text."""
        units, characters = self._marks.get(counting) or self._measure(counting)

        def place(offset: int) -> int:
            last = bisect_right(units, offset) - 1
            return characters[last] + offset - units[last]

        found = [(place(start), place(end)) for start, end in ranges]
        return None if any(end > len(self.text) for _, end in found) else found

    def by_quote(self, places: Sequence[Sequence[object]], quote: str) -> list[Range]:
        """The fragments of one span, counted so that they hold the stored quote, or else none."""
        fragments = [found for place in places if (found := self._range(place))]
        if len(fragments) < len(places):
            return []
        # Label Studio stores a line break as a backslash and an n.
        wanted = {"".join(quote.split()), "".join(re.sub(r"\\[rn]", " ", quote).split())}
        for counting in _QUOTED:
            fit = self.convert(fragments, counting)
            if fit and "".join("".join(self.text[a:b] for a, b in fit).split()) in wanted:
                return fit
        start, end = fragments[0][0], fragments[-1][1]
        there = self.text[start:end]
        skip = max(0, len(commonprefix([quote, there])) - 20)  # show where they part
        message = (
            f"the span {start} to {end} should hold {quote[skip : skip + 40]!r}, "
            f"but the text there has {there[skip : skip + 40]!r}"
        )
        window = max(0, start - _NEAR), start + len(quote) + _NEAR
        at = self.text.find(quote, *window)
        moved = 0 <= at == self.text.rfind(quote, *window)
        self.faults.append(Fault(message, moved))
        return [(at, at + len(quote))] if moved else []

    def by_edges(
        self, places: Sequence[Sequence[object]], countings: Sequence[Counting]
    ) -> list[Range | None]:
        """With no quote, the first counting that puts the most edges where people put them."""
        if self.text.isascii() and "\r" not in self.text:
            countings = [CHARACTERS]
        ranges = {}
        for index, place in enumerate(places):
            if not (found := self._range(place)):
                continue
            if any(self.convert([found], counting) for counting in countings):
                ranges[index] = found
            else:
                outside = f"lies outside a text of {len(self.text)} characters"
                self.faults.append(Fault(f"the span {found[0]} to {found[1]} {outside}"))
        fits = [self.convert(list(ranges.values()), counting) for counting in countings]
        best = min((fit for fit in fits if fit is not None), key=self._odd_edges)
        placed = dict(zip(ranges, best, strict=True))
        return [placed.get(index) for index in range(len(places))]

    def _range(self, place: Sequence[object]) -> Range | None:
        try:
            return as_range(*place)
        except InputError as error:
            self.faults.append(Fault(str(error)))
            return None

    def _odd_edges(self, ranges: Sequence[Range]) -> int:
        """People seldom start or end a span on a space, and more seldom inside a word."""
        text = self.text
        edges = (text[edge - 1 : edge + 1] for span in ranges for edge in span if edge)
        inside_words = sum(len(pair) == 2 and pair.isalnum() for pair in edges)
        padded = sum(text[a : a + 1].isspace() + text[b - 1 : b].isspace() for a, b in ranges)
        return 2 * inside_words + padded

    def _measure(self, counting: Counting) -> tuple[list[int], list[int]]:
        """Where each irregular piece ends, in the tool's units and in characters."""
        units, characters = [0], [0]
        for found in regex.finditer(counting.irregular, self.text) if counting.irregular else ():
            if (size := counting.units(found[0])) != len(found[0]):
                units.append(units[-1] + found.start() - characters[-1] + size)
                characters.append(found.end())
        self._marks[counting] = units, characters
        return units, characters


def line_feed_places(text: str) -> Callable[[Span], Span]:
    """A function that moves a span of this text to where it lies once each CRLF is an LF."""
    ends = [found.end() for found in re.finditer("\r(?=\n)", text)]
    return lambda span: span._replace(
        start=span.start - bisect_right(ends, span.start),
        end=span.end - bisect_right(ends, span.end),
    )
