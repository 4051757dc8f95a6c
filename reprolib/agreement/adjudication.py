"""What a team needs in order to settle its labels: the majority, the ties and the disputes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from reprolib.agreement.cohen import penalty_matrix
from reprolib.agreement.ratings import distinct_ratings, encode_labels
from reprolib.arrays import Array
from reprolib.evaluation.intervals import case_codes, ratio

_DESCRIPTION = ("item", "document", "text", "start", "end")


def consensus(ratings: pd.DataFrame) -> pd.DataFrame:
    """The label with the most votes for each item of the ``ratings``, in order of appearance.

    No tie is broken: its ``label`` is missing, ``tie`` is true, and ``tied`` names the leaders.

    >>> ratings = pd.DataFrame(
    ...     {"item": [1, 1, 1, 2, 2], "annotator": list("abcab"), "label": list("IIRCR")}
    ... )
    >>> consensus(ratings)
       item label  votes  ratings    tie   tied
    0     1     I      2        3  False
    1     2   NaN      1        2   True  C | R
    """
    _, items, votes = _tally(*distinct_ratings(ratings))
    most = votes.groupby("item")["count"].transform("max")
    leaders = votes[votes["count"] == most]
    first = leaders.drop_duplicates("item").reset_index(drop=True)
    tie = np.bincount(leaders["item"]) > 1
    names: dict[int, str] = {}
    tied = leaders[tie[leaders["item"]]]
    for item, label in zip(tied["item"].tolist(), tied["label"].tolist(), strict=True):
        names[item] = f"{names[item]} | {label}" if item in names else str(label)
    return items.assign(
        label=first["label"].mask(tie),
        votes=first["count"],
        ratings=np.bincount(votes["item"], votes["count"]).astype(int),
        tie=tie,
        tied=[names.get(item, "") for item in range(len(items))],
    )


def disagreements(
    ratings: pd.DataFrame,
    *,
    context: int = 1,
    join_runs: bool = False,
    limit: int | None = None,
    order: Sequence[Any] | None = None,
    weights: str = "linear",
) -> pd.DataFrame:
    """The disputed items, worst first: by the share of pairs who differ, then by their number.

    The column ``labels`` maps each label to those who gave it. Items are neighbours where their
    names end in consecutive numbers, since the order of rows proves nothing.

    Args:
        ratings: As for ``measure_agreement``, perhaps with ``text``.
        context: How many neighbours in the document give their text to ``before`` and ``after``.
        join_runs: Make one row of neighbours that each annotator labelled alike, as suits words.
        limit: The most rows to give.
        order: The labels from lowest to highest. Those furthest apart then come first.
        weights: "linear" or "quadratic": how that distance is measured.

    >>> ratings = pd.DataFrame(
    ...     {"item": [1, 1, 1, 2, 2], "annotator": list("abcab"), "label": list("IIRCR")}
    ... )
    >>> disagreements(ratings).round(2)
       item  disagreement                         labels
    0     2          1.00       {'C': ['a'], 'R': ['b']}
    1     1          0.67  {'I': ['a', 'b'], 'R': ['c']}
    """
    given, item = distinct_ratings(ratings)
    item, passage = _reading_order(given, item)
    by_item = np.argsort(item, kind="stable")
    given = given.iloc[by_item]
    item, items, votes = _tally(given, item[by_item])

    raters = np.bincount(item)
    disagreeing_pairs = raters**2 - np.bincount(votes["item"], votes["count"] ** 2)
    share = ratio(disagreeing_pairs, raters * (raters - 1), empty=0)
    distance = share
    if order is not None:
        table = sparse.csr_array(
            (votes["count"], (votes["item"], encode_labels(votes["label"], order)[0])),
            shape=(len(items), len(order)),
        )
        penalties = table.multiply(table @ penalty_matrix(len(order), weights, order)).sum(axis=1)
        distance = ratio(penalties, raters * (raters - 1), empty=0)
    # A row of the result is a run of items, from its start up to its stop.
    starts = _run_starts(given, item, passage) if join_runs else np.arange(len(items))
    stops = np.append(starts[1:], len(items))
    worst_first = np.lexsort((starts - stops, -disagreeing_pairs[starts], -distance[starts]))
    shown = worst_first[: np.count_nonzero(share[starts])][:limit]
    starts, stops = starts[shown], stops[shown]

    found = items.iloc[starts].assign(
        disagreement=share[starts], labels=_voters(given, item, starts)
    )
    if "text" in items:
        texts = items["text"].fillna("").to_numpy()
        first = np.searchsorted(passage, passage[starts])
        last = np.searchsorted(passage, passage[starts], side="right")
        found["text"] = _passages(texts, starts, stops)
        found["before"] = _passages(texts, np.maximum(starts - context, first), starts)
        found["after"] = _passages(texts, stops, np.minimum(stops + context, last))
    if "end" in items:
        found["end"] = items["end"].to_numpy()[stops - 1]
    return found.reset_index(drop=True)


def _reading_order(given: pd.DataFrame, item: Array) -> tuple[Array, Array]:
    """Each rating's item, numbered in reading order; and each item's unbroken passage."""
    item = case_codes(item)
    items = given.iloc[np.unique(item, return_index=True)[1]]
    names = items["item"].astype(str).tolist()
    stems = [name.rstrip("0123456789") for name in names]
    endings = [name[len(stem) :] for name, stem in zip(names, stems, strict=True)]
    number = np.array([int(ending) if 0 < len(ending) < 10 else -2 for ending in endings])
    document = case_codes(items["document"]) if "document" in items else np.arange(len(items))
    stem = case_codes(stems)
    order = np.lexsort((number, stem, document))
    steps = np.diff([document[order], stem[order], number[order]])
    follows = (steps.T == (0, 0, 1)).all(axis=1)
    return np.argsort(order)[item], np.append(0, np.cumsum(~follows))


def _tally(given: pd.DataFrame, item: Array) -> tuple[Array, pd.DataFrame, pd.DataFrame]:
    """Each rating's item, numbered in order of appearance; the items; and their labels' votes."""
    item = case_codes(item)
    described = given[[name for name in _DESCRIPTION if name in given]]
    items = described.iloc[np.unique(item, return_index=True)[1]].reset_index(drop=True)
    votes = pd.DataFrame({"item": item, "label": given["label"].to_numpy()})
    return item, items, votes.groupby(["item", "label"]).size().reset_index(name="count")


def _run_starts(given: pd.DataFrame, item: Array, passage: Array) -> Array:
    """The items that open a passage, or on which someone's label differs from the item before."""
    annotator, label = case_codes(given["annotator"]), case_codes(given["label"])
    table = sparse.csr_array((label + 1, (item, annotator)))  # 0 is for no rating
    relabelled = (table[1:] != table[:-1]).sum(axis=1) > 0
    return np.flatnonzero(np.append(True, relabelled | (passage[1:] != passage[:-1])))


def _voters(given: pd.DataFrame, item: Array, wanted: Array) -> list[dict[object, list[object]]]:
    """For each wanted item, who gave each label, with the commonest label first."""
    voters: dict[int, dict[object, list[object]]] = {number: {} for number in wanted.tolist()}
    rows = np.isin(item, wanted)
    for number, annotator, label in zip(
        item[rows].tolist(), given["annotator"][rows], given["label"][rows], strict=True
    ):
        voters[number].setdefault(label, []).append(annotator)
    return [dict(sorted(own.items(), key=lambda vote: -len(vote[1]))) for own in voters.values()]


def _passages(texts: Array, starts: Array, stops: Array) -> list[str]:
    return [" ".join(texts[start:stop]).strip() for start, stop in zip(starts, stops, strict=True)]
