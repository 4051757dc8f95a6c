"""One self-contained page with a summary beside its highlighted decision."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from reprolib.pages import render
from reprolib.summaries.summary import Summary, SummarySentence, cite, none_found, title
from reprolib.text.citing import paragraph_numbers
from reprolib.text.furniture import Abridged

# Pale versions of a colour-blind-safe palette. Each mark is also named in words.
_COLOURS = ("#cfe6f7", "#fde3b4", "#c5ecdc", "#f3d5e7", "#f7f2b0", "#dcdcdc")
_STATED = ("citation", "court", "date")
_LONGEST_MARKER = 20


def report_page(summary: Summary) -> str:
    """The page as HTML. It loads nothing and runs nothing, and the decision's text stays text."""
    return render(
        "summary.html",
        summary=summary,
        name=summary.document.meta.get("name") or summary.document.id,
        particulars=[
            summary.document.meta[key] for key in _STATED if summary.document.meta.get(key)
        ],
        counts_blocks=not all(sentence.paragraph for sentence in summary.sentences),
        paragraphs=_paragraphs(summary),
        colours={name: _COLOURS[n % len(_COLOURS)] for n, name in enumerate(summary.sections)},
        cite=cite,
        title=title,
        none_found=none_found(summary.budget),
    )


def _paragraphs(summary: Summary) -> Iterator[dict[str, Any]]:
    """Each paragraph, cut into the pieces that are in the summary and the pieces between."""
    marks = sorted(summary.sentences, key=lambda sentence: sentence.start)
    starts = [mark.start for mark in marks]
    text, cited = summary.document.text, paragraph_numbers(summary.document)
    following = [*(each.number for each in summary.document.paragraphs[1:]), None]
    for paragraph, cited_as, after in zip(
        summary.document.paragraphs, cited, following, strict=False
    ):
        if paragraph.heading and paragraph.number == after:  # "1. Introduction", above paragraph 1
            cited_as = None
        start, end, number = paragraph.start, paragraph.end, paragraph.number
        own = Abridged(text, paragraph.gaps, start, end)
        done = 0
        pieces: list[tuple[str, SummarySentence | None]] = []
        if number and number != cited_as:  # a heading's or a quotation's, which stays as printed
            marker = text[max(0, start - _LONGEST_MARKER) : start].rstrip().rpartition("\n")[2]
            pieces.append((f"{marker if number in marker else number} ", None))
        for mark in marks[bisect_left(starts, start) : bisect_left(starts, end)]:
            if (place := own.in_text(mark.start)) is not None:  # or else it is a footnote's
                pieces += [(own.text[done:place], None), (mark.text, mark)]
                done = place + len(mark.text)
        yield {
            "number": number if number == cited_as else None,
            "cited": bool(cited_as),
            "heading": paragraph.heading,
            "pieces": [*pieces, (own.text[done:], None)],
        }
