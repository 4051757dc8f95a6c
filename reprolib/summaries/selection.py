"""Turn sentence scores into a summary that keeps to a word budget."""

from collections.abc import Sequence
from heapq import heapify, heappop, heappush

import numpy as np
from scipy.special import ndtr

from reprolib.arrays import Array
from reprolib.summaries.features import pair_counts
from reprolib.summaries.memo import lengths
from reprolib.text import Document


def best_first(document: Document, scores: Array, words: float) -> list[int]:
    """Take sentences from the highest score down, passing over those that no longer fit.

    >>> document = Document.from_sentences(["One two three.", "Four five.", "Six."])
    >>> best_first(document, np.array([0.9, 0.5, 0.1]), words=4)
    [0, 2]
    """
    chosen, sizes = [], lengths(document)
    for position in np.argsort(-scores, kind="stable").tolist():
        if sizes[position] <= words and scores[position] > -np.inf:
            chosen.append(position)
            words -= sizes[position]
    return sorted(chosen)


def cover(
    document: Document,
    chances: Array,
    words: float,
    *,
    novelty: float = 0.5,
    given: Sequence[int] = (),
    allowed: Array | None = None,
    slack: float = 0,
) -> list[int]:
    """Take the sentences that add most for each word that they cost.

    ``chances`` are the sentences' chances of being in an editor's extract. They imply how often
    that extract uses each pair of words, and a pair is worth the chance that it is used once more
    than we have used it. So a repeated point loses its worth once it is made. ``novelty`` weighs
    this against the sentence's own chance. The summary starts from ``given``, adds only what is
    ``allowed``, never says a sentence twice, and stops within ``slack`` words of the budget.

    >>> document = Document.from_sentences(["It is void.", "It is void.", "Costs are due."])
    >>> cover(document, np.array([0.6, 0.6, 0.5]), words=6)
    [0, 2]
    """
    pairs, sizes = pair_counts(document), lengths(document)
    clipped = np.clip(chances, 0.01, 0.95)
    mean = pairs.T @ clipped
    spread = np.sqrt(pairs.power(2).T @ (clipped * (1 - clipped)))
    worth = 1 - np.exp(pairs.sign().T @ np.log1p(-clipped))
    used = np.zeros_like(worth)
    chosen: list[int] = []
    said: set[tuple[str, ...]] = set()

    def row(position: int) -> tuple[Array, Array]:
        span = slice(*pairs.indptr[position : position + 2])
        return pairs.indices[span], pairs.data[span]

    def gain(position: int) -> float:
        columns, counts = row(position)
        per_word = (worth[columns] @ counts + clipped[position]) / (counts.sum() + 1)
        return float(novelty * per_word + (1 - novelty) * chances[position])

    def wording(position: int) -> tuple[str, ...]:
        return tuple(document.sentences[position].text.lower().split())

    def take(position: int) -> None:
        columns, counts = row(position)
        used[columns] += counts
        again = ndtr((mean[columns] - used[columns] - 0.5) / spread[columns])
        worth[columns] = np.minimum(worth[columns], again)
        chosen.append(position)
        said.add(wording(position))

    for position in given:
        take(position)
    words -= sizes[chosen].sum()
    candidates = range(len(sizes)) if allowed is None else np.flatnonzero(allowed).tolist()
    waiting = [(-gain(position), position) for position in candidates]
    heapify(waiting)
    while waiting and words > slack:
        _, position = heappop(waiting)
        if sizes[position] > words or wording(position) in said:
            continue
        # Gains only fall, so a sentence that is still ahead once rescored is the best.
        entry = (-gain(position), position)
        if waiting and entry > waiting[0]:
            heappush(waiting, entry)
        else:
            take(position)
            words -= sizes[position]
    return sorted(chosen)
