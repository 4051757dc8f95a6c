"""What every format's parser gives, and how that becomes one text with its structure.

The parsers decide nothing about numbers and headings, so that one judgment reads the same in every
format.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from reprolib.text import Paragraph, Span
from reprolib.text.invisible import ZERO_WIDTH
from reprolib.text.numbering import printed_number
from reprolib.text.paragraphs import (
    cannot_be_heading,
    is_closed,
    looks_like_heading,
    numbered_paragraphs,
    unwrap,
)

EMPHASIS = ("bold", "italic", "underline")
QUOTATION_INDENT = 36  # points, for what a format marks as quoted without a measure
PAGE_NUMBER = re.compile(
    r"(?i)(?:[-–—] ?|page:? )?\d{1,4}(?: ?[-–—]| ?(?:of|sur|/) ?\d{1,4})?|\[page \d{1,4}\]"
)
MARKER = re.compile(
    r"""["“‘]?(?:\[\d{1,3}\]|\(?(?:\d{1,4}[A-Z]?|[a-zA-Z]|[ivx]{2,5})[.)]|[•●▪–])"""
)

_RULE = re.compile(r"[-–—_*.=~ ]{5,}")
_SPACES = re.compile(r"[^\S\n]{2,}|[^\S\n ]")
_TIDY = str.maketrans(
    {"‑": "-", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\uf0b7": "•"}
    | dict.fromkeys(ZERO_WIDTH + "".join(map(chr, range(9))))
)
_LONGEST_HEADING = 250
_SMALLEST_INDENT = 14


class Run(NamedTuple):
    """Text in one style: any of ``EMPHASIS``, ``superscript`` and ``capitals``."""

    text: str
    styles: frozenset[str] = frozenset()


@dataclass
class Block:
    """A paragraph as its format marks it, with its printed number at the start of its runs."""

    runs: list[Run] = field(default_factory=list)
    heading: bool = False
    left: float = 0  # where its leftmost line starts, in points
    cover: bool = False
    indented: bool = field(default=False, init=False)


class Layout(NamedTuple):
    """A decision's text and structure. Whatever lies before ``body`` is marked as its cover."""

    text: str
    paragraphs: list[Paragraph]
    emphasis: list[Span]
    body: int = 0


@dataclass
class _Piece:
    text: str
    emphasis: list[Span]
    block: Block


def lay_out(blocks: Iterable[Block]) -> Layout:
    r"""Join blocks into a text, with a blank line between paragraphs.

    >>> lay_out([Block([Run("4. It is "), Run("void", frozenset({"bold"})), Run(".")])])
    Layout(text='4. It is void.', paragraphs=[Paragraph(start=3, end=14, number='4',
           heading=False, note=False, gaps=())],
           emphasis=[Span(start=9, end=13, label='bold', annotator='')], body=0)
    """
    pieces = [piece for block in blocks for piece in _pieces(block)]
    _mark_indents(pieces)
    pieces = _mended(pieces)
    texts = [piece.text for piece in pieces]
    starts = list(accumulate((len(text) + 2 for text in texts), initial=0))[:-1]
    emphasis, body = [], 0
    for start, piece in zip(starts, pieces, strict=True):
        emphasis += _shifted(piece.emphasis, start)
        if piece.block.indented:
            emphasis.append(Span(start, start + len(piece.text), "indent"))
        if piece.block.cover:
            body = start + len(piece.text)
    headings = {index for index, piece in enumerate(pieces) if _is_heading(piece)}
    indented = {index for index, piece in enumerate(pieces) if piece.block.indented}
    paragraphs = numbered_paragraphs(starts, texts, headings=headings, indented=indented)
    return Layout("\n\n".join(texts), paragraphs, sorted(emphasis), body)


def _mark_indents(pieces: list[_Piece]) -> None:
    """An indent is measured from the body's own margin, which a quarter of the text keeps to."""
    edges = sorted(piece.block.left for piece in pieces for _ in piece.text[::50])
    margin = edges[len(edges) // 4] if edges else 0
    for piece in pieces:
        piece.block.indented = piece.block.left - margin >= _SMALLEST_INDENT


def _shifted(spans: Iterable[Span], by: int) -> list[Span]:
    return [Span(span.start + by, span.end + by, span.label) for span in spans]


def _pieces(block: Block) -> Iterator[_Piece]:
    """Line breaks inside a block may wrap a sentence or end a paragraph, as in plain text."""
    text, emphasis = _flattened(block.runs)
    if "\n" not in text or block.heading:
        yield _Piece(text.replace("\n", " "), emphasis, block)
        return
    waiting, current = sorted(emphasis, reverse=True), list[Span]()
    for start, end in unwrap(text):
        while waiting and waiting[-1].start < end:
            current.append(waiting.pop())
        current = [span for span in current if span.end > start]
        inside = [Span(max(s.start, start), min(s.end, end), s.label) for s in current]
        yield _Piece(text[start:end].replace("\n", " "), _shifted(inside, -start), block)


def _flattened(runs: Iterable[Run]) -> tuple[str, list[Span]]:
    """The runs' text with single spaces and no footnote marks, and its emphasis."""
    parts: list[str] = []
    spans: dict[str, list[Span]] = {style: [] for style in EMPHASIS}
    length, gap = 0, ""
    for raw, styles in runs:
        raw = raw if raw.isascii() and raw.isprintable() else raw.translate(_TIDY)
        raw = raw.upper() if "capitals" in styles else raw
        text = raw.strip()
        if "superscript" in styles and parts and _is_note_mark(text, after=parts[-1]):
            gap += raw[len(raw.rstrip()) :]
            continue
        gap += raw[: len(raw) - len(raw.lstrip())]
        if not text:
            continue
        text = _SPACES.sub(" ", text) if "  " in text or not text.isprintable() else text
        before = ("\n" * min(2, gap.count("\n")) or " ") if gap and parts else ""
        parts.append(before + text)
        start, end = length + len(before), length + len(parts[-1])
        for style in styles.intersection(EMPHASIS):
            carries_on = spans[style] and spans[style][-1].end == length
            spans[style].append(Span(spans[style].pop().start if carries_on else start, end, style))
        length, gap = end, raw[len(raw.rstrip()) :]
    return "".join(parts), [span for style in EMPHASIS for span in spans[style]]


def _is_note_mark(text: str, *, after: str) -> bool:
    is_power = text in ("2", "3") and re.search(r"(?<![a-z])(?:[ckm]?m|ft)$", after[-4:])
    return bool(re.fullmatch(r"[\[(]?\d{1,4}[\])]?|[*†‡]", text)) and not is_power


def _mended(pieces: Iterable[_Piece]) -> list[_Piece]:
    """Drop page numbers and rules, and join what a page break or a table's cells took apart."""
    kept: list[_Piece] = []
    page_turned = False
    for piece in pieces:
        if not piece.text or _RULE.fullmatch(piece.text):
            continue
        if PAGE_NUMBER.fullmatch(piece.text):
            page_turned = not piece.text.isdigit()
            continue
        if kept and _carries_on(kept[-1], piece, page_turned=page_turned):
            kept[-1].emphasis += _shifted(piece.emphasis, len(kept[-1].text) + 1)
            kept[-1].text += " " + piece.text
        else:
            kept.append(piece)
        page_turned = False
    return kept


def _carries_on(before: _Piece, piece: _Piece, *, page_turned: bool) -> bool:
    if MARKER.fullmatch(before.text):  # "v." stands between the parties, and numbers nothing
        return before.text != "v."
    if before.block.heading or is_closed(before.text) or MARKER.match(piece.text):
        return False
    runs_on = piece.text[0].islower() and before.block.indented == piece.block.indented
    return 60 < len(before.text) < 20_000 and (page_turned or runs_on)


def _is_heading(piece: _Piece) -> bool:
    """Whether the format, the emphasis or else the words alone make a piece a heading."""
    start = printed_number(piece.text).width
    text = piece.text[start:]
    if len(text) > _LONGEST_HEADING:
        return False
    if piece.block.heading:  # some courts set their numbered paragraphs in a heading style
        if not text.endswith((".", ":", ";", ",", ":-", " and", " or")):
            return True
        return not start and not MARKER.match(text) and len(text.split()) <= 3
    if cannot_be_heading(text):
        return False
    label = MARKER.match(piece.text)
    opening = label.end() + 1 if label else start
    styles = [
        s.label for s in piece.emphasis if s.start <= opening and s.end >= len(piece.text) - 1
    ]
    if piece.block.indented:  # quotations are often in italics, and list items short
        return "bold" in styles
    return bool(styles) or looks_like_heading(piece.text)


def list_number(count: int, style: str) -> str:
    """An automatic number as printed, in the style ``1``, ``a``, ``A``, ``i`` or ``I``.

    >>> list_number(14, "i"), list_number(2, "A")
    ('xiv', 'B')
    """
    if style not in ("a", "A", "i", "I") or not 0 < count < 400:
        return str(count)
    if style in "aA":
        number = chr(ord("a") + (count - 1) % 26) * (1 + (count - 1) // 26)
    else:
        tens = ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc")[count // 10 % 10]
        units = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")[count % 10]
        number = "c" * (count // 100) + tens + units
    return number.upper() if style.isupper() else number
