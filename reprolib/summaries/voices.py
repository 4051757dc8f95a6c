"""Masks over the sentences: which speak for the court, and which can stand in a summary."""

import re
from typing import NamedTuple

import numpy as np

from reprolib.arrays import Array
from reprolib.summaries.cues import find_cues
from reprolib.summaries.memo import lengths, sentence_words
from reprolib.text import Document, voices
from reprolib.text.memo import once_per_document
from reprolib.text.rulings import Ruling
from reprolib.text.rulings.majority import find_majority

_SHORTEST = 5  # words; fewer seldom stand alone
_WHOLE = re.compile(r"""[.?!;](?:[\s"'”’»)\]]|\[\d+\]|\d{1,3}$)*$""")


class Court(NamedTuple):
    """The court's ``ruling``, and two masks over a document's sentences.

    ``majority`` marks the opinions on the winning side, and ``lead`` the one with its reasons.
    """

    ruling: Ruling
    majority: Array
    lead: Array


@once_per_document
def find_court(document: Document) -> Court:
    """Who speaks for the court."""
    found = find_majority(document)
    majority, lead = np.zeros((2, len(document.sentences)), dtype=bool)
    for opinion in found.opinions:
        majority[opinion.start : opinion.stop] = True
    lead[found.lead.start : found.lead.stop] = True
    return Court(found.ruling, majority, lead)


@once_per_document
def stands_alone(document: Document) -> Array:
    """Whether each sentence is prose that can be read by itself: no heading, scrap or lead-in."""
    heading = np.array([document.paragraphs[s.paragraph].heading for s in document.sentences])
    whole = np.array([bool(_WHOLE.search(text[-30:])) for text in document.texts])
    runs_on = np.array([text[:1].islower() or text[:1] in ",;" for text in document.texts])
    if runs_on.mean() < 0.5:  # or else the whole text is in lower case
        whole &= ~runs_on
    prose = ~heading & (lengths(document) >= _SHORTEST)
    # Where most lines are unpunctuated, a missing full stop says nothing.
    return np.asarray(prose & whole if 3 * (prose & whole).sum() > prose.sum() else prose)


@once_per_document
def quoted(document: Document) -> Array:
    """Whether each sentence is quoted, as a mask."""
    return np.array(voices.quoted(document), dtype=bool)


@once_per_document
def reports_speech(document: Document) -> Array:
    """Whether each sentence reports what counsel or another court said."""
    return np.array([bool(voices.REPORTS_SPEECH.search(line)) for line in _lines(document)])


@once_per_document
def reports_others(document: Document) -> Array:
    """Whether each sentence reports what counsel or another court said, without judging it."""
    judges = find_cues(document)["holding"] > 0
    quotes = np.array([bool(voices.HOLDS_QUOTATION.search(text)) for text in document.texts])
    below = np.array([bool(voices.RECOUNTS_RULING_BELOW.match(line)) for line in _lines(document)])
    return np.asarray((reports_speech(document) & ~judges) | quotes | below)


def _lines(document: Document) -> list[str]:
    return [" " + " ".join(words) for words in sentence_words(document)]
