"""What a team needs in order to settle its labels: the majority, the ties and the disputes."""

import numpy as np
import pandas as pd

from reprolib.agreement.ratings import distinct_ratings
from reprolib.arrays import Array
from reprolib.evaluation.intervals import case_codes, ratio

_DESCRIPTION = ("item", "document", "text", "start", "end")


def consensus(ratings: pd.DataFrame) -> pd.DataFrame:
    """The label with the most votes for each item, in the order in which items first appear.

    No tie is broken: its ``label`` is missing, ``tie`` is true, and ``tied`` names the leaders.

    >>> ratings = pd.DataFrame(
    ...     {"item": [1, 1, 1, 2, 2], "annotator": list("abcab"), "label": list("IIRCR")}
    ... )
    >>> consensus(ratings)
       item label  votes  ratings    tie   tied
    0     1     I      2        3  False
    1     2   NaN      1        2   True  C | R
    """
    _, _, items, votes = _tally(ratings)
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

    ``labels`` maps each label to those who gave it. Where there is text, ``before`` and ``after``
    hold that of the ``context`` neighbouring items in the same document. ``join_runs`` makes one
    row of neighbours that everyone labelled alike, as suits words.

    >>> ratings = pd.DataFrame(
    ...     {"item": [1, 1, 1, 2, 2], "annotator": list("abcab"), "label": list("IIRCR")}
    ... )
    >>> disagreements(ratings).round(2)
       item  disagreement                         labels
    0     2          1.00       {'C': ['a'], 'R': ['b']}
    1     1          0.67  {'I': ['a', 'b'], 'R': ['c']}
    """
    given, item, items, votes = _tally(ratings)
    raters = np.bincount(item)
    clashes = raters**2 - np.bincount(votes["item"], votes["count"] ** 2)
    share = ratio(clashes, raters * (raters - 1), empty=0)
    case = case_codes(items["document"]) if "document" in items else np.arange(len(items))
    reading = np.argsort(case, kind="stable")  # the items, a document at a time
    opens = _opens_run(given, item, case, reading) if join_runs else np.ones(len(items), bool)
    starts = np.flatnonzero(opens)
    ends, heads = np.append(starts[1:], len(items)), reading[starts]
    runs = np.lexsort((starts - ends, -clashes[heads], -share[heads]))
    runs = runs[: np.count_nonzero(clashes[heads])][:limit]
    worst = heads[runs]
    chosen: dict[int, dict[object, list[object]]] = {number: {} for number in worst.tolist()}
    rows = np.isin(item, worst)
    for number, annotator, label in zip(
        item[rows].tolist(), given["annotator"][rows], given["label"][rows], strict=True
    ):
        chosen[number].setdefault(label, []).append(annotator)
    found = items.iloc[worst].assign(
        disagreement=share[worst],
        labels=[dict(sorted(by.items(), key=lambda vote: -len(vote[1]))) for by in chosen.values()],
    )
    if "text" in items:
        cases, texts = case[reading], items["text"].fillna("").to_numpy()[reading]

        def passages(first: Array, last: Array) -> list[str]:
            near = map(slice, first.clip(min=0), last)
            return [
                " ".join(texts[span][cases[span] == own]).strip()
                for span, own in zip(near, case[worst], strict=True)
            ]

        first, last = starts[runs], ends[runs]
        found = found.assign(
            text=passages(first, last),
            before=passages(first - context, first),
            after=passages(last, last + context),
        )
    if "end" in items:
        found["end"] = items["end"].to_numpy()[reading[ends[runs] - 1]]
    return found.reset_index(drop=True)


def _tally(ratings: pd.DataFrame) -> tuple[pd.DataFrame, Array, pd.DataFrame, pd.DataFrame]:
    """The ratings, the number of each one's item, the items, and the votes for their labels."""
    given, item = distinct_ratings(ratings)
    item = case_codes(item)
    described = given[[name for name in _DESCRIPTION if name in given]]
    items = described.iloc[np.unique(item, return_index=True)[1]].reset_index(drop=True)
    votes = pd.DataFrame({"item": item, "label": given["label"].to_numpy()})
    return given, item, items, votes.groupby(["item", "label"]).size().reset_index(name="count")


def _opens_run(given: pd.DataFrame, item: Array, case: Array, reading: Array) -> Array:
    """For each item in reading order, whether its document or anyone's label is not the last's."""
    hashes = pd.util.hash_pandas_object(given[["annotator", "label"]], index=False).to_numpy()
    pattern = np.zeros(len(case), dtype=np.uint64)
    np.add.at(pattern, item, hashes * (hashes >> np.uint64(32)))  # a sum that no swap leaves equal
    changes = (np.diff(pattern[reading]) != 0) | (np.diff(case[reading]) != 0)
    return np.append(True, changes)
