"""The lines of a PDF, each with its place on the page and its type styles."""

import ctypes
import logging
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from reprolib.errors import InputError
from reprolib.readers.formats.blocks import MARKER, Run

MAX_PAGES = 5000

# PDFium marks a hyphen at the end of a line with one of these two, and gives no line break.
_LINE = re.compile(r"[^\s\x02\ufffe][^\r\n\x02\ufffe]*[\x02\ufffe]?")
UNKNOWN = "\ufffd"  # a character that the font draws and does not name, most often a ligature
_ODD = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ue000-\uf002\ufffe]")
_TOKEN = re.compile(r"(?:\d+|\w[^\W\d]*|\S)[\s\x02\ufffe]*")
_AT_AN_EDGE = re.compile(r"(?<![^\r\n\x02\ufffe])\d{1,4}(?!\S)|(?<= )\d{1,4}(?![^\r\n])")
_DASHES = re.compile(r"[_—–]{5,}\s*")
_SCAN_STAMP = 200  # a scanned page can carry this many characters of stamp or header
_ITALIC_FLAG = 1 << 6
_MOST_LINES = 300  # on a page
_MOST_RULES = 200


@dataclass
class Line:
    """Lengths are in points, and ``y`` is the baseline's height above the foot of the page."""

    runs: list[Run]
    page: int
    left: float
    right: float
    y: float
    size: float
    upright: bool = True
    below_rule: bool = False

    @property
    def text(self) -> str:
        """The line's text."""
        return "".join(run.text for run in self.runs).strip()


class _Font(NamedTuple):
    styles: frozenset[str]
    size: float  # as printed
    upright: bool


def pdf_pages(data: bytes, path: Path) -> list[list[Line]]:
    """The lines of each page, in reading order."""
    pages, scans, numbered = [], [], False
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            if len(document) > MAX_PAGES:
                raise InputError(f"{path}: the PDF has more than the limit of {MAX_PAGES:,} pages")
            for number, page in enumerate(document):
                characters = _upright_characters(page)
                whole = _text(characters)
                text = _without_line_numbers(whole, characters, expected=numbered)
                numbered = text != whole
                pages.append(_joined(list(_lines(page, number, characters, text))))
                if sum(len(line.text) for line in pages[-1]) < _SCAN_STAMP and _is_picture(page):
                    scans.append(number + 1)
                page.close()
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        cause = "encrypted: save it without a password" if locked else "damaged or incomplete"
        raise InputError(f"{path}: the PDF is {cause}") from None
    if not any(pages) or len(scans) > len(pages) / 3:
        raise InputError(f"{path}: the PDF is scanned, or has no text: run it through OCR first")
    if scans:
        listed = ", ".join(map(str, scans))
        logging.getLogger(__name__).warning("%s: scanned pages were not read: %s", path, listed)
    return pages


