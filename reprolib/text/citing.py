"""The paragraph number by which a lawyer would cite each part of a decision."""

import re
from itertools import pairwise

from reprolib.text.document import Document
from reprolib.text.paragraphs import Paragraph, is_closed
from reprolib.text.reasons import annex_start

_LONGEST_GAP = 40  # unnumbered blocks, such as quotations and lists, under one number
_LONGEST_TITLE = 200
_LEAST_SHARE = 0.3  # of the characters


def paragraph_numbers(document: Document) -> list[str | None]:
    r"""The court's number for each paragraph, or None. A quotation takes the number before it.

    Numbers that cover a small share of the decision are a list's or a page's, and cite nothing.

    >>> text = "1. He said this:\n\n17. It is void.\n\n2. I agree.\n\nSigned in court."
    >>> paragraph_numbers(Document.from_text(text))
    ['1', '1', '2', None]
    """
    body = [index for index, each in enumerate(document.paragraphs) if not each.note]
    numbers = dict(
        zip(body, _numbers(document, [document.paragraphs[i] for i in body]), strict=True)
    )
    return [numbers.get(index) for index in range(len(document.paragraphs))]


def _numbers(document: Document, paragraphs: list[Paragraph]) -> list[str | None]:
    end = document.sentences[annex_start(document) - 1].end if document.sentences else 0
    numbered = _numbered(document.text, [each for each in paragraphs if each.start < end])
    numbers: list[str | None] = [None] * len(paragraphs)
    for start, following in pairwise([*numbered, len(paragraphs)]):
        number = numbers[start] = paragraphs[start].number
        successor = paragraphs[following].number if following < len(paragraphs) else None
        # With the next number in sight, all that lies between belongs to this one.
        closed = _follows(successor, number) and following - start <= _LONGEST_GAP
        for index in range(start + 1, following):
            leads_on = document.text[paragraphs[index - 1].end - 1] in ":;,—-"
            if not (leads_on or (closed and not paragraphs[index].heading)):
                break
            numbers[index] = number
    covered = sum(p.end - p.start for p, number in zip(paragraphs, numbers, strict=True) if number)
    return numbers if covered >= _LEAST_SHARE * end else [None] * len(paragraphs)


def _numbered(text: str, paragraphs: list[Paragraph]) -> list[int]:
    """The indices of the numbered paragraphs, or none if only parts or notes are numbered."""
    kept: list[int] = []
    last = None
    for index, paragraph in enumerate(paragraphs):
        # A numbered heading that carries the sequence on is only a short paragraph.
        if paragraph.number and (not paragraph.heading or _follows(paragraph.number, last or "0")):
            kept.append(index)
            last = paragraph.number
    running = sum(_is_running(text, paragraphs[index]) for index in kept)
    # A line that ends with a comma is one of the list of parties, and "(a)" is an item.
    prose = sum(
        not each.heading and text[each.end - 1] != "," and text[each.start] != "("
        for each in paragraphs
    )
    # Footnotes are numbered in sequence too, with no stop or bracket, but more sparsely.
    marks = (text[: paragraphs[index].start][-20:].rstrip() for index in kept[:5])
    bare = any(mark[-1:].isdigit() and "¶" not in mark for mark in marks)
    return kept if running >= max(len(kept) * 0.6, prose / (5 if bare else 8)) else []


def _is_running(text: str, paragraph: Paragraph) -> bool:
    """Whether a paragraph is prose. A long title has the look of one, but no full stop."""
    words = text[paragraph.start : paragraph.end]
    return not paragraph.heading and (len(words) > _LONGEST_TITLE or is_closed(words))


def _follows(number: str | None, last: str | None) -> bool:
    """Whether a number comes straight after another: 4 after 3, and 3.2 or 4.1 after 3.1."""
    if not number or not last:
        return False
    now, before = ([int(part) for part in re.findall(r"\d+", text)] for text in (number, last))
    # After 3.1 may come 4 or 3.2, and the first part under any of the three.
    steps = [[*before[:depth], before[depth] + 1] for depth in range(len(before))]
    return now in steps or now in ([*step, 1] for step in [*steps, before])
