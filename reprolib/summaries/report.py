"""One self-contained page with a summary beside its highlighted decision."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from reprolib.pages import render
from reprolib.summaries.summary import Summary, SummarySentence, cite, none_found, title
from reprolib.text.furniture import Abridged

# Pale versions of a colour-blind-safe palette. Each mark is also named in words.
_COLOURS = ("#cfe6f7", "#fde3b4", "#c5ecdc", "#f3d5e7", "#f7f2b0", "#dcdcdc")


def report_page(summary: Summary) -> str:
    """The page as HTML. It loads nothing and runs nothing, and the decision's text stays text."""
    return render(
        "summary.html",
        summary=summary,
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
    for start, end, number, heading, _, gaps in summary.document.paragraphs:
        own = Abridged(summary.document.text, gaps, start, end)
        done = 0
        pieces: list[tuple[str, SummarySentence | None]] = []
        for mark in marks[bisect_left(starts, start) : bisect_left(starts, end)]:
            if (place := own.in_text(mark.start)) is not None:  # or else it is a footnote's
                pieces += [(own.text[done:place], None), (mark.text, mark)]
                done = place + len(mark.text)
        yield {"number": number, "heading": heading, "pieces": [*pieces, (own.text[done:], None)]}