def _upright_characters(page: Any) -> Any:
    """The page's characters, after turning it so that most of them run from left to right."""
    page.set_rotation(0)
    characters = page.get_textpage()
    count, matrix, angles = characters.count_chars(), raw.FS_MATRIX(), Counter[int]()
    for index in range(0, count, count // 25 + 1):
        if not raw.FPDFText_IsGenerated(characters, index):
            raw.FPDFText_GetMatrix(characters, index, matrix)
            angles[round(math.degrees(math.atan2(matrix.b, matrix.a))) % 360] += 1
    angle = max(angles, key=angles.__getitem__, default=0)
    if angle not in (90, 180, 270):
        return characters
    characters.close()
    turn = pdfium.PdfMatrix().rotate(angle)
    left, bottom, *_ = turn.on_rect(*page.get_mediabox())
    for drawn in list(page.get_objects(max_depth=1)):
        drawn.transform(turn.translate(-left, -bottom))
    return page.get_textpage()


def _is_picture(page: Any) -> bool:
    boxes = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(area > 0.3 * math.prod(page.get_size()))


def _text(characters: Any) -> str:
    text: str = characters.get_text_range()
    if len(text) != (count := characters.count_chars()):  # offsets must count as PDFium does
        codes = (raw.FPDFText_GetUnicode(characters, index) for index in range(count))
        text = "".join(chr(c) if c < 0xD800 or 0xE000 <= c < 0x110000 else " " for c in codes)

    def named(odd: re.Match[str]) -> str:
        if raw.FPDFText_IsHyphen(characters, odd.start()) == 1:
            return odd[0]
        beside = text[max(0, odd.start() - 1) : odd.end() + 1]
        return UNKNOWN if any(map(str.isalpha, beside)) else " "

    return _ODD.sub(named, text)


def _without_line_numbers(text: str, characters: Any, *, expected: bool) -> str:
    """Blank out the numbers in a margin that count each line, or every fifth.

    Paragraph numbers count more slowly than the lines go by. After a page with line numbers they
    are ``expected``, and fewer will do.
    """
    found = list(_AT_AN_EDGE.finditer(text))
    if len(found) < (1 if expected else 3) or len(found) > _MOST_LINES:
        return text
    handle = characters.raw
    places = {number: _origin(handle, number.start()) for number in found}
    # The most numbers that stand above one another, from the top down.
    beside = ([n for n in found if abs(places[n][0] - x) < 10] for x, _ in places.values())
    column = max(beside, key=len)
    column.sort(key=lambda number: -places[number][1])
    (x, top), (_, bottom) = places[column[0]], places[column[-1]]
    values = [int(number[0]) for number in column]
    steps = [after - before for before, after in pairwise(values)]
    regular = max(steps.count(1), steps.count(5)) >= 0.8 * len(steps)
    count = steps.count(1) + 5 * steps.count(5) + 1
    blanked = list(text)
    for number in column:
        blanked[number.start() : number.end()] = " " * len(number[0])
    rest = "".join(blanked)
    # In a margin, few of the lines beside the numbers run across their column.
    heights, across = set(), 0
    for line in _LINE.finditer(rest):
        left, y = _origin(handle, line.start())
        if bottom - 2 < y < top + 2:
            heights.add(round(y))
            right, _ = _origin(handle, line.start() + len(line[0].rstrip()) - 1)
            if left - 2 < x < right:
                across += 1
    in_margin = across <= len(heights) / 10
    enough = count >= max(0.6 * len(heights), 1 if expected else 10)
    return rest if regular and in_margin and enough else text


def _lines(page: Any, number: int, characters: Any, text: str) -> Iterator[Line]:
    boxes = (shape.get_bounds() for shape in page.get_objects([raw.FPDF_PAGEOBJ_PATH], max_depth=1))
    rules = [(left, bottom, right) for left, bottom, right, top in boxes if top - bottom < 2.5]
    del rules[_MOST_RULES:]
    known: dict[bytes, _Font] = {}
    handle = characters.raw
    previous, previous_y = "", math.inf

    for line in _LINE.finditer(text):
        tokens = list(_TOKEN.finditer(text, *line.span()))
        fonts, sizes = [], Counter[float]()
        for token in tokens:  # asking once a word, and not once a letter, is five times quicker
            text_object = bytes(raw.FPDFText_GetTextObject(handle, token.start()))
            if text_object not in known:
                known[text_object] = _font(handle, token.start())
            fonts.append(known[text_object])
            sizes[fonts[-1].size] += len(token[0])
        # The first word in the line's commonest size gives the baseline.
        size = sizes.most_common(1)[0][0]
        main = next(index for index, font in enumerate(fonts) if font.size == size)
        y = _origin(handle, tokens[main].start())[1]
        right = characters.get_charbox(line.start() + len(line[0].rstrip()) - 1)[2]
        left = _origin(handle, line.start())[0]
        underlines = [(x0, x1) for x0, height, x1 in rules if -0.5 < y - height < size / 3]
        strikes = [
            (x0, x1)
            for x0, height, x1 in rules
            if 0.15 < (height - y) / size < 0.45 and left - size < x0 and x1 < right + size
        ]
        runs: list[Run] = []
        for token, (styles, token_size, _) in zip(tokens, fonts, strict=True):
            if underlines or strikes or token_size < 0.85 * size:
                x, height = _origin(handle, token.start())
                if any(x0 - 1 <= x < x1 - 1 for x0, x1 in strikes):
                    continue
                if height > y + size / 8:
                    styles |= {"superscript"}
                if any(x0 - 1 <= x < x1 - 1 for x0, x1 in underlines):
                    styles |= {"underline"}
            before = runs.pop().text if runs and runs[-1].styles == styles else ""
            runs.append(Run(before + token[0], styles))
        if not runs:
            continue
        runs[-1] = Run(re.sub("[\x02\ufffe]", "-", runs[-1].text).rstrip(), runs[-1].styles)
        # The rule over footnotes starts at the margin, and is no underline of the line above.
        below_rule = _DASHES.fullmatch(previous) is not None or any(
            0.5 * size < height - y < 2.5 * size
            and not 0 <= previous_y - height < size / 3
            and -size < left - x0 < 80 < x1 - x0
            for x0, height, x1 in rules
        )
        previous, previous_y = line[0], y
        yield Line(runs, number, left, right, y, size, fonts[main].upright, below_rule)


def _origin(characters: Any, index: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(characters, index, x, y)
    return x.value, y.value


def _font(characters: Any, index: int) -> _Font:
    name, flags, matrix = ctypes.create_string_buffer(128), ctypes.c_int(), raw.FS_MATRIX()
    raw.FPDFText_GetFontInfo(characters, index, name, len(name), flags)
    raw.FPDFText_GetMatrix(characters, index, matrix)
    styles = {
        "bold": re.search(rb"(?i)bold|black|-medi\b", name.value),
        "italic": re.search(rb"(?i)ital|oblique", name.value) or flags.value & _ITALIC_FLAG,
    }
    size = raw.FPDFText_GetFontSize(characters, index) * math.hypot(matrix.a, matrix.b)
    upright = abs(matrix.b) < 0.1 * abs(matrix.a)
    return _Font(frozenset(filter(styles.get, styles)), round(size, 1) or 1, upright)


def _joined(lines: list[Line]) -> list[Line]:
    """Put together what is printed as one line, such as a number drawn apart from its text."""
    kept: list[Line] = []
    for line in lines:
        before = kept[-1] if kept else None
        if before and abs(before.y - line.y) < before.size / 2 and line.left > before.right - 1:
            if line.size < 0.85 * before.size and line.y > before.y + 1:
                line.runs = [Run(run.text, run.styles | {"superscript"}) for run in line.runs]
            elif len(line.text) > len(before.text):
                before.size, before.y = line.size, line.y
            space = " " if line.left - before.right > line.size / 6 else ""
            before.runs += [Run(space), *line.runs]
            before.right = line.right
        else:
            kept.append(line)
    for mark in [line for line in kept if line.text.isdigit()][:_MOST_LINES]:
        for line in kept[:_MOST_LINES]:  # a footnote's mark may be drawn after the rest of the page
            is_raised = mark.size < 0.85 * line.size and 1 < mark.y - line.y < line.size / 2
            if is_raised and line.left < mark.left < line.right + line.size:
                line.runs.append(Run(mark.text, frozenset({"superscript"})))
                mark.runs = []
                break
    by_height = {
        round(line.y): line for line in kept if line.runs and not MARKER.fullmatch(line.text)
    }
    for number in [line for line in kept if MARKER.fullmatch(line.text)]:
        if (beside := by_height.get(round(number.y))) and beside.left > number.left:
            beside.runs[:0], beside.left = [*number.runs, Run(" ")], number.left
            number.runs = []
    return [line for line in kept if line.runs]
