"""Every coefficient at once: overall, for each label and for each pair, with intervals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from reprolib.agreement.coefficients import NAMES, nominal_coefficients, ordered_alpha, pairings
from reprolib.agreement.cohen import ONE_LABEL, penalty_matrix
from reprolib.agreement.pairs import MOST_RESAMPLED_CELLS, Pairs, affordable
from reprolib.agreement.ratings import Coded, encode, estimates
from reprolib.arrays import Array
from reprolib.errors import InputError

MEASURES = ("cohen_kappa", *NAMES)
ENDS = ["value", "low", "high"]
_FEW = 10  # documents for an interval, or shared items for a pair's kappa


@dataclass(frozen=True)
class Agreement:
    """Each table has the columns ``value``, ``low`` and ``high``; what is undefined is NaN."""

    items: int
    annotators: int
    dropped: int  # items with fewer than two ratings
    disputed: int  # items with more than one label
    unit: str  # what the items are, such as "sentences"
    resampled: str  # "documents" or "items"
    weights: str | None
    thin_pairs: bool  # most pairs share so few items that their mean kappa misleads
    overall: pd.DataFrame  # a row a measure; Cohen's kappa is the mean over pairs
    per_label: pd.DataFrame  # a row a label and measure: that label against the rest
    per_pair: pd.DataFrame  # Cohen's kappa, with first, second, items and observed
    label_counts: pd.Series
    confusion: pd.DataFrame
    notes: tuple[str, ...]  # what was dropped, and why a number is undefined or unreliable


def measure_agreement(
    ratings: pd.DataFrame,
    *,
    labels: Sequence[Any] | None = None,
    order: Sequence[Any] | None = None,
    weights: str | None = None,
    samples: int = 1000,
    random_state: int = 0,
) -> Agreement:
    """Measure agreement, with 95% intervals from a bootstrap over documents.

    ``labels`` chooses the rows of ``per_label``, and never which items count. With an ``order``,
    overall kappa is weighted (``weights`` is "linear" unless "quadratic") and alpha is ordinal.

    >>> ratings = pd.DataFrame(
    ...     {"item": [*range(6)] * 2, "annotator": [*"aaaaaabbbbbb"], "label": [*"IINRRNINIRNN"]}
    ... )
    >>> found = measure_agreement(ratings, labels=["I", "R"])
    >>> print(found.overall.value["cohen_kappa"], found.per_label.value["I", "cohen_kappa"])
    0.25 0.25
    """
    coded = encode(ratings, order=order)
    size = len(coded.labels)
    if unknown := [label for label in labels or () if label not in coded.labels]:
        raise InputError(f"the label {unknown[0]!r} is not among {coded.labels}")
    weights = weights or ("linear" if order is not None else None)
    penalties = penalty_matrix(size, weights, order) if weights else None
    pairs = Pairs(coded, penalties) if affordable(coded) else None

    means, per_pair = _cohen(coded, pairs, samples, random_state)
    found = np.hstack([means[:, None], nominal_coefficients(coded, samples, random_state)])
    if order is not None:
        alpha = ordered_alpha(coded, "ordinal", samples, random_state)
        found[0, MEASURES.index("krippendorff_alpha")] = alpha
    index = pd.MultiIndex.from_product([coded.labels, MEASURES], names=["label", "measure"])
    per_label = pd.DataFrame(found[1:].reshape(-1, 3), index=index, columns=ENDS)
    return Agreement(
        items=len(coded.case),
        annotators=len(coded.annotators),
        dropped=coded.dropped,
        disputed=int((np.diff(coded.votes.indptr) > 1).sum()),
        unit=ratings.attrs.get("unit", "items"),
        weights=weights,
        thin_pairs=_thin(per_pair, coded),
        resampled="documents" if 1 < len(coded.documents) < len(coded.case) else "items",
        overall=pd.DataFrame(found[0], index=pd.Index(MEASURES, name="measure"), columns=ENDS),
        per_label=per_label.loc[list(dict.fromkeys(labels))] if labels else per_label,
        per_pair=per_pair,
        label_counts=pd.Series(np.bincount(coded.label, minlength=size), index=coded.labels),
        confusion=_confusion(coded),
        notes=(*ratings.attrs.get("notes", ()), *_notes(coded, pairs, per_pair, ratings)),
    )


def confusion(ratings: pd.DataFrame, *, between: tuple[Any, Any] | None = None) -> pd.DataFrame:
    """How often one annotator gave the row's label where another gave the column's.

    Over all annotators, each pair counts in both directions, so the table is symmetric.
    ``between`` names two annotators: the first has the rows and the second the columns.

    >>> ratings = pd.DataFrame(
    ...     {"item": [1, 2, 3] * 2, "annotator": list("aaabbb"), "label": list("IRRIRI")}
    ... )
    >>> confusion(ratings, between=("a", "b"))
       I  R
    I  1  0
    R  1  1
    """
    if between is None:
        return _confusion(encode(ratings))
    coded = encode(ratings[ratings["annotator"].isin(between)])
    first = coded.annotator == coded.annotators.index(between[0])
    table = np.zeros((len(coded.labels),) * 2, dtype=int)
    np.add.at(table, (coded.label[first], coded.label[~first]), 1)
    return pd.DataFrame(table, index=coded.labels, columns=coded.labels)


def _confusion(coded: Coded) -> pd.DataFrame:
    items = len(coded.case)
    table = pairings(coded, np.ones(items), np.zeros(items, dtype=int))[0]
    return pd.DataFrame(table.astype(int), index=coded.labels, columns=coded.labels)


def _cohen(
    coded: Coded, pairs: Pairs | None, samples: int, random_state: int
) -> tuple[Array, pd.DataFrame]:
    """The means over pairs, overall and then by label, and the table of pairs."""
    count = len(coded.labels) + 1
    if pairs is None:
        columns = ["first", "second", "items", "observed", *ENDS]
        return np.full((count, 3), np.nan), pd.DataFrame(columns=columns)
    found = estimates(
        pairs.batch_counts(samples, random_state),
        lambda counts: np.hstack([pairs.means(counts), pairs.kappas(counts)]),
        samples=samples,
        random_state=random_state,
    )
    names = pd.Index(coded.annotators)
    table = pd.DataFrame(
        {
            "first": names[pairs.first],
            "second": names[pairs.second],
            "items": pairs.shared(pairs.totals).astype(int),
            "observed": pairs.observed(pairs.totals),
        }
        | dict(zip(ENDS, found[count:].T, strict=True))
    )
    return found[:count], table


def _thin(per_pair: pd.DataFrame, coded: Coded) -> bool:
    return len(per_pair) > 1 and bool(per_pair["items"].median() < _FEW <= len(coded.case))


def _notes(
    coded: Coded, pairs: Pairs | None, per_pair: pd.DataFrame, ratings: pd.DataFrame
) -> Iterator[str]:
    if coded.dropped:
        yield f"Items dropped for having fewer than two ratings: {coded.dropped:,}."
    if absent := ratings["annotator"].nunique() - len(coded.annotators):
        yield f"Annotators dropped for sharing no item with another: {absent:,}."
    if coded.label.min() == coded.label.max():
        yield (
            f"Kappa and alpha are undefined: every rating is {coded.labels[coded.label[0]]!r}, "
            "so chance alone explains the observed agreement of 1."
        )
    elif undefined := int(per_pair["value"].isna().sum()):
        yield f"Pairs left out of the mean kappa, undefined as {ONE_LABEL}: {undefined:,}."
    if pairs is None:
        yield "Cohen's kappa is left out: there are too many annotators on each item. Read alpha."
    elif len(pairs.cells) > MOST_RESAMPLED_CELLS:
        yield "Cohen's kappa has no interval: there are too many pairs and labels. Read alpha."
    if _thin(per_pair, coded):
        yield f"Most pairs share fewer than {_FEW} items, which biases the mean kappa. Read alpha."
    if len(coded.documents) == 1 and len(coded.case) > 1:
        yield "With one document, intervals resample items, and say nothing of other documents."
    elif 1 < len(coded.documents) < min(_FEW, len(coded.case)):
        yield f"Intervals rest on only {len(coded.documents)} documents, and may be too narrow."
