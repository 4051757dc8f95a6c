"""A PDF has lines and no paragraphs. Find them again, without page furniture and footnotes."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, takewhile
from pathlib import Path
from statistics import mode

from simplemma import is_known

from reprolib.readers.formats.blocks import MARKER, PAGE_NUMBER, Block, Run
from reprolib.readers.formats.pdf_lines import UNKNOWN, Line, pdf_pages
from reprolib.text import guess_language
from reprolib.text.abbreviations import NUMBERING
from reprolib.text.paragraphs import is_closed

_BROWSER_STAMP = re.compile(r"\w+://\S+ \d+/\d+$|\d+/\d+/\d+, \d+:\d\d ")
_EDGE_LINES = 3
_NOTE_MARK = re.compile(r"[\[(]?(\d{1,3}(?!\d)|[*†‡])")
_LIGATURES = ("fi", "ff", "fl", "ffi", "ffl", "ti", "tt", "ft")
_DAMAGED_WORD = re.compile(rf"(?<![^\W\d])[^\W\d]*{UNKNOWN}[\w{UNKNOWN}]*")


def pdf_blocks(data: bytes, path: Path) -> Iterator[Block]:
    """The PDF's paragraphs, whole across line and page breaks."""
    pages = _without_furniture(pdf_pages(data, path))
    # The body's type size: a line has a vote for every twenty characters.
    size = mode([line.size for page in pages for line in page for _ in line.text[::20]] or [0])
    lines: list[Line] = []
    notes: list[Line] = []
    for page in pages:
        notes = _footnotes(page, size, last_note=notes[-1] if notes else None)
        left_out = set(map(id, notes))
        lines += [line for line in page if id(line) not in left_out]
    if not lines:
        return
    language = guess_language(" ".join(line.text for line in lines[:200]))
    _restore_ligatures(lines, language, path)
    _mend_line_ends(lines, language)
    _overlay_columns(lines)
    left = _left_margin(lines)
    right = sorted(line.right for line in lines)[len(lines) * 9 // 10]
    # Lines inside a sentence show the usual spacing, however short the paragraphs are.
    leadings = [
        round(above.y - below.y)
        for above, below in pairwise(lines)
        if above.y > below.y and below.text[0].islower()
    ]
    spacing = mode(leadings or [0]) or 1.2 * size
    paragraphs = [[lines[0]]]
    for line in lines[1:]:
        if _starts_paragraph(line, paragraphs[-1], spacing=spacing, margin=right):
            paragraphs.append([])
        paragraphs[-1].append(line)
    for paragraph in paragraphs:
        first = paragraph[0]
        centred = len(paragraph) == 1 and abs((first.left - left) - (right - first.right)) < size
        inset = 0 if centred else min(line.left for line in paragraph) - left
        runs = [run for line in paragraph for run in line.runs]
        yield Block(runs, heading=first.size > 1.15 * size, left=inset)


def _left_margin(lines: list[Line]) -> float:
    """Where lines start, apart from the one in twenty that hangs furthest out."""
    return sorted(line.left for line in lines)[len(lines) // 20]


def _overlay_columns(lines: list[Line]) -> None:
    """Slide a second column over the first, so that one pair of margins serves both."""
    left = _left_margin(lines)
    right = sorted(line.right for line in lines)[-len(lines) // 20]
    second = [line for line in lines if line.left > (left + right) / 2]
    if len(lines) > 20 and len(second) > len(lines) / 4:
        shift = _left_margin(second) - left
        for line in second:
            line.left, line.right = line.left - shift, line.right - shift


def _without_furniture(pages: list[list[Line]]) -> list[list[Line]]:
    """Drop watermarks, page numbers, and lines that recur at the same edge of several pages."""

    def pattern(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "#", line.text), round(line.y / 6)

    pages = [[line for line in page if line.upright] or page for page in pages]
    by_height = [sorted(page, key=lambda line: line.y) for page in pages]
    edges = [(page[:_EDGE_LINES], page[::-1][:_EDGE_LINES]) for page in by_height]
    recurring = Counter(
        key for foot, head in edges for key in dict.fromkeys(map(pattern, foot + head))
    )

    def is_furniture(line: Line) -> bool:
        often = recurring[pattern(line)] >= max(2, min(4, len(pages) // 3))
        in_paragraph = re.match(r"\[?\d{1,3}[.\]](?!\S)|[a-z]+[ ,.]", line.text)
        stamp = PAGE_NUMBER.fullmatch(line.text) or _BROWSER_STAMP.match(line.text)
        return bool(stamp) or (often and not in_paragraph)

    furniture = {
        id(line) for both in edges for edge in both for line in takewhile(is_furniture, edge)
    }
    return [[line for line in page if id(line) not in furniture] for page in pages]


def _footnotes(page: list[Line], size: float, *, last_note: Line | None) -> list[Line]:
    """The lines below a rule, or in small type at the foot, that are notes. From the top down.

    Quotations come in small type too, but no raised number on the page points to them. A note
    without a mark carries on from ``last_note``, the last line of the page before.
    """
    page = sorted(page, key=lambda line: -line.y)
    cut_off = last_note is not None and not is_closed(last_note.text)
    ruled = [position for position, line in enumerate(page) if line.below_rule and position]
    if ruled:
        above, top = page[: ruled[-1]], page[ruled[-1]]
        below = [line for line in page[len(above) :] if line.left < max(top.right, top.left + 80)]
        small = top.size < 0.95 * size
        pointed_to = _opening_mark(top) in _raised_marks(above)
        if pointed_to and (small or _raised_marks([top]) or not MARKER.match(top.text)):
            return below
        same_type = last_note is not None and abs(top.size - last_note.size) < 0.3
        if same_type and len(ruled) == 1 and (cut_off or small):  # a table has several rules
            return below
    marks = _raised_marks(page)
    upwards = list(takewhile(lambda line: line.size < 0.95 * size, reversed(page)))
    notes = [line for line in upwards if _opening_mark(line) in marks]
    if not notes and cut_off and last_note:
        notes = [line for line in upwards[:1] if abs(line.size - last_note.size) < 0.3]
    if not notes:
        return []
    top = notes[-1]
    for line in upwards:  # the end of a note carried over from the page before
        if 0 < line.y - top.y < 2 * line.size and abs(line.size - top.size) < 0.3:
            top = line
    return [line for line in page if line.y <= top.y + 1]


def _raised_marks(lines: list[Line]) -> set[str]:
    raised = (run.text for line in lines for run in line.runs if "superscript" in run.styles)
    return {mark for text in raised for mark in _NOTE_MARK.findall(text)}


def _opening_mark(line: Line) -> str | None:
    found = _NOTE_MARK.match(line.text)
    return found[1] if found else None


def _restore_ligatures(lines: list[Line], language: str, path: Path) -> None:
    """Where a font does not name a character, take the ligature that makes a word, and say so."""

    def restored(word: re.Match[str]) -> str:
        spellings = (word[0].replace(UNKNOWN, ligature) for ligature in _LIGATURES)
        return next((spelt for spelt in spellings if is_known(spelt, language)), word[0])

    damaged = [line for line in lines if UNKNOWN in line.text]
    for line in damaged:
        line.runs = [Run(_DAMAGED_WORD.sub(restored, text), styles) for text, styles in line.runs]
    if damaged:
        logging.getLogger(__name__).warning(
            "%s: the font does not name some letters, first on page %d: they are read as the "
            "ligature that makes a word, or else as %s",
            *(path, damaged[0].page + 1, UNKNOWN),
        )


def _mend_line_ends(lines: list[Line], language: str) -> None:
    """End each line with a space, or take out a hyphen that only the line break put there."""
    text = " ".join(line.text for line in lines).lower()
    known = Counter(re.findall(r"[^\W\d]+", text))
    compounds = {word for word in re.findall(r"[\w-]+", text) if "-" in word}
    broken = []
    for line, following in pairwise(lines):
        if not re.search(r"\S[-‐/]$", line.text[-2:]) or line.text.endswith((":-", "--")):
            line.runs.append(Run(" "))
        elif (before := re.search(r"([^\W\d]+)[-‐]$", line.text)) and (
            after := re.match(r"[a-zß-ÿ]+", following.text)
        ):
            broken.append((line, before[1].lower(), after[0]))
    # In a text that breaks words, a tail that occurs nowhere else is no word of its own.
    hyphenates = sum(head + tail in known for _, head, tail in broken) > len(broken) / 4
    tails = Counter(tail for _, _, tail in broken)
    for line, head, tail in broken:
        if head + tail not in known and f"{head}-{tail}" in compounds:
            continue
        is_fragment = hyphenates and known[tail] <= tails[tail]
        is_word = is_known(head + tail, language) and not is_known(f"{head}-{tail}", language)
        if head + tail in known or is_fragment or is_word:
            line.runs[-1] = Run(line.runs[-1].text[:-1], line.runs[-1].styles)


def _starts_paragraph(line: Line, paragraph: list[Line], *, spacing: float, margin: float) -> bool:
    """Whether a line opens a paragraph, given the usual line ``spacing`` and right ``margin``.

    The surest signs come first: a gap, lower case, a change of size. Then the room at the end of
    the line above decides, since a typesetter would have put this line's first word there.
    """
    above, text = paragraph[-1], line.text
    first_word = text.split()[0]
    cites = text[0].isdigit() and above.text.split()[-1].strip("(.").lower() in NUMBERING  # p. 12.
    closed = is_closed(above.text) and not cites
    marked = bool(MARKER.fullmatch(first_word))
    same_column = line.page == above.page and line.y < above.y
    indent = line.left - above.left
    aligned = abs(indent) < 2

    if same_column and above.y - line.y > max(spacing, 1.2 * line.size) + 2.5:
        return True
    if text[0].islower() and not marked and (aligned or not closed):
        return False
    if abs(line.size - above.size) > 0.9:
        return True

    if len(paragraph) > 1:  # a quotation has a margin of its own
        margin = max(earlier.right for earlier in paragraph[-6:])
    elif same_column and aligned and not marked and line.right > max(0.75 * margin, above.right):
        margin = line.right
    first_word_width = (line.right - line.left) * (len(first_word) + 1) / len(text)
    room = margin - above.right - first_word_width
    if closed:
        # A paragraph's second line may well start to the left of its first.
        moves = indent > 5 or (indent < -5 and len(paragraph) > 1)
        # A citation such as "[12] of the judgment" can open a line too, but not after a full stop.
        return marked or room > 2 * line.size or moves
    first_line_indent = len(paragraph) > 1 and same_column and indent > 5
    if room > (margin - above.left) / 3 or first_line_indent or (marked and room > line.size):
        return True
    below_heading = "bold" in _styles(above) and _styles(above) != _styles(line)
    return below_heading and room > line.size


def _styles(line: Line) -> frozenset[str]:
    """The styles that hold throughout a line."""
    return frozenset.intersection(*(run.styles for run in line.runs if run.text.strip()))
