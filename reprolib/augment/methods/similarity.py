"""Whether a language model's rewrite is close enough to its original to hand to a user."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from reprolib.text import stop_words, words

if TYPE_CHECKING:
    from reprolib.text.encoders import Encoder

MIN_SIMILARITY = 0.95  # chosen on the labelled rewrites of notebook 08
_NEGATION = re.compile(r"\b(?:no|not|never|neither|nor|none|without|cannot)\b|n['’]t\b", re.I)
_QUOTATION = re.compile(r'(?<=“)[^“”]+(?=”)|(?<=‘)[^‘’]+(?=’)|(?<=")\w[^"]*(?=")')


def close_to_original(
    originals: Sequence[str],
    rewrites: Sequence[str],
    *,
    min_similarity: float = MIN_SIMILARITY,
    encoder: "Encoder | None" = None,
) -> list[bool]:
    """Whether each rewrite has a vector near its original's, and no fault that vectors miss.

    Args:
        originals: English sentences.
        rewrites: A rewrite of each.
        min_similarity: The least cosine of the two vectors.
        encoder: What makes unit vectors of sentences; MiniLM by default.
    """
    from reprolib.text.encoders import SentenceEncoder

    encode = encoder or SentenceEncoder()
    cosines = (encode(originals) * encode(rewrites)).sum(axis=1).tolist() if len(originals) else []
    return [
        cosine >= min_similarity and not _has_fault(original, rewrite)
        for cosine, original, rewrite in zip(cosines, originals, rewrites, strict=True)
    ]


def _has_fault(original: str, rewrite: str) -> bool:
    old, new = words(original), words(rewrite)
    old_pairs, new_pairs = Counter(pairwise(old)), Counter(pairwise(new))
    negation_changed = len(_NEGATION.findall(original)) != len(_NEGATION.findall(rewrite))
    foreign_letter = any(c.isalpha() and not c.isascii() for c in set(rewrite) - set(original))
    repeated_phrase = any(count > max(1, old_pairs[pair]) for pair, count in new_pairs.items())
    says_more = _content_words(new) > _content_words(old)
    misquotes = any(quoted not in rewrite for quoted in _QUOTATION.findall(original))
    return negation_changed or foreign_letter or repeated_phrase or says_more or misquotes


def _content_words(sentence: list[str]) -> int:
    return sum(word not in stop_words() for word in sentence)
