"""What a model can see of a sentence: its terms, its look, and its place in the decision.

Nothing here depends on capitals or line breaks, so a file gives one answer however it was saved.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

from reprolib.arrays import Array
from reprolib.roles.cues import CUE_OF, CUES
from reprolib.text import Document, words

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


def cue_columns(vocabulary: Sequence[str]) -> sparse.csr_matrix:
    """The matrix that adds up a vocabulary's terms by cue class."""
    rows = [row for row, term in enumerate(vocabulary) if term in CUE_OF]
    columns = [_CUE_COLUMN[CUE_OF[vocabulary[row]]] for row in rows]
    shape = (len(vocabulary), len(CUES))
    return sparse.csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)


def position(document: Document) -> Array:
    """How far each sentence is from the start and from the end, in sentences and in words."""
    before = np.arange(len(document.sentences))
    read = np.cumsum([len(text.split()) + 1 for text in document.texts])
    return np.column_stack(
        [
            before / len(before),
            read / read[-1],
            np.log1p(before),
            np.log1p(before[::-1]),
            np.log1p(read[-1] - read),
            np.full(len(before), np.log(len(before))),
        ]
    )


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
    """Each sentence's likeness to its neighbours, and to the whole, its opening and its close."""
    count = vectors.shape[0]
    neighbours = np.asarray(vectors[1:].multiply(vectors[:-1]).sum(axis=1)).ravel()
    order = np.arange(count)
    parts = np.column_stack([order >= 0, order < _ENDS, order >= count - _ENDS]).astype(np.float32)
    with_others = vectors @ (vectors.T @ parts) - parts * (vectors.getnnz(axis=1) > 0)[:, None]
    return np.column_stack(
        [np.r_[0, neighbours], np.r_[neighbours, 0], with_others / parts.sum(axis=0)]
    )
