"""Find what a printed page puts among a decision's sentences, in text that was copied from it."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby, pairwise

from reprolib.text.abbreviations import NUMBERING
from reprolib.text.invisible import TERMINAL_CODE

Stretch = tuple[int, int]

WIDEST_WRAP = 140

_BREAKS = re.compile(r"\r\n|[\r\n\f]")
_LINE = re.compile(r"\S(?:.*\S)?")
# A law report's head: "214 [2031] 4 S.C.R.", with the page on either side.
_REPORT = r"\[\d{4}\] \d{1,2} (?:[A-Z]\.){2,4}"
_REPORT_HEAD = re.compile(rf"\d{{1,4}} +{_REPORT}|{_REPORT} +\d{{1,4}}")
_PAGE_MARK = re.compile(
    r"(?i)[-–—] ?\d{1,4} ?[-–—]|\[?page[ :|]*\d{1,4}\]?|\d{1,3} ?\| ?p ?a ?g ?e"
    r"|(?-i:[A-Z\d].{0,120})?\bpage:? \d{1,4} (?:of|sur|de) \d{1,4}(?: page ?id.{0,20})?"
    rf"|{_REPORT_HEAD.pattern}"
)
_STAR_PAGE = re.compile(r"\[\*{1,3}\d{1,4}\] ?|\*(?<!at \*)(?<![*\d–-]\*)\d{2,4}(?=[^\W\d])")
_LEADING_NUMBER = re.compile(r"(\d{1,3})(?:[^\S\r\n]+|$)")
_NOTE = re.compile(r"(\d{1,3})(?:\s+(?=[A-ZÀ-Þ“\"‘(\[§])|(?=[A-Z][a-z ]))")
_NOTE_MARK = re.compile(
    r"\d(?<![\d ].)"  # it looks back from the first digit, since a search skips quickly to that
    r"(?:(?<=[a-zé]{2}.)|(?<=[^\d\s][.,;:].)|(?<=[”’)\]].)|(?<=\d{4}[.,].))\d{0,2}(?=\s|[,.;]\s)"
)
_PARAGRAPH_MARK = re.compile(r"\[\d{1,3}\]\s+[A-Z]|¶ ?\d+\s+[A-Z]")
_BROKEN_WORD = re.compile(r"[-\xad](?<=[^\W\d_].)[^\S\r\n]*[\r\n]\s*(?=([a-zß-ÿ]+))")
_LETTERS = re.compile(r"[^\W\d_]+")
_COMPOUNDING = ("self", "non", "well", "cross", "quasi", "third", "post", "anti", "ci", "lui")
_ENDS_SENTENCE = re.compile(r"""[.?!:]["'”’»)\]]*\d{0,3}$""")
_SHORTEST_PAGE, _LONGEST_PAGE = 400, 8000  # characters
_FEWEST_NUMBERED_LINES = 8


class Abridged:
    r"""A stretch of a source without its gaps, as ``text``, and the way back to the source.

    >>> abridged = Abridged("an ex-\ncuse", [(5, 7)])
    >>> abridged.text, abridged.in_source(3, 9)
    ('an excuse', (3, 11))
    """

    def __init__(
        self, source: str, gaps: Sequence[Stretch], start: int = 0, end: int | None = None
    ) -> None:
        self._gaps = gaps
        self._sources, parts = [start], []
        for first, last in gaps:
            parts.append(source[self._sources[-1] : first])
            self._sources.append(last)
        self._starts = [0, *accumulate(map(len, parts))]
        self.text = "".join(parts) + source[self._sources[-1] : end]

    def in_source(self, start: int, end: int) -> Stretch:
        """Where ``text[start:end]`` starts and ends in the source."""
        first, last = self._parts(start, end)
        return (
            self._sources[first] + start - self._starts[first],
            self._sources[last] + end - self._starts[last],
        )

    def gaps_within(self, start: int, end: int) -> tuple[Stretch, ...]:
        """What was skipped in the source, inside ``text[start:end]``."""
        return tuple(self._gaps[slice(*self._parts(start, end))])

    def in_text(self, offset: int) -> int | None:
        """Where an offset of the source lies in ``text``, or None if it lies in a gap."""
        part = bisect_right(self._sources, offset) - 1
        place = self._starts[part] + offset - self._sources[part]
        end = self._starts[part + 1] if part < len(self._gaps) else len(self.text)
        return place if place < end else None

    def _parts(self, start: int, end: int) -> tuple[int, int]:
        after = bisect_right(self._starts, start)
        return after - 1, bisect_left(self._starts, end, after) - 1


