"""What a model can see of a sentence: its terms, its look, and its cohesion with the rest.

Nothing here depends on capitals or line breaks, so a file gives one answer however it was saved.
"""

import re
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from itertools import chain, pairwise

import numpy as np

from reprolib.arrays import Array
from reprolib.learning.context import mean_cosines, neighbour_cosines
from reprolib.learning.tfidf import SparseRows, row_numbers
from reprolib.roles.cues import CUE_OF, CUES
from reprolib.text import Document, words

MOST_TERMS = 50_000

_CUE_COLUMN = {cue: column for column, cue in enumerate(CUES)}
_DIGIT = re.compile(r"\d")
_MARKS = '?:;"(['
_STRAIGHT = str.maketrans("“”«»", '""""')
_OPENING_WORDS = 4
_ENDS = 10  # how many sentences make a decision's opening, and its close


def terms(text: str) -> list[str]:
    """A sentence's words, word pairs, opening words, marks, and pairs of cue classes.

    >>> terms("We affirm.")
    ['we', 'affirm', '^ we', 'we affirm', 'affirm $', '^we', '^affirm', 'we>dispose']
    """
    tokens = ["0" * min(len(word), 4) if word[0].isdigit() else word for word in words(text)]
    classes = [CUE_OF[token] for token in tokens if token in CUE_OF]
    plain = text if text.isascii() else text.translate(_STRAIGHT)
    opening = [token for token in tokens[: 2 * _OPENING_WORDS] if token[0] != "0"]
    return [
        *tokens,
        *map(" ".join, pairwise(["^", *tokens, "$"])),
        *["^" + token for token in opening[:_OPENING_WORDS]],
        *map(">".join, pairwise(classes)),
        *[mark for mark in _MARKS if mark in plain],
    ]


def choose_vocabulary(
    documents: Sequence[Sequence[Sequence[str]]], only: Container[str] | None = None
) -> list[str]:
    """The cue words, and the terms used in most ``documents``, if made of ``only`` these words."""
    documents_using = Counter(term for document in documents for term in set(chain(*document)))
    least = 3 if len(documents) >= 30 else 2
    shared = [term for term, count in documents_using.items() if count >= least]
    if only is not None:
        shared = [term for term in shared if all(w in only or w.isdigit() for w in words(term))]
    shared.sort(key=lambda term: (-documents_using[term], term))
    return sorted({*shared[:MOST_TERMS], *CUE_OF})


def cues(vectors: SparseRows, column_of: Mapping[str, int]) -> Array:
    """How many words of each cue class a sentence has, up to two."""
    cue_of = np.full(len(column_of), len(CUES))  # a spare column for all other terms
    for word in filter(column_of.__contains__, CUE_OF):
        cue_of[column_of[word]] = _CUE_COLUMN[CUE_OF[word]]
    counts = np.zeros((vectors.shape[0], len(CUES) + 1), int)
    np.add.at(counts, (row_numbers(vectors), cue_of[vectors.indices]), 1)
    return np.minimum(counts[:, :-1], 2)


def form(document: Document) -> Array:
    """Each sentence's length, its digits, and its first and last marks."""
    texts = (" ".join(text.translate(_STRAIGHT).split()) or " " for text in document.texts)
    rows = [
        (
            np.log(len(text)),
            len(_DIGIT.findall(text)) / len(text),
            text[0].isdigit(),
            text[0] in '"(',
            text[-1] == '"',
            text[-1] == ".",
            text[-1] in ":-",
            text[-1] == "?",
            text.count('"') % 2,
        )
        for text in texts
    ]
    return np.array(rows, dtype=np.float32)


def cohesion(vectors: SparseRows) -> Array:
    """Each sentence's cosine with its neighbours, and with the whole, its opening and its close."""
    count = vectors.shape[0]
    place = np.arange(count)
    whole, opening, close = np.ones(count), place < _ENDS, place >= count - _ENDS
    parts = np.column_stack([whole, opening, close]).astype(np.float32)
    return np.column_stack([*neighbour_cosines(vectors), mean_cosines(vectors, parts)])
