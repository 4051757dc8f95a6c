"""What a model can see of a sentence: its terms, its look, and its cohesion with the rest.

Nothing here depends on capitals or line breaks, so a file gives one answer however it was saved.
"""

import re
from collections import Counter
from collections.abc import Container, Sequence
from itertools import chain, pairwise

import numpy as np
from scipy import sparse

from reprolib.arrays import Array
from reprolib.learning.context import mean_cosines, neighbour_cosines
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
    cues = [CUE_OF[token] for token in tokens if token in CUE_OF]
    plain = text if text.isascii() else text.translate(_STRAIGHT)
    opening = [token for token in tokens[: 2 * _OPENING_WORDS] if token[0] != "0"]
    return [
        *tokens,
        *map(" ".join, pairwise(["^", *tokens, "$"])),
        *["^" + token for token in opening[:_OPENING_WORDS]],
        *map(">".join, pairwise(cues)),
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


def cue_columns(vocabulary: Sequence[str]) -> sparse.csr_matrix:
    """The matrix that adds up a vocabulary's terms by cue class."""
    rows = [row for row, term in enumerate(vocabulary) if term in CUE_OF]
    columns = [_CUE_COLUMN[CUE_OF[vocabulary[row]]] for row in rows]
    shape = (len(vocabulary), len(CUES))
    return sparse.csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)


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


def cohesion(vectors: sparse.csr_matrix) -> Array:
    """Each sentence's cosine with its neighbours, and with the whole, its opening and its close."""
    count = vectors.shape[0]
    place = np.arange(count)
    whole, opening, close = np.ones(count), place < _ENDS, place >= count - _ENDS
    parts = np.column_stack([whole, opening, close]).astype(np.float32)
    return np.column_stack([*neighbour_cosines(vectors), mean_cosines(vectors, parts)])
