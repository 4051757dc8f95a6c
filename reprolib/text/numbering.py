"""The one rule for paragraph numbers: which of those printed are the court's own."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from reprolib.text.abbreviations import LABELLED, NUMBERING

_MONTH = (
    r"(?:January|February|March|April|May(?! [a-zI])|June|July|August|September|October"
    r"|November|December)\b"
)
_NUMBER = re.compile(
    r"(?:\[(?P<square>\d{1,3})\]\.?"
    r"|[{\[]?¶\s*(\d{1,4})[.}\]]?"
    r"|(\d{1,3}(?:\.\d{1,2})+)\.?(?=\s)"  # 8.1
    r"|(?!19\d\d|20\d\d)(\d{1,4})\.(?![\d.])"  # 8., but not a year
    rf"|(?P<bare>\d{{1,4}})(?=\s+[A-ZÀ-Þ“\"‘(])(?!\s+{_MONTH})"
    r")\s*(?=\S)"
)
_INNER_NUMBER = re.compile(r"(?<!\S)(?:\[(\d{1,3})\]|(\d{1,3})\.)\s+(?=[A-ZÀ-Þ])")
_BRACKETED = re.compile(r"\[(\d{1,3})\]\s+(?=[A-ZÀ-Þ“\"])")
_OPENS_LIST = re.compile(r"\b[a-z]+ ?:-?$")
_LOOK_AHEAD = 30  # numbers


class Number(NamedTuple):
    """The court's number for a paragraph, if any, and how many characters precede its words."""

    value: str | None = None
    width: int = 0


def printed_number(text: str) -> Number:
    """What looks like a number at the start of one paragraph, whoever's it is."""
    found = _NUMBER.match(text)
    return Number(found[found.lastindex or 0], found.end()) if found else Number()


def own_numbers(
    texts: Sequence[str], *, headings: Container[int] = (), indented: Container[int] = ()
) -> list[Number]:
    """Each paragraph's number. Those of quotations and lists break the sequence, and get none.

    Args:
        texts: The paragraphs, each with what is printed before it.
        headings: The indices of the headings, which may have a sequence of their own.
        indented: The indices of the indented paragraphs.

    >>> [number.value for number in own_numbers(["1. He said:", "17. Go.", "2. I agree."])]
    ['1', None, '2']
    """
    numbers = [Number()] * len(texts)
    printed = {index: found for index, text in enumerate(texts) if (found := _NUMBER.match(text))}
    values = [found[found.lastindex or 0] for found in printed.values()]
    whole = [int(value) for value in values if value.isdigit()]
    # Where the reasons are numbered "[1]", a "1." is an item of the order or of a list.
    in_brackets = 2 * sum(bool(found["square"]) for found in printed.values()) > len(printed)
    last = 0  # the court's latest number
    seen = 0  # how many of the whole numbers have been passed
    list_end = 0  # how many will have been when the current list ends
    for (index, found), value in zip(printed.items(), values, strict=True):
        if not value.isdigit():
            if _is_sub_number(found, value, last):
                numbers[index] = Number(value, found.end())
            continue
        seen += 1
        number, ahead = int(value), whole[seen : seen + _LOOK_AHEAD]
        follows = number == last + 1
        if found["bare"] and not (follows and last) and number + 1 not in ahead[:5]:
            continue  # "12 Angry Men was shown."
        if index in headings:
            numbers[index] = Number(value, found.end())
            continue
        interrupts = not follows and last + 1 in ahead
        if interrupts and number == 1:
            # A new opinion starts at 1 too, but after a list the old numbers are taken up again.
            items = _count_on(ahead)
            if ahead[items : items + 1] == [last + 1]:
                list_end = seen + items
            announced = bool(_OPENS_LIST.search(texts[index - 1][-30:]))
            interrupts = announced or index in indented or not items
        if interrupts or seen <= list_end or (in_brackets and not found["square"]):
            numbers[index] = Number(None, found.end())
        else:
            numbers[index] = Number(value, found.end())
            last = number
    return numbers


def _is_sub_number(found: re.Match[str], value: str, last: int) -> bool:
    """Whether "8.1" is a part of paragraph 8, and not a date, a quoted rule or "8.1 million"."""
    if last:
        return int(value.partition(".")[0]) in (last, last + 1)
    return found[0].rstrip().endswith(".") or not found.string[found.end()].islower()


def _count_on(numbers: Sequence[int]) -> int:
    """How many of the numbers go 2, 3, 4 and so on from the first."""
    breaks = (place for place, number in enumerate(numbers) if number != place + 2)
    return next(breaks, len(numbers))


def glued_numbers(text: str) -> list[int]:
    """Where the next "[7]" stands inside a line, after a heading or the last paragraph.

    >>> glued_numbers("[6] It is void. Disposition [7] The appeal fails.")
    [28]
    """
    found = [(int(each[1]), each.start()) for each in _BRACKETED.finditer(text)]
    above = ((number, text[max(0, start - 8) : start]) for number, start in found)
    opening = {number for number, before in above if before.rstrip(" \t\xa0")[-1:] in "\r\n"}
    starts, last = [], 0
    for number, start in found:
        if number in opening:
            last = number
        elif number == last + 1 and text[start - 1].isspace() and not _is_cited(text, start):
            starts.append(start)
            last = number
    return starts if len(starts) + len(opening) > 1 else []


def _is_cited(text: str, start: int) -> bool:
    word = text[max(0, start - 16) : start].rstrip().rpartition(" ")[2].lower()
    return word.strip("(.") in NUMBERING or word in (*LABELLED, "at", "paragraph", "see", "and")


def inner_numbers(text: str) -> list[int]:
    """Where the paragraphs start in a text that has lost its line breaks: at 1, 2, 3 and so on."""
    starts: list[int] = []
    for found in _INNER_NUMBER.finditer(text):
        if int(found[1] or found[2]) == len(starts) + 1 and not _is_cited(text, found.start()):
            starts.append(found.start())
    # Numbers that stop early are a list's, and the rest would be cited under the last of them.
    reaches_end = len(starts) > 1 and len(text) - starts[-1] < max(3000, len(text) / 10)
    return starts if reaches_end else []
