"""ROUGE-1, 2, L and Lsum (Lin, 2004), equal to ``rouge-score`` on ASCII and right in any script."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain, count, pairwise
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from reprolib.summaries.union_lcs import union_lcs
from reprolib.text import split_sentences, stem, words

VARIANTS = ("rouge1", "rouge2", "rougeL", "rougeLsum")


class Score(NamedTuple):
    """The shares of the summary (precision) and of the reference (recall) that match."""

    precision: float
    recall: float
    f1: float


def rouge(
    reference: str | Sequence[str],
    summary: str | Sequence[str],
    *,
    variants: Sequence[str] = VARIANTS,
    stemmed: bool = False,
) -> dict[str, Score]:
    """Score a summary against a reference.

    ``rougeL`` takes the longest common subsequence of the whole texts, and ``rougeLsum`` of each
    pair of sentences, so only the first minds their order. A text is split at its sentences' ends,
    wherever its line breaks fall.

    Args:
        reference: A text, or a list of its sentences.
        summary: The same.
        variants: Which of ``VARIANTS`` to work out.
        stemmed: Whether to apply Porter's English stemmer.

    >>> scores = rouge("Appeal allowed. Costs reserved.", "Costs reserved. Appeal allowed.")
    >>> scores["rougeL"].f1, scores["rougeLsum"].f1
    (0.5, 1.0)
    """
    if unknown := [variant for variant in variants if variant not in VARIANTS]:
        raise ValueError(f"no ROUGE variant {unknown[0]!r}; choose from {', '.join(VARIANTS)}")
    numbers: defaultdict[str, int] = defaultdict(count().__next__)  # each new word gets the next

    def numbered(text: str | Sequence[str]) -> list[list[int]]:
        return [[numbers[word] for word in tokens(s, stemmed=stemmed)] for s in _sentences(text)]

    wanted, given = numbered(reference), numbered(summary)
    wanted_words, given_words = list(chain(*wanted)), list(chain(*given))
    count_hits = {
        "rouge1": lambda: _overlap(wanted_words, given_words),
        "rouge2": lambda: _overlap(pairwise(wanted_words), pairwise(given_words)),
        "rougeL": lambda: LCSseq.similarity(wanted_words, given_words),
        "rougeLsum": lambda: _overlap(union_lcs(wanted, given), given_words),
    }
    scores = {}
    for variant in variants:
        hits = count_hits[variant]()
        fewer = 1 if variant == "rouge2" else 0  # n words make n - 1 bigrams
        precision = hits / max(len(given_words) - fewer, 1)
        recall = hits / max(len(wanted_words) - fewer, 1)
        f1 = 2 * precision * recall / (precision + recall) if hits else 0.0
        scores[variant] = Score(precision, recall, f1)
    return scores


def tokens(text: str, *, stemmed: bool = False) -> list[str]:
    """The words that ROUGE counts.

    >>> tokens("Appeals allowed", stemmed=True), tokens("décision annulée")
    (['appeal', 'allow'], ['décision', 'annulée'])
    """
    return list(map(stem, words(text))) if stemmed else words(text)


def _sentences(text: str | Sequence[str]) -> Sequence[str]:
    if not isinstance(text, str):
        return text
    # Cutting only at ends keeps what lies between sentences, such as paragraph numbers.
    cuts = [0, *(end for _, end in split_sentences(text)), len(text)]
    return [text[start:end] for start, end in pairwise(cuts)]


def _overlap(first: Iterable[Hashable], second: Iterable[Hashable]) -> int:
    return (Counter(first) & Counter(second)).total()
