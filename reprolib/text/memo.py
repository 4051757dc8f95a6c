"""Work out each view of a document once, however many summarisers and folds ask for it."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import finalize

from reprolib.text.document import Document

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
