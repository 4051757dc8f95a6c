"""What a team needs in order to settle its labels: the majority, the ties and the disputes."""

import numpy as np
import pandas as pd
from scipy import sparse

from reprolib.agreement.ratings import distinct_ratings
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
    ratings: pd.DataFrame, *, context: int = 1, join_runs: bool = False, limit: int | None = None
) -> pd.DataFrame:
    """The disputed items, worst first: by the share of pairs who differ, then by their number.

    The column ``labels`` maps each label to those who gave it.

    Args:
        ratings: As for ``measure_agreement``, perhaps with ``text``.
        context: How many neighbours in the document give their text to ``before`` and ``after``.
        join_runs: Make one row of neighbours that each annotator labelled alike, as suits words.
        limit: The most rows to give.

    >>> ratings = pd.DataFrame(
    ...     {"item": [1, 1, 1, 2, 2], "annotator": list("abcab"), "label": list("IIRCR")}
    ... )
    >>> disagreements(ratings).round(2)
       item  disagreement                         labels
    0     2          1.00       {'C': ['a'], 'R': ['b']}
    1     1          0.67  {'I': ['a', 'b'], 'R': ['c']}
    """
    given, item = distinct_ratings(ratings)
    document = case_codes(given.get("document", item))
    reading_order = np.argsort(document, kind="stable")
    given = given.iloc[reading_order]
    item, items, votes = _tally(given, item[reading_order])
    document = case_codes(items["document"]) if "document" in items else np.arange(len(items))

    raters = np.bincount(item)
    disagreeing_pairs = raters**2 - np.bincount(votes["item"], votes["count"] ** 2)
    share = ratio(disagreeing_pairs, raters * (raters - 1), empty=0)
    # A row of the result is a run of items, from its start up to its stop.
    starts = _run_starts(given, item, document) if join_runs else np.arange(len(items))
    stops = np.append(starts[1:], len(items))
    worst_first = np.lexsort((starts - stops, -disagreeing_pairs[starts], -share[starts]))
    shown = worst_first[: np.count_nonzero(share[starts])][:limit]
    starts, stops = starts[shown], stops[shown]

    found = items.iloc[starts].assign(
        disagreement=share[starts], labels=_voters(given, item, starts)
    )
    if "text" in items:
        texts = items["text"].fillna("").to_numpy()
        document_start = np.searchsorted(document, document[starts])
        document_stop = np.searchsorted(document, document[starts], side="right")
        found["text"] = _passages(texts, starts, stops)
        found["before"] = _passages(texts, np.maximum(starts - context, document_start), starts)
        found["after"] = _passages(texts, stops, np.minimum(stops + context, document_stop))
    if "end" in items:
        found["end"] = items["end"].to_numpy()[stops - 1]
    return found.reset_index(drop=True)


def _tally(given: pd.DataFrame, item: Array) -> tuple[Array, pd.DataFrame, pd.DataFrame]:
    """Each rating's item, numbered in order of appearance; the items; and their labels' votes."""
    item = case_codes(item)
    described = given[[name for name in _DESCRIPTION if name in given]]
    items = described.iloc[np.unique(item, return_index=True)[1]].reset_index(drop=True)
    votes = pd.DataFrame({"item": item, "label": given["label"].to_numpy()})
    return item, items, votes.groupby(["item", "label"]).size().reset_index(name="count")


def _run_starts(given: pd.DataFrame, item: Array, document: Array) -> Array:
    """The items that open a document, or on which someone's label differs from the item before."""
    annotator, label = case_codes(given["annotator"]), case_codes(given["label"])
    table = sparse.csr_array((label + 1, (item, annotator)))  # 0 is for no rating
    relabelled = (table[1:] != table[:-1]).sum(axis=1) > 0
    return np.flatnonzero(np.append(True, relabelled | (document[1:] != document[:-1])))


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
