"""Split English and French legal text into sentences."""

import re

from reprolib.text.abbreviations import (
    COMPANY,
    LABELLED,
    LEADING,
    NUMBERING,
    OPENING,
    is_abbreviation,
)
from reprolib.text.paragraphs import paragraphs_as_printed

# A stop with its closing marks, then the gap and the word after it.
_STOP = re.compile(
    r"""([.?!…](?<![.?!…].)[.?!…]*)(?:["'”’)\]]|\s»|»)*"""
    r"""(?:(?<=[a-z)\]]{3}\.)\d{1,3}|(?<=\.[”"])\d{1,3})?"""  # a footnote's mark
    r"""(?=(\s+|(?<=[a-zà-ÿ)]{3}\.)(?=[A-Z][a-z]*[ ’']))(["'“‘(\[]{0,3}|«\s?)(\w{1,30})(\.?))"""
)
_UP_TO_LAST_TOKEN = re.compile(r"(?s).*[\s(\[\"“‘]")
_PREFIX = re.compile(r"^(?:(?:[ldns]|qu)['’]|sub-)")
_WORDLIKE = re.compile(r"[^\W\d_]")
_LIST_MARK = re.compile(r"\(?(?:[ivx]{1,4}|[a-z])\)?\.", re.IGNORECASE)


def split_sentences(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence. Paragraph numbers belong to none.

    >>> text = "[4] See Alder Ltd. v. Birch Inc. at para. 12. Leave is refused."
    >>> [text[start:end] for start, end in split_sentences(text)]
    ['See Alder Ltd. v. Birch Inc. at para. 12.', 'Leave is refused.']
    """
    return [
        span
        for paragraph in paragraphs_as_printed(text)
        for span in sentences_between(text, paragraph.start, paragraph.end)
    ]


def sentences_between(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The sentences of the one paragraph ``text[start:end]``."""
    caseless = text[start:end].islower()
    spans = []
    searched = start
    for stop in _STOP.finditer(text, start, end):
        if not _ends_sentence(text, stop, start, caseless=caseless):
            continue
        if not _WORDLIKE.search(text, max(start, searched), stop.end()):
            searched = stop.end()
            continue  # a bare number opens the next sentence
        if not _LIST_MARK.fullmatch(text, start, stop.end()):
            spans.append((start, stop.end()))
            start = stop.end(2)
    if _WORDLIKE.search(text, start, end):
        spans.append((start, end))
    elif spans:
        spans[-1] = spans[-1][0], end
    return spans


def _ends_sentence(text: str, stop: re.Match[str], start: int, *, caseless: bool) -> bool:
    marks, gap, opener, following, following_stop = stop.groups()
    if following[0].islower() and not caseless:
        return False
    if marks != ".":
        # French decisions shorten names to "M. X...", and quotations skip words.
        return marks[-1] in "?!" or (following.lower() in OPENING and not following_stop)
    behind = text[max(start, stop.start() - 40) : stop.start()]
    token = behind.removesuffix("\n")
    token = token[found.end() :] if (found := _UP_TO_LAST_TOKEN.match(token)) else token
    word = _PREFIX.sub("", token.lower())
    opens = following.lower() in OPENING and not following_stop and opener != "("
    if not gap:  # "... résilié.Le locataire", but not "Amazon.Com"
        return opens and word not in LEADING and not is_abbreviation(word)
    if stop[0][-1].isdigit() and (is_abbreviation(word) or word in LEADING):
        return False  # "para.12 The"
    if word in LEADING and token not in ("V", "MS", "mm"):
        return False
    if token == "M" and (following in ("Le", "La") or opener == "["):
        return False  # Monsieur Le Goff, or a name withheld
    if len(token) <= 4 and token.isupper() and following + following_stop == "No.":
        return False  # a kind of case, and then its number
    if len(token) == 1 and token.isupper():
        previous = behind.lower().split()[-2:-1]
        return opens or (bool(previous) and previous[0] in LABELLED and following.isalpha())
    if word in COMPANY or (word in NUMBERING and token.islower() and len(word) > 1):
        plain = following.istitle() and len(following) > 2 and following.isalpha()
        return opens or (plain and not opener and not is_abbreviation(following.lower()))
    if is_abbreviation(word) or not token.strip("."):
        return opens or (not token and bool(behind.strip()) and behind.rstrip()[-1] != ".")
    return True
