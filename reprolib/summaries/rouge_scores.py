"""ROUGE-1, 2, L and Lsum (Lin, 2004), equal to ``rouge-score`` on ASCII and right in any script."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain, count, pairwise
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from reprolib.text import split_sentences, stem, words

VARIANTS = ("rouge1", "rouge2", "rougeL", "rougeLsum")
_MIRRORED_BYTES = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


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
    """Score a summary against a reference. Each is a text, or a list of its sentences.

    ``rougeL`` takes the longest common subsequence of the whole texts, and ``rougeLsum`` of each
    pair of sentences, so only the first minds their order. A text is split at its sentences' ends,
    wherever its line breaks fall. ``stemmed`` applies Porter's English stemmer.

    >>> scores = rouge("Appeal allowed. Costs reserved.", "Costs reserved. Appeal allowed.")
    >>> scores["rougeL"].f1, scores["rougeLsum"].f1
    (0.5, 1.0)
    """
    if unknown := [variant for variant in variants if variant not in VARIANTS]:
        raise ValueError(f"no ROUGE variant {unknown[0]!r}; choose from {', '.join(VARIANTS)}")
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    wanted, given = (
        [list(map(numbers.__getitem__, tokens(part, stemmed=stemmed))) for part in _sentences(text)]
        for text in (reference, summary)
    )
    first, second = list(chain(*wanted)), list(chain(*given))
    count_hits = {
        "rouge1": lambda: _overlap(first, second),
        "rouge2": lambda: _overlap(pairwise(first), pairwise(second)),
        "rougeL": lambda: LCSseq.similarity(first, second),
        "rougeLsum": lambda: _overlap(_union_lcs(wanted, given), second),
    }
    scores = {}
    for variant in variants:
        hits, lost = count_hits[variant](), variant == "rouge2"
        precision, recall = (hits / max(len(text) - lost, 1) for text in (second, first))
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


def _union_lcs(reference: list[list[int]], summary: list[list[int]]) -> list[int]:
    """The reference's words that lie on a longest common subsequence with some summary sentence.

    Each reference word is one bit of a long integer, with a spare bit between sentences to stop
    carries. One addition then fills a column of every sentence's table (Hyyrö, 2004), and one
    subtraction takes a step back through them all. Ties fall as in ``rouge-score``.
    """
    layout = [-1, *chain.from_iterable([*sentence, -1] for sentence in reference)]
    size = len(layout) // 8 + 1

    def mirror(bits: int) -> int:  # borrows travel upwards, but the way back runs downwards
        return int.from_bytes(bits.to_bytes(size, "little").translate(_MIRRORED_BYTES), "big")

    places: defaultdict[int, int] = defaultdict(int)
    for place, word in enumerate(layout):
        places[word] |= 1 << place
    rows = ((1 << len(layout)) - 1) ^ places[-1]
    mirrored = {word: mirror(bits) for word, bits in places.items()}
    everything, last_words = mirror(rows) | mirrored[-1], mirror(places[-1] >> 1)

    union = 0
    for sentence in summary:
        level, columns = rows, []  # a set bit: the subsequence does not grow at this row
        for word in sentence:
            matched = level & places[word]
            level = ((level + matched) | (level - matched)) & rows
            columns.append(level)
        pointers = last_words
        for word, level in zip(reversed(sentence), reversed(columns), strict=True):
            matches = mirrored.get(word, 0)
            stops = matches | (everything ^ mirror(level))
            reached = stops & ~(stops - pointers)
            union |= reached & matches
            pointers = reached + (reached & matches)
    return [word for word, bit in zip(layout, f"{union:0{size * 8}b}", strict=False) if bit == "1"]