def find_lines(text: str, *within: int) -> list[re.Match[str]]:
    """Each line that is not blank, less the spaces around it, ``within`` a start and an end."""
    return list(_LINE.finditer(text.replace("\r", "\n"), *within))


def terminal_codes(text: str, *within: int) -> tuple[Stretch, ...]:
    """Each run of a terminal's colour codes, ``within`` a start and an end."""
    return tuple(_merged(code.span() for code in TERMINAL_CODE.finditer(text, *within)))


@lru_cache(maxsize=1)  # a text's opinions and its paragraphs are found one after the other
def body_and_notes(text: str) -> tuple[Abridged, list[Stretch]]:
    r"""A text less its colour codes, page marks, headers, line numbers, notes and broken hyphens.

    >>> body_and_notes("It was too\n- 2 -\nlate.")[0].text
    'It was too\nlate.'
    """
    codes = terminal_codes(text)
    plain = Abridged(text, codes)
    gaps, notes = ([plain.in_source(*each) for each in part] for part in _furniture(plain.text))
    return Abridged(text, _merged([*codes, *gaps])), notes


def _furniture(text: str) -> tuple[list[Stretch], list[Stretch]]:
    """All that is no part of a text's body, and the notes among it."""
    lines = find_lines(text)
    numbers = dict(_line_numbers(lines))
    margin = {index for index, end in numbers.items() if end == lines[index].end()}
    pages = _page_marks(lines) - margin
    skipped = pages | _running_headers(text, lines, pages)
    notes, marks = _footnotes(text, lines, skipped, numbered=numbers.keys() - margin)
    skipped |= margin | {index for note in notes for index in note}
    gaps = _merged(
        [
            *_whole_lines(text, lines, skipped),
            *((lines[index].start(), end) for index, end in numbers.items()),
            *marks,
            *(found.span() for found in _STAR_PAGE.finditer(text if "*" in text else "")),
        ]
    )
    body = Abridged(text, gaps)
    hyphens = [body.in_source(*hyphen) for hyphen in _broken_hyphens(body.text)]
    return gaps + hyphens, [(lines[note[0]].start(), lines[note[-1]].end()) for note in notes]


