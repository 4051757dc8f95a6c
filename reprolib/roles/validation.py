"""The validation examples on which the paper's models are tuned."""

from collections.abc import Sequence
from typing import Any

from reprolib.errors import InputError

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
