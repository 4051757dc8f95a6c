"""What every format's parser gives, and how that becomes one text with its structure.

Rules about numbers and headings live here and not in the parsers, so that one judgment reads the
same in every format.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

from reprolib.text import Paragraph, Span, split_paragraphs
from reprolib.text.abbreviations import LABELLED, NUMBERING
from reprolib.text.paragraphs import paragraph_at

EMPHASIS = ("bold", "italic", "underline")
QUOTATION_INDENT = 36  # points, for what a format marks as quoted without a measure
PAGE_NUMBER = re.compile(
    r"(?i)(?:[-–—] ?|page:? )?\d{1,4}(?: ?[-–—]| ?(?:of|sur|/) ?\d{1,4})?|\[page \d{1,4}\]"
)
MARKER = re.compile(
    r"""["“‘]?(?:\[\d{1,3}\]|\(?(?:\d{1,4}[A-Z]?|[a-zA-Z]|[ivx]{2,5})[.)]|[•●▪–])"""
)

_NUMBER = re.compile(
    r"(?:\[(\d{1,3})\]\.?|¶ ?(\d{1,4})\.?|(\d{1,3}(?:\.\d{1,2})+)\.?(?=\s)"
    r"|(?!19\d\d|20\d\d)(\d{1,4})\.(?![\d.])|(?P<bare>\d{1,4})(?=\s+[A-ZÀ-Þ“\"‘(])"
    r"(?!\s+(?:(?:Jan|Febr)uary|March|April|May(?! [a-zI])|June|July|August|October"
    r"|(?:Sept|Nov|Dec)ember)\b))\s*(?=\S)"
)
_INNER_NUMBER = re.compile(r"(?<!\S)(?:\[(\d{1,3})\]|(\d{1,3})\.)\s+(?=[A-ZÀ-Þ])")
_BEFORE_HEADING = re.compile(r"(?<!\S)(?:[*#_]+ *|\[?\d{1,4}[.\]]?[^\S\r\n]+){1,2}\Z")
_RULE = re.compile(r"[-–—_*.=~ ]{5,}")
_CLOSED = re.compile(r"""[.?!:;…—–-]["'”’»)\] ]*$""")
_SPACES = re.compile(r"[^\S\n]{2,}|[^\S\n ]")
_TIDY = str.maketrans(
    {"‑": "-", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\uf0b7": "•"}
    | dict.fromkeys("\xad\u200b\u200e\u200f\u2060\ufeff" + "".join(map(chr, range(9))))
)
_LONGEST_HEADING = 250
_LOOK_AHEAD = 30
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
           heading=False)], emphasis=[Span(start=9, end=13, label='bold', annotator='')], body=0)
    """
    pieces = [piece for block in blocks for piece in _pieces(block)]
    # An indent is measured from the body's own margin, which a quarter of the text keeps to.
    edges = sorted(piece.block.left for piece in pieces for _ in piece.text[::50])
    for piece in pieces if edges else ():
        piece.block.indented = piece.block.left - edges[len(edges) // 4] >= _SMALLEST_INDENT
    pieces = _mended(pieces)
    text = "\n\n".join(piece.text for piece in pieces)
    starts = list(accumulate((len(piece.text) + 2 for piece in pieces), initial=0))
    placed = list(zip(starts, pieces, strict=False))
    emphasis, body = [], 0
    for start, piece in placed:
        emphasis += _shifted(piece.emphasis, start)
        if piece.block.indented:
            emphasis.append(Span(start, start + len(piece.text), "indent"))
        if piece.block.cover:
            body = start + len(piece.text)
    return Layout(text, _paragraphs(placed), sorted(emphasis), body)


def lay_out_text(text: str, *, headings: Iterable[int] = ()) -> Layout:
    """The structure of plain text, which stays as it is. ``headings`` start a paragraph each."""
    starts = [start for start, _ in _wrapped(text)]
    if len(starts) == 1:
        starts += _inner_numbers(text)
    for start in headings:
        label = _BEFORE_HEADING.search(text, max(0, start - 60), start)
        starts.append(label.start() if label else start)
    edges = pairwise([*sorted(set(starts)), len(text)])
    placed = [(start, _Piece(text[start:end].rstrip(), [], Block())) for start, end in edges]
    return Layout(text, _paragraphs([pair for pair in placed if pair[1].text]), [])


def _inner_numbers(text: str) -> list[int]:
    """Where the paragraphs start in a text that has lost its line breaks: at 1, 2, 3 and so on."""
    starts: list[int] = []
    for found in _INNER_NUMBER.finditer(text):
        word = text[max(0, found.start() - 16) : found.start()].rstrip().rpartition(" ")[2]
        cites = word.strip("(.").lower() in NUMBERING or word.lower() in (*LABELLED, "at")
        if int(found[1] or found[2]) == len(starts) + 1 and not cites:
            starts.append(found.start())
    # Numbers that stop early are a list's, and the rest would be cited under the last of them.
    reaches_end = len(starts) > 1 and len(text) - starts[-1] < max(3000, len(text) / 10)
    return starts if reaches_end else []


def _paragraphs(placed: list[tuple[int, _Piece]]) -> list[Paragraph]:
    """Set each paragraph's number apart, where the sequence shows it to be the court's own."""
    numbers = [_NUMBER.match(piece.text) for _, piece in placed]
    values = [found[found.lastindex or 0] if found else "" for found in numbers]
    upcoming = [value for value in values if value.isdigit()]
    paragraphs = []
    last = seen = 0
    for (offset, piece), found, value in zip(placed, numbers, values, strict=True):
        seen += value.isdigit()
        ahead = upcoming[seen : seen + _LOOK_AHEAD]
        follows = value == str(last + 1)
        if found and found["bare"] and not (follows and last) and not _is_followed(value, ahead):
            found, value = None, ""  # "12 May was a Sunday."
        if "." in value and last and int(value.partition(".")[0]) not in (last, last + 1):
            found, value = None, ""  # a date, or a rule that is quoted
        start = found.end() if found else 0
        heading = _is_heading(piece, start)
        # The numbers of quoted paragraphs interrupt the court's own, which then carry on.
        interrupts = value.isdigit() and not follows and str(last + 1) in ahead
        if interrupts and not heading and (value != "1" or piece.block.indented):
            value = ""
        if value.isdigit() and not heading:
            last = int(value)
        paragraphs.append(
            Paragraph(offset + start, offset + len(piece.text), value or None, heading)
        )
    return paragraphs


def _wrapped(text: str) -> Iterator[tuple[int, int]]:
    """Each paragraph of a text, with its number."""
    end = 0
    for paragraph in split_paragraphs(text):
        yield paragraph.start - len(text[end : paragraph.start].lstrip()), paragraph.end
        end = paragraph.end


def _is_followed(number: str, ahead: list[str]) -> bool:
    return str(int(number) + 1) in ahead[:5]


def _shifted(spans: Iterable[Span], by: int) -> list[Span]:
    return [Span(span.start + by, span.end + by, span.label) for span in spans]


def _pieces(block: Block) -> Iterator[_Piece]:
    """Line breaks inside a block may wrap a sentence or end a paragraph, as in plain text."""
    text, emphasis = _flattened(block.runs)
    if "\n" not in text or block.heading:
        yield _Piece(text.replace("\n", " "), emphasis, block)
        return
    waiting, current = sorted(emphasis, reverse=True), list[Span]()
    for start, end in _wrapped(text):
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
    if before.block.heading or _CLOSED.search(before.text[-8:]) or MARKER.match(piece.text):
        return False
    runs_on = piece.text[0].islower() and before.block.indented == piece.block.indented
    return 60 < len(before.text) < 20_000 and (page_turned or runs_on)


def _is_heading(piece: _Piece, start: int) -> bool:
    text = piece.text[start:]
    if len(text) > _LONGEST_HEADING:
        return False
    if piece.block.heading:  # some courts set their numbered paragraphs in a heading style
        if not text.endswith((".", ":", ";", ",", ":-", " and", " or")):
            return True
        return not start and not MARKER.match(text) and len(text.split()) <= 3
    if text.rstrip("\"”’')").endswith((".", ",", ";", "-", "–", "—")) or text[0] in '"“‘':
        return False
    label = MARKER.match(piece.text)
    opening = label.end() + 1 if label else start
    styles = [
        s.label for s in piece.emphasis if s.start <= opening and s.end >= len(piece.text) - 1
    ]
    if piece.block.indented:  # quotations are often in italics, and list items short
        return "bold" in styles
    return bool(styles) or paragraph_at(piece.text, 0, len(piece.text)).heading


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
