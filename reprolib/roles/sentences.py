"""What the models that see one sentence at a time have in common."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, clone

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.roles.context import Labels, by_document, labelled
from reprolib.text import Document

Examples = tuple[Sequence[str], Sequence[Any]]


def hold_out(examples: Examples, validation: Examples | None) -> tuple[Examples, Examples]:
    """Training and validation examples; the latter are the last quarter unless they are given.

    Sentences come in order of case, so the last quarter splits at most one case.
    """
    texts, labels = map(list, examples)
    if len(texts) != len(labels):
        raise InputError(f"{len(labels)} labels were given for {len(texts)} texts")
    if validation is not None:
        return (texts, labels), (list(validation[0]), list(validation[1]))
    if len(texts) < 4:
        raise InputError(f"at least 4 sentences are needed, and there are {len(texts)}")
    cut = len(texts) - len(texts) // 4
    if unseen := sorted(set(labels[cut:]) - set(labels[:cut]), key=str):
        raise InputError(
            f"only the last quarter has {unseen[0]!r}: shuffle, or give validation data"
        )
    return (texts[:cut], labels[:cut]), (texts[cut:], labels[cut:])


class SentenceBySentence(BaseEstimator):
    """Any classifier of texts, behind :class:`ContextModel`'s interface of whole documents."""

    def __init__(self, classifier: Any, *, ignore: str | None = None) -> None:
        self.classifier = classifier
        self.ignore = ignore

    def fit(self, documents: Sequence[Document], labels: Labels | None = None) -> Self:
        """Learn from every sentence but those labelled ``ignore``."""
        documents, answers = labelled(documents, labels, ignore=self.ignore)
        pairs = zip(_texts(documents), chain(*answers), strict=True)
        texts, known = zip(*(pair for pair in pairs if pair[1] != self.ignore), strict=True)
        self.classifier_ = clone(self.classifier).fit(list(texts), list(known))
        self.classes_ = self.classifier_.classes_
        return self

    def predict(self, documents: Sequence[Document]) -> list[Array]:
        """For each document, its sentences' labels."""
        return by_document(np.asarray(self.classifier_.predict(_texts(documents))), documents)


def _texts(documents: Sequence[Document]) -> list[str]:
    return [text for document in documents for text in document.texts]
