"""The paragraph number by which a lawyer would cite each part of a decision."""

import re
from itertools import pairwise

from reprolib.summaries.structure import annex_start
from reprolib.text import Document

_LONGEST_GAP = 40  # unnumbered blocks, such as quotations and lists, under one number
_LOOK_AHEAD = 40
_LEAST_SHARE = 0.3


def paragraph_numbers(document: Document) -> list[str | None]:
    r"""The court's number for each paragraph, or None. A quotation takes the number before it.

    Page numbers, lists and quoted paragraphs also open with numbers. So a number counts only as
    part of a running sequence, and a sequence only if it covers a fair share of the decision.

    >>> text = "1. He said this:\n\n17. It is void.\n\n2. I agree.\n\nSigned in court."
    >>> paragraph_numbers(Document.from_text(text))
    ['1', '1', '2', None]
    """
    paragraphs = document.paragraphs
    numbers: list[str | None] = [None] * len(paragraphs)
    for start, following in pairwise([*_sequence(document), len(paragraphs)]):
        number = numbers[start] = paragraphs[start].number
        successor = paragraphs[following].number if following < len(paragraphs) else None
        closed = _follows(successor, number) and following - start <= _LONGEST_GAP
        for index in range(start + 1, following):
            leads_on = document.text[paragraphs[index - 1].end - 1] in ":;,—-"
            if not (leads_on or (closed and not paragraphs[index].heading)):
                break
            numbers[index] = number
    end = document.sentences[annex_start(document) - 1].end
    covered = sum(p.end - p.start for p, number in zip(paragraphs, numbers, strict=True) if number)
    return numbers if covered >= _LEAST_SHARE * end else [None] * len(paragraphs)


def _sequence(document: Document) -> list[int]:
    """The indices of the paragraphs whose numbers are the court's own."""
    numbered = [(n, p.number) for n, p in enumerate(document.paragraphs) if p.number]
    # Where the reasons are numbered "[1]", a "1." is an item of the order or of a list.
    marked = {found.end() for found in re.finditer(r"\d\]\.?\s*", document.text)}
    square = [(n, number) for n, number in numbered if document.paragraphs[n].start in marked]
    numbered = square if 2 * len(square) > len(numbered) else numbered
    kept: list[int] = []
    last = None
    for place, (index, number) in enumerate(numbered):
        ahead = [later for _, later in numbered[place + 1 : place + _LOOK_AHEAD]]
        if _follows(number, last) or not any(_follows(later, last) for later in ahead):
            kept.append(index)
            last = number
    # A numbered heading is often a short paragraph, but a run of them numbers only the parts.
    running = sum(not document.paragraphs[index].heading for index in kept)
    blocks = sum(not paragraph.heading for paragraph in document.paragraphs)
    return kept if running >= max(len(kept) / 2, blocks / 8) else []


def _follows(number: str | None, last: str | None) -> bool:
    """Whether a number comes straight after another: 4 after 3, and 3.2 or 4.1 after 3.1."""
    if not number or not last:
        return False
    now, before = ([int(part) for part in re.findall(r"\d+", text)] for text in (number, last))
    steps = [[*before[:depth], before[depth] + 1] for depth in range(len(before))]
    return bool(now) and any(
        now in (step, [*step, 1]) for step in [*steps, before] if now != before
    )
