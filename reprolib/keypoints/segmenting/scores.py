"""Scores for a segmentation: the poster's (Zelch et al., 2025), and a one-to-one F1.

Counts come a row a text and add up, so that :func:`reprolib.evaluation.bootstrap` takes them.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.evaluation.intervals import ratio
from reprolib.keypoints.segmenting.linking import Linker, Texts, comparable
from reprolib.text import Span
from reprolib.text.encoders import Encoder

Spans = Sequence[Sequence[Span]]
CATEGORIES = ("correct", "incomplete", "impure", "incomplete and impure")
_SIDES = {"segments": "spurious", "statements": "missed"}
_COUNTS = [
    name
    for side, unlinked in _SIDES.items()
    for name in (side, unlinked, *(f"{category} {side}" for category in CATEGORIES))
]


def count_categories(statements: Texts, segments: Texts, matcher: Linker) -> pd.DataFrame:
    """How many statements and segments of each text fall into each of the poster's categories.

    A string takes the category of its first link. One seen in an earlier text is not counted
    again, except as missed or spurious.

    Args:
        statements: For each text, its key statements.
        segments: For each text, what a system found.
        matcher: The :class:`Linker` that links the two.
    """
    rows = []
    seen: dict[str, set[str]] = {side: set() for side in _SIDES}
    for *sides, links in zip(statements, segments, matcher.link(statements, segments), strict=True):
        gold, found = comparable(*sides)
        row: Counter[str] = Counter()
        for side, strings, first in (
            ("statements", gold, {link.statement: link.category for link in reversed(links)}),
            ("segments", found, {link.segment: link.category for link in reversed(links)}),
        ):
            new = [string for string in strings if string not in seen[side]]
            seen[side].update(new)
            row[side], row[_SIDES[side]] = len(new), len(strings) - len(first)
            row.update(f"{first[string]} {side}" for string in new if string in first)
        rows.append([row[name] for name in _COUNTS])
    return pd.DataFrame(rows, columns=_COUNTS, dtype=int)


def poster_scores(counts: pd.DataFrame, *, rounded: bool = False) -> dict[str, float]:
    """Strict and relaxed precision, recall and F1. ``rounded`` rounds first, as the poster does.

    >>> from reprolib.text.encoders import SpellingEncoder
    >>> gold = ["Fines hurt the poor.", "Staff waste their time."]
    >>> counts = count_categories([gold], [[" ".join(gold)]], Linker(encoder=SpellingEncoder()))
    >>> poster_scores(counts)["strict F1"], poster_scores(counts)["relaxed F1"]
    (0.0, 1.0)
    """
    totals = counts[_COUNTS].sum().to_numpy()
    scores: dict[str, float] = {}
    for mode in ("strict", "relaxed"):
        precision, recall = _precision_and_recall(totals, mode, 2 if rounded else 15)
        f1 = round(float(_harmonic(precision, recall)), 2 if rounded else 15)
        scores |= {f"{mode} precision": float(precision), f"{mode} recall": float(recall)}
        scores[f"{mode} F1"] = f1
    return scores


def strict_f1(totals: Array) -> Array:
    """The strict F1 of summed rows of :func:`count_categories`."""
    return _harmonic(*_precision_and_recall(totals, "strict"))


def relaxed_f1(totals: Array) -> Array:
    """The relaxed F1 of summed rows of :func:`count_categories`."""
    return _harmonic(*_precision_and_recall(totals, "relaxed"))


def _precision_and_recall(totals: Array, mode: str, digits: int = 15) -> list[Array]:
    def share(name: str, side: str, empty: float) -> Array:
        part, whole = totals[..., _COUNTS.index(name)], totals[..., _COUNTS.index(side)]
        return ratio(part, whole, empty=empty).round(digits)

    if mode == "strict":
        return [share(f"correct {side}", side, 0) for side in _SIDES]
    return [(1 - share(unlinked, side, 1)).round(digits) for side, unlinked in _SIDES.items()]


def _harmonic(precision: Array, recall: Array) -> Array:
    return ratio(2 * precision * recall, precision + recall, empty=0)


def count_pairs(statements: Spans, segments: Spans) -> pd.DataFrame:
    """Count each text's ``statements``, ``segments`` and their ``pairs``, for the one-to-one F1.

    A segment pairs with a statement if it covers more than half of it and none of another.
    Segments may not overlap, so no statement is found twice.

    >>> gold = [Span(0, 10), Span(20, 30), Span(40, 50)]
    >>> count_pairs([gold], [[Span(0, 15), Span(18, 45)]]).to_dict("records")
    [{'pairs': 1, 'segments': 2, 'statements': 3}]
    """
    rows = []
    for number, (gold, found) in enumerate(zip(statements, segments, strict=True)):
        ends = sorted((segment.start, segment.end) for segment in found)
        if any(end > start for (_, end), (start, _) in pairwise(ends)):
            raise InputError(f"the segments of text {number} overlap, so they are no segmentation")
        pairs = 0
        for segment in found:
            shared = [min(k.end, segment.end) - max(k.start, segment.start) for k in gold]
            touched = [n / (k.end - k.start) for n, k in zip(shared, gold, strict=True) if n > 0]
            pairs += len(touched) == 1 and touched[0] > 0.5
        rows.append((pairs, len(found), len(gold)))
    return pd.DataFrame(rows, columns=["pairs", "segments", "statements"], dtype=int)


def one_to_one_f1(totals: Array | pd.Series) -> Array:
    """Twice the pairs, over segments plus statements, from summed rows of :func:`count_pairs`."""
    pairs, segments, statements = np.moveaxis(np.asarray(totals), -1, 0)
    return ratio(2 * pairs, segments + statements, empty=0)


def jaccard_agreement(
    first: Sequence[Collection[Hashable]], second: Sequence[Collection[Hashable]]
) -> float:
    """Statements chosen by both annotators over those chosen by either, averaged over texts.

    A text in which neither chose any is left out, and with no other text the result is NaN.

    >>> jaccard_agreement([{1, 2}, {7}], [{2}, {7}])
    0.75
    """
    pairs = [(set(a), set(b)) for a, b in zip(first, second, strict=True) if a or b]
    return float(ratio(sum(len(a & b) / len(a | b) for a, b in pairs), len(pairs)))


def covered_key_points(
    texts: Sequence[str], key_points: Sequence[str], *, encoder: Encoder, threshold: float
) -> set[str]:
    """Each text covers its most similar key point, if their cosine is above ``threshold``."""
    if not len(texts) or not len(key_points):
        return set()
    cosines = encoder(texts) @ encoder(key_points).T
    return {key_points[row.argmax()] for row in cosines if row.max() > threshold}


def count_coverage(
    statements: Texts, segments: Texts, key_points: Texts, *, encoder: Encoder, threshold: float
) -> pd.DataFrame:
    """For each topic, the key points that its statements cover, and how many its segments keep.

    Coverage is the sum of ``kept`` over the sum of ``covered``. It has no precision term.

    Args:
        statements: For each topic, its key statements.
        segments: For each topic, what a system found.
        key_points: For each topic, its key points.
        encoder: Turns texts into unit vectors.
        threshold: A text covers its most similar key point if their cosine is above this.
    """
    texts = [text for side in (statements, segments, key_points) for own in side for text in own]
    vectors = dict(zip(texts, encoder(texts), strict=True))  # in one call, on all cores

    def look_up(own: Sequence[str]) -> Array:
        return np.array([vectors[text] for text in own])

    rows = []
    for gold, found, points in zip(statements, segments, key_points, strict=True):
        wanted = covered_key_points(gold, points, encoder=look_up, threshold=threshold)
        reached = covered_key_points(found, points, encoder=look_up, threshold=threshold)
        rows.append((len(wanted & reached), len(wanted)))
    return pd.DataFrame(rows, columns=["kept", "covered"], dtype=int)
