"""The words and the lengths of a document's sentences, each worked out once."""

from sys import intern

import numpy as np

from reprolib.arrays import Array
from reprolib.text import Document, words
from reprolib.text.memo import once_per_document


@once_per_document
def sentence_words(document: Document) -> list[list[str]]:
    """Each sentence's lower-cased words, interned so that a corpus holds each word once."""
    return [list(map(intern, words(text))) for text in document.texts]


@once_per_document
def lengths(document: Document) -> Array:
    """Each sentence's length as a budget counts it: in words between spaces."""
    return np.array([len(text.split()) for text in document.texts], dtype=int)
