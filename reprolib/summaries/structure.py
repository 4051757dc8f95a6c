"""Divide a decision into Introduction, Context, Reasoning and Conclusion.

These are the four themes of Yousfi-Monod et al. (2010). Each opinion runs through them in order.
Headings settle a boundary where there are any, and the drift of the wording does elsewhere.
"""

import re
from bisect import bisect_left
from itertools import pairwise

import numpy as np

from reprolib.arrays import Array
from reprolib.summaries.cues import find_cues
from reprolib.summaries.memo import sentence_words
from reprolib.text import Document
from reprolib.text.memo import once_per_document
from reprolib.text.opinions import with_opinions
from reprolib.text.reasons import annex_start

SECTIONS = INTRODUCTION, CONTEXT, REASONING, CONCLUSION = (
    "introduction",
    "context",
    "reasoning",
    "conclusion",
)
_LABEL = r"(?:(?:part )?(?:[ivx]+|[a-h]|\d+) )*(?:the |les? |l )?"
_HEADINGS = {
    CONTEXT: r"(?:(?:relevant|factual|material|procedural|agreed) )?(?:facts|background|history)\b"
    r"|findings? of facts?$|statement of (?:the )?(?:facts|case)|faits\b|contexte|exposé du litige",
    REASONING: r"(?:legal )?(?:analysis|discussion)\b|reasons and bases|standard of review"
    r"|analyse\b|examen d\w+ moyens?|sur le (?:\w+ )?moyen|motifs(?: de la décision)?$",
    CONCLUSION: r"(?:overall )?(?:conclusions?|dispos\w+|orders?|result|outcome)"
    r"(?: (?:and|et) \w+)?$|par ces motifs|pour ces motifs la cour"
    r"|this court\W?s? (?:judgment is|orders(?: and adjudges)?) that",
}
_PATTERNS = {name: re.compile(f"{_LABEL}(?:{pattern})") for name, pattern in _HEADINGS.items()}
_LONGEST_HEADING = 9  # words
_LONGEST_INTRODUCTION = 4  # sentences, where no heading ends it


@once_per_document
def find_sections(document: Document) -> list[str]:
    """Each sentence's section.

    >>> find_sections(Document.from_sentences([
    ...     "This appeal concerns a notice.", "It was served on 3 March.",
    ...     "In my view a late notice is void.", "I would allow the appeal."]))
    ['introduction', 'context', 'reasoning', 'conclusion']
    """
    starts = [sentence.start for sentence in document.sentences]
    opinions = [bisect_left(starts, opinion.start) for opinion in with_opinions(document).opinions]
    end = annex_start(document)
    cuts = [*(cut for cut in opinions if cut < end), end]
    sections = [INTRODUCTION] * cuts[0]  # the cover page and the headnote
    for first, last in pairwise(cuts):
        if first < last:
            edges = [first, *_boundaries(document, first, last), last]
            sections += np.repeat(SECTIONS, np.diff(edges)).tolist()
    return sections + [CONTEXT] * (len(starts) - end)


def _boundaries(document: Document, first: int, last: int) -> tuple[int, int, int]:
    """Where Context, Reasoning and Conclusion start, in one opinion."""
    cues = {name: found[first:last] for name, found in find_cues(document).items()}
    size, headed = last - first, _headings(document, first, last)

    closing = int(size * 0.9) - 3
    late = [place for place in headed[CONCLUSION] if place >= size / 2]
    orders = [n for n in np.flatnonzero(cues["order"]).tolist() if n >= max(closing, size / 2)]
    while len(orders) > 1 and orders[1] - orders[0] > 4:
        orders.pop(0)  # a mention on the way, not a part of the order
    conclusion = late[-1] if late else orders[0] if orders else size - 1

    early = [place for place in headed[CONTEXT] if place < conclusion * 0.7]
    context = early[0] if early else min(_end_of_opening(cues), conclusion)

    argued = [place for place in headed[REASONING] if context <= place < conclusion]
    if argued:
        return first + context, first + argued[0], first + conclusion
    story = cues["past"] + cues["date"] + 0.5 * cues["lower court"] * cues["report"]
    debate = cues["present"] + cues["writer"] + cues["argument"] + cues["holding"]
    # The story ends where its lead over the debate is greatest.
    lead = np.cumsum(np.r_[0, (story - debate)[context : (context + conclusion + 1) // 2]])
    return first + context, first + context + int(lead.argmax()), first + conclusion


def _end_of_opening(cues: dict[str, Array]) -> int:
    signals = np.flatnonzero(cues["opening"] + cues["question"])
    if not len(signals) or signals[0] > max(_LONGEST_INTRODUCTION, len(cues["opening"]) / 5):
        return 1
    return int(signals[signals < signals[0] + _LONGEST_INTRODUCTION][-1]) + 1


def _headings(document: Document, first: int, last: int) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {name: [] for name in _PATTERNS}
    for place, sentence in enumerate(sentence_words(document)[first:last]):
        paragraph = document.paragraphs[document.sentences[first + place].paragraph]
        if len(sentence) <= _LONGEST_HEADING or paragraph.heading or sentence[1] == "ces":
            text = " ".join(sentence[:_LONGEST_HEADING])
            for name, pattern in _PATTERNS.items():
                match = pattern.match(text)
                if match and (paragraph.heading or match.end() == len(text) or "motifs" in text):
                    found[name].append(place)
    return found
