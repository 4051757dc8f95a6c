"""Every method by its name on the command line."""

from dataclasses import fields
from typing import Any

from reprolib.augment.base import Augmenter
from reprolib.augment.methods import embeddings, rewriting, sentences, words
from reprolib.errors import InputError

METHODS: dict[str, type[Augmenter]] = {
    "delete": words.Delete,
    "swap": words.Swap,
    "insert": words.Insert,
    "synonym": words.Synonym,
    "stopwords": words.DropStopWords,
    "counterfactual": words.Counterfactual,
    "shuffle": sentences.ShuffleSentences,
    "drop": sentences.DropSentences,
    "clip": sentences.Clip,
    "borrow": sentences.BorrowSentences,
    "word2vec": embeddings.Word2Vec,
    "fasttext": embeddings.FastText,
    "mask": rewriting.MaskedWords,
    "translate": rewriting.RoundTrip,
    "generate": rewriting.Generate,
}


def options_of(method: str) -> list[str]:
    """The names of a method's options."""
    if method not in METHODS:
        raise InputError(f"there is no method {method!r}; choose from {', '.join(METHODS)}")
    return [option.name for option in fields(METHODS[method])]


def make_augmenter(method: str, **options: Any) -> Augmenter:
    """The ``method`` of this name, with its class's ``options``. None keeps a default.

    >>> make_augmenter("swap", rate=0.2, random_state=None)
    Swap(rate=0.2, protection=Protection(<0 terms>, builtin=True), random_state=0)
    """
    known = options_of(method)
    given = {name: value for name, value in options.items() if value is not None}
    if unknown := [name for name in given if name not in known]:
        raise InputError(f"the method {method} has no use for the option {unknown[0]!r}")
    return METHODS[method](**given)
