"""Every method by its name on the command line, and a way to combine them."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, fields
from typing import Any, Self

from reprolib.augment import embeddings, rewriting, sentences, words
from reprolib.augment.base import Augmenter, Draw, Labels
from reprolib.augment.edits import Change
from reprolib.augment.protection import Protection, Scan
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
    """A method by name. An option that is None keeps its default.

    >>> make_augmenter("swap", rate=0.2, random_state=None)
    Swap(rate=0.2, protection=Protection(<0 terms>, builtin=True), random_state=0)
    """
    known = options_of(method)
    given = {name: value for name, value in options.items() if value is not None}
    if unknown := [name for name in given if name not in known]:
        raise InputError(f"the method {method} has no use for the option {unknown[0]!r}")
    return METHODS[method](**given)


@dataclass(kw_only=True)
class InTurn(Augmenter):
    """Apply several methods one after another, each at its own rate and under this ``protection``.

    The copy shows as one edit of the whole text.

    >>> steps = [sentences.DropSentences(), words.Counterfactual()]
    >>> InTurn(steps=steps).augment("It rained. He denies the theft.")[0].text
    'She denies the theft.'
    """

    steps: Sequence[Augmenter]

    def __post_init__(self) -> None:
        super().__post_init__()
        if any(step.protection not in (self.protection, Protection()) for step in self.steps):
            raise InputError("give the protection to InTurn itself, which passes it to each step")

    def fit(self, texts: Sequence[str], labels: Sequence[Labels] | None = None) -> Self:
        """Fit each step."""
        self.steps_ = [copy(step).fit(texts, labels) for step in self.steps]
        return self

    def _propose(self, scan: Scan, draw: Draw) -> list[Change]:
        text = scan.text
        for step in getattr(self, "steps_", self.steps):
            seed = int(draw.random.integers(2**31))
            seeded = copy(step).set_params(protection=self.protection, random_state=seed)
            text = seeded.augment(text, labels=draw.labels)[0].text
        return [(0, len(scan.text), text)]

    def _checked(self, scan: Scan, changes: list[Change]) -> list[Change]:
        return changes  # each step has checked its own
