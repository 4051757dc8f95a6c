"""Find the paragraphs of plain text, hard-wrapped or not, with their numbers and headings."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from reprolib.text.abbreviations import LEADING, NUMBERING, OPENING, is_abbreviation
from reprolib.text.furniture import (
    WIDEST_WRAP,
    Stretch,
    after_blank,
    body_and_notes,
    find_lines,
    terminal_codes,
    wrap_width,
)
from reprolib.text.numbering import glued_numbers, inner_numbers, own_numbers
from reprolib.text.tokens import stop_words

# A number so plainly marked that it can start a paragraph at a line break.
_MARKED_NUMBER = re.compile(
    r"\[\d{1,3}\]\.?\s*|[{\[]?¶\s*\d{1,4}[.}\]]?\s*|\d{1,3}(?:\.\d{1,2})*\.\s+"
)
_CLOSED = re.compile(r"""(?:[.?!:;…—]|[: ][-–]|; (?:and|or))["'”’»)\]\s]*$""")
_BEFORE_HEADING = re.compile(r"(?<!\S)(?:[*#_]+ *|\[?\d{1,4}[.\]]?[^\S\r\n]+){1,2}\Z")
_NEXT_ITEM = re.compile(r";(?: and| or| et)?$")
_OPENERS = "\"'“‘«([ \xa0"
_LONGEST_HEADING = 100


class Paragraph(NamedTuple):
    """A paragraph's place in the text. ``start`` lies after its number.

    ``note`` marks a footnote. ``gaps`` are the stretches inside the paragraph that are no part of
    it, such as a page's header and footnotes.
    """

    start: int
    end: int
    number: str | None = None
    heading: bool = False
    note: bool = False
    gaps: tuple[Stretch, ...] = ()


def split_paragraphs(text: str, *, headings: Iterable[int] = ()) -> list[Paragraph]:
    r"""The paragraphs and footnotes of a text. A line or page break in a sentence starts none.

    Args:
        text: Plain text, hard-wrapped or not.
        headings: The offsets of headings that are known already. Each starts a paragraph.

    >>> split_paragraphs("FACTS\n\n[12] The notice\n- 2 -\nwas late.")
    [Paragraph(start=0, end=5, number=None, heading=True, note=False, gaps=()),
     Paragraph(start=12, end=38, number='12', heading=False, note=False, gaps=((23, 29),))]
    """
    body, notes = body_and_notes(text)
    known = (place for place in map(body.in_text, headings) if place is not None)
    paragraphs = [Paragraph(*note, note=True, gaps=terminal_codes(text, *note)) for note in notes]
    for found in paragraphs_as_printed(body.text, headings=known):
        start, end = body.in_source(found.start, found.end)
        inside = body.gaps_within(found.start, found.end)
        paragraphs.append(Paragraph(start, end, found.number, found.heading, gaps=inside))
    return sorted(paragraphs, key=lambda paragraph: paragraph.start)


def paragraphs_as_printed(text: str, *, headings: Iterable[int] = ()) -> list[Paragraph]:
    """As ``split_paragraphs``, but every line of the text is taken for a part of its body."""
    starts = [start for start, _ in unwrap(text)]
    if len(starts) == 1:
        starts += inner_numbers(text)
    starts += glued_numbers(text)
    for start in headings:
        label = _BEFORE_HEADING.search(text, max(0, start - 60), start)
        starts.append(label.start() if label else start)
    edges = pairwise([*sorted(set(starts)), len(text)])
    placed = {start: body for start, end in edges if (body := text[start:end].rstrip())}
    texts = list(placed.values())
    found = {index for index, body in enumerate(texts) if looks_like_heading(body)}
    return numbered_paragraphs(placed.keys(), texts, headings=found)


def numbered_paragraphs(
    starts: Iterable[int],
    texts: Sequence[str],
    *,
    headings: Container[int],
    indented: Container[int] = (),
) -> list[Paragraph]:
    """Paragraphs from their offsets and texts, with the numbers that ``own_numbers`` finds."""
    numbers = own_numbers(texts, headings=headings, indented=indented)
    return [
        Paragraph(start + number.width, start + len(text), number.value, index in headings)
        for index, (start, text, number) in enumerate(zip(starts, texts, numbers, strict=True))
    ]


def is_closed(line: str) -> bool:
    """Whether a line ends as a sentence, a lead-in or an item of a list does.

    >>> is_closed("(a) the rent; and"), is_closed("the rent and")
    (True, False)
    """
    return bool(_CLOSED.search(line[-12:]))


def cannot_be_heading(words: str) -> bool:
    """Whether a paragraph's words are punctuated as prose or a quotation, however they are set."""
    return words.rstrip("\"”’')").endswith((".", ",", ";", "-", "–", "—")) or words[0] in '"“‘'


def looks_like_heading(paragraph: str) -> bool:
    """Whether a paragraph, with its number, is short and unpunctuated like a heading."""
    number = _MARKED_NUMBER.match(paragraph)
    words = paragraph[number.end() :] if number else paragraph
    return (
        len(words) <= _LONGEST_HEADING
        and any(map(str.isalpha, words))
        and not words.lstrip(_OPENERS)[:1].islower()
        and not cannot_be_heading(words)
        and (not is_closed(words) or (words.isupper() and words.endswith(":")))
        and (number is None or len(words.split()) <= 6)
    )


def unwrap(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each run of lines that make one paragraph, its number included."""
    lines = find_lines(text)
    if not lines:
        return
    width = wrap_width(lines)
    start = lines[0].start()
    for index, (line, following) in enumerate(pairwise(lines), start=1):
        opens, blank = line.start() == start, after_blank(text, lines, index)
        if _ends_paragraph(line[0], following[0], opens=opens, blank=blank, width=width):
            yield start, line.end()
            start = following.start()
    yield start, lines[-1].end()


def _ends_paragraph(line: str, following: str, *, opens: bool, blank: bool, width: int) -> bool:
    """Whether the break between two lines ends a paragraph, or only wraps it.

    ``opens`` says that ``line`` is its paragraph's first, ``blank`` that a blank line follows it,
    and ``width`` is the length at which the text wraps.
    """
    if following[0].islower() and not blank and not (line.islower() and is_closed(line)):
        return False
    if opens and _MARKED_NUMBER.fullmatch(line + " "):
        return False  # a number that stands above its paragraph
    numbered = bool(_MARKED_NUMBER.match(following))
    if numbered and _NEXT_ITEM.search(line[-6:]):
        return True
    closed = is_closed(line)
    last = line.rsplit(None, 1)[-1]
    if last.rstrip(".").lower() in LEADING and len(last) > 1 and not (blank and closed):
        return False
    dangling = last.endswith(",") or last in stop_words("en") or last in stop_words("fr")
    if blank:  # page breaks and double spacing leave blank lines inside sentences
        return closed or not (following[0].islower() or (dangling and len(line) > width * 0.8))
    shortened = last.endswith(".") and is_abbreviation(last.strip("(.").lower())
    first = following.split(None, 1)[0]
    if shortened and width <= WIDEST_WRAP and len(line) > width / 2:
        closed = first.lower() in OPENING or (
            numbered and last.strip("(.").lower() not in NUMBERING
        )
        dangling = not closed
    if dangling:
        return False
    if closed and numbered:
        return True
    if not closed and line.isupper() and not following.isupper() and len(line) < width * 0.8:
        return True
    # The next word would have fitted on this line, so the writer ended the line on purpose.
    room = width * (0.9 if closed else 0.6)
    return width > WIDEST_WRAP or len(line) + len(first) < room
