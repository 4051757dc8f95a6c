"""Folds that keep a discussion's posts together."""

from collections.abc import Sequence

from reprolib.evaluation import case_folds
from reprolib.text import Document


def thread_folds(
    tested: Sequence[Document], pool: Sequence[Document], *, folds: int = 5, random_state: int = 0
) -> list[tuple[list[Document], list[Document]]]:
    """For each fold, the ``pool`` less the fold's threads, and the fold's part of ``tested``.

    A reply quotes the post that it answers, so it is held out with that post.
    """
    threads = [document.meta["thread"] for document in tested]
    parts = []
    for _, rows in case_folds(threads, folds, random_state=random_state):
        held_out = {threads[row] for row in rows}
        training = [document for document in pool if document.meta["thread"] not in held_out]
        parts.append((training, [tested[row] for row in rows]))
    return parts
