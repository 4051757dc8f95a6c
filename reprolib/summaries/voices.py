"""Which sentences speak for the court, and not for a dissent, counsel or another court."""

import re
from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from reprolib.arrays import Array
from reprolib.summaries.cues import find_cues
from reprolib.summaries.memo import lengths, once_per_document, sentence_words
from reprolib.text import Document, Opinion, voices
from reprolib.text.opinions import annex_start, with_opinions
from reprolib.text.rulings import Ruling, majority_ruling, opinion_rulings, states_ruling

_SHORTEST = 5  # words; fewer seldom stand alone
_CITES = re.compile(r"""\w:\s+["“‘«]?\s?(?:[A-Z][a-z]|I\b)|^[^“]*[.;]”$|^\W*\d+°\W+(?i:qu|alors)""")
_WHOLE = re.compile(r"""[.?!;](?:[\s"'”’»)\]]|\[\d+\]|\d{1,3}$)*$""")
_REPORTS = re.compile(
    r"\b(?:submits?|submitted|contends?|contended|argues?|argued|urged|asserts?|alleges?|says"
    r"|maintains|suggests|soutien\w+|fai\w+ valoir|f\w+ grief"
    r"|selon le moyen|(?:l arrêt|le jugement) (?:retient|relève|énonce))\b"
    r"|\b(?:(?:high|district|trial|divisional|lower|that) court|court of appeals?"
    r"|courts? below|judge|tribunal|majority|house|he|she|they|l?j|ja"
    r"|lord \w+|lady \w+)(?: \w+){0,2}"
    r" (?:held|found|concluded|observed|said|considered|ruled|reasoned|thought|decided|stated)\b"
)
_BELOW = re.compile(
    r"(?:(?:et |mais )?attendu )?(?:que )?pour (?:\w+ )?\w+(?:er|ir|re) "
    r".*\b(?:l arrêt|le jugement|l ordonnance)\b"
)


class Court(NamedTuple):
    """The court's ``ruling``, and two masks over a document's sentences.

    ``majority`` marks the opinions on the winning side, and ``lead`` the one with its reasons.
    """

    ruling: Ruling
    majority: Array
    lead: Array


@once_per_document
def find_court(document: Document) -> Court:
    r"""Who speaks for the court.

    >>> text = "I would allow the appeal.\n\nLORD ASH: (dissenting)\n\nI would dismiss the appeal."
    >>> find_court(Document.from_text(text)).majority.tolist()
    [True, False, False]
    """
    starts, end = [sentence.start for sentence in document.sentences], annex_start(document)
    divided = with_opinions(document)
    rulings = opinion_rulings(divided)
    ruling = majority_ruling(divided, rulings)

    def span(opinion: Opinion) -> slice:
        return slice(bisect_left(starts, opinion.start), min(bisect_left(starts, opinion.end), end))

    opposed = {"allow": "dismiss", "dismiss": "allow"}.get(ruling.outcome)
    winners = [
        (own, span(own.opinion))
        for own in rulings
        if own.opinion and not own.opinion.dissenting and own.outcome != opposed
    ]
    majority, lead = np.zeros((2, len(starts)), dtype=bool)
    for _, part in winners:
        majority[part] = True
    if winners:
        # The leading opinion comes first, unless it is only a few words of agreement.
        enough = max(part.stop - part.start for _, part in winners) / 3
        full = [(own, part) for own, part in winners if part.stop - part.start >= enough] or winners
        own, part = min(full, key=lambda pair: ruling.outcome not in (pair[0].outcome, "unknown"))
        lead[part] = True
        if own.outcome == ruling.outcome and own.evidence and states_ruling(own.evidence.text):
            ruling = own
    return Court(ruling, majority, lead)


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
def reports_others(document: Document) -> Array:
    """Whether each sentence reports what counsel or another court said, without judging it."""
    cues = find_cues(document)
    reports = np.array([bool(_REPORTS.search(" ".join(s))) for s in sentence_words(document)])
    # After a colon, "in my view" is the view of whoever is quoted. "2°/ que" is counsel's.
    cites = np.array([bool(_CITES.search(text)) for text in document.texts])
    return np.asarray(reports & (cues["holding"] == 0) | cites | recounts_ruling_below(document))


@once_per_document
def recounts_ruling_below(document: Document) -> Array:
    """Whether each sentence is a French court's "Pour rejeter la demande, l'arrêt retient ..."."""
    return np.array([bool(_BELOW.match(" ".join(s))) for s in sentence_words(document)])
