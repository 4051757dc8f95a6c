"""Find the paragraphs of plain text, hard-wrapped or not, with their numbers and headings."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from reprolib.text.abbreviations import LEADING, NUMBERING, OPENING, is_abbreviation
from reprolib.text.tokens import stop_words

LINE = re.compile(r"\S(?:[^\n\r]*\S)?")
_NUMBER = re.compile(r"(?:\[(\d{1,3})\]\.?\s*|¶\s*(\d{1,4})\.?\s*|(\d{1,3}(?:\.\d{1,2})*)\.\s+)")
_CLOSED = re.compile(r"""[.?!:;…]["'”’»)\]\s]*$""")
_NEXT_ITEM = re.compile(r";(?: and| or| et)?$")
_BREAKS = re.compile(r"\r\n|[\r\n]")
_OPENERS = "\"'“‘«([ \xa0"
_WIDEST_WRAP = 140
_LONGEST_HEADING = 100


class Paragraph(NamedTuple):
    """A paragraph's place in the text. ``start`` lies after its number."""

    start: int
    end: int
    number: str | None = None
    heading: bool = False


def split_paragraphs(text: str) -> list[Paragraph]:
    r"""The paragraphs of a text. A line break inside a sentence starts none.

    >>> split_paragraphs("FACTS\n\n[12] The notice\nwas late.")
    [Paragraph(start=0, end=5, number=None, heading=True),
     Paragraph(start=12, end=32, number='12', heading=False)]
    """
    return [paragraph_at(text, start, end) for start, end in _blocks(text)]


def paragraph_at(text: str, start: int, end: int) -> Paragraph:
    """The paragraph ``text[start:end]``, with its number set apart and a heading recognised."""
    number = None
    if (found := _NUMBER.match(text, start, end)) and found.end() < end:
        number, start = found[found.lastindex or 0], found.end()
    body = text[start:end]
    heading = (
        len(body) <= _LONGEST_HEADING
        and any(map(str.isalpha, body))
        and not body.lstrip(_OPENERS)[:1].islower()
        and (not _CLOSED.search(body) or (body.isupper() and body.endswith(":")))
        and (number is None or len(body.split()) <= 6)
    )
    return Paragraph(start, end, number, heading)


def _blocks(text: str) -> Iterator[tuple[int, int]]:
    lines = list(LINE.finditer(text))
    if not lines:
        return
    lengths = sorted(line.end() - line.start() for line in lines)
    width = lengths[len(lengths) * 9 // 10]
    start = lines[0].start()
    for line, following in pairwise(lines):
        blank = len(_BREAKS.findall(text, line.end(), following.start())) > 1
        if _ends_paragraph(
            line[0], following[0], opens=line.start() == start, blank=blank, width=width
        ):
            yield start, line.end()
            start = following.start()
    yield start, lines[-1].end()


def _ends_paragraph(line: str, following: str, *, opens: bool, blank: bool, width: int) -> bool:
    if _NUMBER.fullmatch(line + " ") and opens:
        return False  # a number that stands above its paragraph
    if _NEXT_ITEM.search(line[-6:]) and _NUMBER.match(following):
        return True
    closed = bool(_CLOSED.search(line[-8:]))
    last = line.rsplit(None, 1)[-1]
    runs_on = following[0].islower() and not line.islower()
    if last.rstrip(".").lower() in LEADING and len(last) > 1 and not (blank and closed):
        return False
    dangling = last.endswith(",") or last in stop_words("en") or last in stop_words("fr")
    if blank:  # page breaks and double spacing leave blank lines inside sentences
        return closed or not (following[0].islower() or (dangling and len(line) > width * 0.8))
    shortened = last.endswith(".") and is_abbreviation(last.strip("(.").lower())
    first = following.split(None, 1)[0]
    if shortened and width <= _WIDEST_WRAP and len(line) > width / 2:
        numbered = _NUMBER.match(following) and last.strip("(.").lower() not in NUMBERING
        closed = first.lower() in OPENING or bool(numbered)
        dangling = not closed
    if runs_on or dangling or (following[0].islower() and not closed):
        return False
    if closed and _NUMBER.match(following):
        return True
    if not closed and line.isupper() and not following.isupper() and len(line) < width * 0.8:
        return True
    if width > _WIDEST_WRAP:
        return True
    # The next word would have fitted on this line, so the writer ended the line on purpose.
    room = width * (0.9 if closed else 0.6)
    return len(line) + len(first) < room
