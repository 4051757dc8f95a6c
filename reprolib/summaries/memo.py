"""Work out each view of a document once, however many summarisers and folds ask for it."""

from collections.abc import Callable
from functools import wraps
from sys import intern
from typing import TypeVar
from weakref import finalize

import numpy as np

from reprolib.arrays import Array
from reprolib.text import Document, words

T = TypeVar("T")


def once_per_document(function: Callable[[Document], T]) -> Callable[[Document], T]:
    """Keep a function's result for as long as its document lives. Callers must not change it."""
    results: dict[int, T] = {}

    @wraps(function)
    def lookup(document: Document) -> T:
        if id(document) not in results:
            results[id(document)] = function(document)
            finalize(document, results.pop, id(document), None)
        return results[id(document)]

    return lookup


@once_per_document
def sentence_words(document: Document) -> list[list[str]]:
    """Each sentence's lower-cased words, interned so that a corpus holds each word once."""
    return [list(map(intern, words(text))) for text in document.texts]


@once_per_document
def lengths(document: Document) -> Array:
    """Each sentence's length as a budget counts it: in words between spaces."""
    return np.array([len(text.split()) for text in document.texts], dtype=int)