def wrap_width(lines: Sequence[re.Match[str]]) -> int:
    """The length at which a text's lines wrap. Past ``WIDEST_WRAP``, a line is a paragraph."""
    lengths = sorted(line.end() - line.start() for line in lines)
    return lengths[len(lengths) * 9 // 10] if lengths else 0


def _line_numbers(lines: Sequence[re.Match[str]]) -> Iterator[tuple[int, int]]:
    """Each line that is numbered in the margin, and where its words begin."""
    runs: list[list[tuple[int, re.Match[str]]]] = []
    awaited: dict[int, list[tuple[int, re.Match[str]]]] = {}
    for index, line in enumerate(lines):
        if len(line[0]) <= WIDEST_WRAP and (number := _LEADING_NUMBER.match(line[0])):
            run = awaited.pop(int(number[1]), None)
            if run is None or index - run[-1][0] > 4:
                runs.append(run := [])
            run.append((index, number))
            awaited[int(number[1]) + 1] = run
    for run in runs:
        # Numbered paragraphs and notes start with capitals, and wrapped lines start anywhere.
        openings = [number.string[number.end() :][:1] for _, number in run]
        wrapped = sum(not opening or opening.islower() for opening in openings)
        if len(run) >= _FEWEST_NUMBERED_LINES and wrapped > len(run) / 4:
            yield from ((index, lines[index].start() + number.end()) for index, number in run)


def _page_marks(lines: Sequence[re.Match[str]]) -> set[int]:
    """A bare number is a page's only if the next or the last one stands a page away."""
    marks = set()
    latest: dict[int, int] = {}
    for index, line in enumerate(lines):
        if len(line[0]) <= 4 and line[0].isdecimal():
            before = latest.get(int(line[0]) - 1)
            distance = 0 if before is None else line.start() - lines[before].start()
            if before is not None and _SHORTEST_PAGE < distance < _LONGEST_PAGE:
                marks |= {before, index}
            latest[int(line[0])] = index
        elif len(line[0]) <= WIDEST_WRAP and _PAGE_MARK.fullmatch(line[0]):
            marks.add(index)
    return marks


def _running_headers(text: str, lines: Sequence[re.Match[str]], pages: set[int]) -> set[int]:
    """Titles that come back page after page, or that stand with a page mark inside a sentence."""
    places = defaultdict(list)
    for index, line in enumerate(lines):
        if index not in pages and len(line[0]) <= WIDEST_WRAP and not line[0][0].islower():
            places["".join(_LETTERS.findall(line[0]))].append(index)
    alike = (indices for indices in places.values() if len(indices) > 1)
    titles = ([index for index in indices if _is_title(lines[index][0])] for indices in alike)
    repeated = [
        indices
        for indices in titles
        if len(indices) > 1
        and all(
            lines[b].start() - lines[a].end() > _SHORTEST_PAGE for a, b in pairwise(indices[1:])
        )
    ]
    paged, interrupting, set_off = set[int](), set[int](), set[int]()
    for run in _runs(pages.union(*repeated)):
        if pages.intersection(run):
            paged.update(run)
        if _resumes_sentence(lines, run.stop):
            interrupting.update(run)
        if after_blank(text, lines, run.start) or after_blank(text, lines, run.stop):
            set_off.update(run)
    headers = set()
    for indices in repeated:
        at_edges = [index for index in indices if index in paged or index in set_off]
        proofs = len(paged.intersection(indices)) + len(interrupting.intersection(at_edges))
        if proofs >= max(2, len(indices) / 5) and len(at_edges) > len(indices) / 2:
            headers.update(at_edges)
    for index in pages:
        if _REPORT_HEAD.fullmatch(lines[index][0]) and _resumes_sentence(lines, index + 2):
            headers.update([index + 1] if _is_title(lines[index + 1][0]) else [])
    return headers


def _is_title(line: str) -> bool:
    if len(line) > WIDEST_WRAP or line[0].islower() or line[-1] in ",;:" or "...." in line:
        return False
    if _NOTE.match(line) and re.search(r"[a-z\d)\] ]\.$|\(\d{4}\) \d", line):
        return False  # a citation that several footnotes repeat
    found = _LETTERS.findall(line)
    plain = sum(word.islower() and len(word) > 3 for word in found)
    is_sentence = bool(found) and line[-1] == "." and (found[-1].islower() or len(found) == 1)
    return sum(map(len, found)) > 1 and plain <= len(found) / 3 and not is_sentence


def _resumes_sentence(lines: Sequence[re.Match[str]], index: int) -> bool:
    return index < len(lines) and lines[index][0][0].islower()


def after_blank(text: str, lines: Sequence[re.Match[str]], index: int) -> bool:
    """Whether a blank line, or an end of the text, comes before the line of this index."""
    if not 0 < index < len(lines):
        return True
    return len(_BREAKS.findall(text, lines[index - 1].end(), lines[index].start())) > 1


def _footnotes(
    text: str, lines: Sequence[re.Match[str]], page_edges: set[int], *, numbered: set[int]
) -> tuple[list[range], list[Stretch]]:
    """The lines of each note, and its mark: the same number, glued to a word further up."""
    opening = {
        index: int(found[1])
        for index, line in enumerate(lines)
        if index not in page_edges and index not in numbered and (found := _NOTE.match(line[0]))
    }
    marks = defaultdict(list)
    for glued in _NOTE_MARK.finditer(text) if opening else ():
        word = _LETTERS.findall(text[max(0, glued.start() - 8) : glued.start()])[-1:]
        if not (word and word[0].lower() in NUMBERING and text[glued.start() - 2].isalpha()):
            marks[int(glued[0])].append(glued.span())
    is_wrapped = wrap_width(lines) <= WIDEST_WRAP
    starts: dict[int, Stretch | None] = {}
    last = 0
    for index, number in opening.items():
        above = bisect_left(marks[number], (lines[index].start(), 0))
        mark = marks[number][above - 1] if above else None
        if mark and is_wrapped and lines[index].start() - mark[0] > _LONGEST_PAGE:
            mark = None
        if (mark and (number == 1 or last < number <= last + 15)) or (last and number == last + 1):
            starts[index], last = mark, number
    marked = [mark for mark in starts.values() if mark]
    if len(marked) <= len(starts) / 2:  # so these are paragraphs with bare numbers
        return [], []
    notes = []
    for start in starts:
        end = start + 1
        while is_wrapped and not (
            end in starts
            or end in page_edges
            or after_blank(text, lines, end)
            or _PARAGRAPH_MARK.match(lines[end][0])
        ):
            end += 1
        if lines[end - 1].end() - lines[start].start() < _LONGEST_PAGE / 2:
            notes.append(range(start, end))
    return notes, marked


def _whole_lines(text: str, lines: Sequence[re.Match[str]], skipped: set[int]) -> Iterator[Stretch]:
    """The gap for each run of lines. Inside a sentence, blank lines go with it."""
    for run in _runs(skipped):
        start = lines[run.start].start()
        if run.start and not _ENDS_SENTENCE.search(lines[run.start - 1][0][-8:]):
            first_break = _BREAKS.search(text, lines[run.start - 1].end())
            start = first_break.end() if first_break else start
        yield start, lines[run.stop].start() if run.stop < len(lines) else len(text)


def _broken_hyphens(text: str) -> Iterator[Stretch]:
    """What to skip to mend each word: a compound keeps its hyphen, by the text's own spelling."""
    broken = list(_BROKEN_WORD.finditer(text))
    if not broken:
        return
    # Two of each token are enough to tell a word that recurs.
    tokens = Counter(text.lower().split())
    twice = " ".join([*tokens, *(token for token, count in tokens.items() if count > 1)])
    spellings = Counter(_LETTERS.findall(twice))
    compounds = set(re.findall(r"\b(?=(\w+-\w+))", " ".join(t for t in tokens if "-" in t)))
    halves = [
        (_LETTERS.findall(text[max(0, found.start() - 30) : found.start()])[-1].lower(), found[1])
        for found in broken
    ]
    # Word processors break lines only at the hyphens of compounds.
    breaks_words = sum(a + b in spellings for a, b in halves) >= len(halves) // 10
    for found, (first, second) in zip(broken, halves, strict=True):
        both_words = min(spellings[first], spellings[second]) > 1 and len(first) > 3
        is_compound = f"{first}-{second}" in compounds or (
            first + second not in spellings
            and (first in _COMPOUNDING or both_words or not breaks_words)
        )
        yield found.start() + (is_compound and found[0][0] == "-"), found.end()


def _runs(indices: Iterable[int]) -> Iterator[range]:
    for _, pairs in groupby(enumerate(sorted(indices)), lambda pair: pair[1] - pair[0]):
        run = [index for _, index in pairs]
        yield range(run[0], run[-1] + 1)


def _merged(stretches: Iterable[Stretch]) -> list[Stretch]:
    merged: list[Stretch] = []
    for start, end in sorted(stretches):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
