"""Cut sentences into clauses, and describe either by topic, position and discourse cues.

Nothing here looks at spacing: in ``cmv``, a space before a comma gives an annotation away.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from reprolib.text import Document, words
from reprolib.text.encoders import Vectors

SHORTEST_CLAUSE = 4
_JOINT = re.compile(
    r"(?<=[;:])\s+|(?<=,)\s+(?=(?:and|or|so|yet|as|while|which|though|then|i|it|they|there)\b)"
    r"|(?<=\S)\s+(?=(?:but|because|since|although|whereas|therefore)\b)",
    re.IGNORECASE,
)
# Each is searched for in a clause's lower-cased words, joined by single spaces.
_CUES = {
    "opinion": r"\bi (?:\w+ ){0,2}(?:think|believe|feel|find|argue|see)\b|\bmy (?:view|opinion|"
    r"belief|point|argument|conclusion)\b|\b(?:imo|seems?|to me|personally)\b",
    "obligation": r"\b(?:should|shouldn|ought|must|needs? to)\b",
    "next point": r"^(?:first(?:ly)?|second(?:ly)?|third(?:ly)?|finally|lastly|furthermore|"
    r"moreover|additionally|another|in addition|\d)\b|\balso\b",
    "example": r"\b(?:for (?:example|instance)|e g|such as|according to)\b",
    "story": r"\b(?:was|were|had|did|went|said|ago)\b",
    "small talk": r"\b(?:thanks?|please|sorry|hello|edit|cmv|change my|reddit|op|https?|delta|"
    r"my opponent|repl(?:y|ies)|responses?)\b",
}


class Clause(NamedTuple):
    """``sentence`` and ``paragraph`` index those of the document."""

    text: str
    start: int
    end: int
    sentence: int
    paragraph: int


def split_clauses(document: Document) -> list[Clause]:
    """Cut each sentence before its connectives, leaving at least four words on either side.

    >>> post = Document.from_text("Fines are plainly unfair, but they do raise money.")
    >>> [clause.text for clause in split_clauses(post)]
    ['Fines are plainly unfair,', 'but they do raise money.']
    """
    return [
        Clause(document.text[start + a : start + b], start + a, start + b, n, paragraph)
        for n, (_, start, end, paragraph, _) in enumerate(document.sentences)
        for a, b in _cuts(document.text[start:end])
    ]


def _cuts(text: str) -> Iterator[tuple[int, int]]:
    start = counted = 0  # offsets: of this clause, and of the last joint
    before, after = 0, len(words(text))  # words: from this clause's start, and to the text's end
    for joint in _JOINT.finditer(text):
        passed = len(words(text[counted : joint.start()]))
        counted, before, after = joint.start(), before + passed, after - passed
        if min(before, after) >= SHORTEST_CLAUSE:
            yield start, joint.start()
            start, before = joint.end(), 0
    yield start, len(text)


def wording(texts: Sequence[str], vectors: Vectors, topics: Vectors) -> pd.DataFrame:
    """What a text shows out of context: its vector, its cosine with its topic, and its length."""
    lengths = np.log1p([min(len(words(text)), 40) for text in texts])
    return pd.DataFrame(np.column_stack([vectors, (vectors * topics).sum(axis=1), lengths]))


def clause_features(clauses: list[Clause], vectors: Vectors, topic: Vectors) -> pd.DataFrame:
    """A row of numbers for each of one text's units, given their vectors and the topic's."""
    on_topic = vectors @ topic
    plain = [words(clause.text) for clause in clauses]
    lengths = np.array([len(clause) for clause in plain])
    sentence, paragraph = np.array([(clause.sentence, clause.paragraph) for clause in clauses]).T
    by_paragraph = pd.Series(sentence).groupby(paragraph)
    first, last = (by_paragraph.transform(end).to_numpy() for end in ("min", "max"))
    features = {
        "on topic": on_topic - on_topic.mean(),
        "restates the topic": np.maximum(on_topic - 0.7, 0),
        "central": vectors @ vectors.mean(axis=0),
        "place in text": np.arange(len(clauses)) / len(clauses),
        "opens paragraph": sentence == first,
        "closes paragraph": sentence == last,
        "text length": np.log(np.full(len(clauses), min(len(clauses), 60))),
        "length": np.log1p(np.minimum(lengths, 40)),
        "very short": lengths < SHORTEST_CLAUSE,
        "question": ["?" in clause.text[-4:] for clause in clauses],
        "quotation": [clause.text.startswith(('"', "“", ">", "&gt;")) for clause in clauses],
    }
    joined = [" ".join(clause) for clause in plain]
    cues = {name: [bool(re.search(cue, text)) for text in joined] for name, cue in _CUES.items()}
    return pd.DataFrame(features | cues, dtype=float)
