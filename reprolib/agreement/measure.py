"""Every coefficient at once: overall, for each label and for each pair, with intervals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from reprolib.agreement.coefficients import (
    COEFFICIENTS,
    coincidences,
    nominal_coefficients,
    ordered_alpha,
)
from reprolib.agreement.cohen import ONE_LABEL, penalty_matrix
from reprolib.agreement.pairs import MOST_RESAMPLED_CELLS, Pairs, against_the_others, within_limits
from reprolib.agreement.ratings import Encoded, distinct_ratings, encode
from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.evaluation import Estimate, bootstrap_many

MEASURES = ("cohen_kappa", *COEFFICIENTS)
_FEW = 10  # documents for an interval, or shared items for a pair's kappa


@dataclass(frozen=True)
class Agreement:
    """Each table has a ``value``, most with ``low`` and ``high``; what is undefined is NaN."""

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
    per_annotator: pd.DataFrame  # kappa against the others, with items and observed; no interval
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

    Args:
        ratings: A row for each label given: ``item``, ``annotator``, ``label``, maybe ``document``.
        labels: The rows of ``per_label``. It never changes which items count.
        order: The labels from lowest to highest. Overall kappa is then weighted, and alpha ordinal.
        weights: "linear", the default with an order, or "quadratic".
        samples: The number of resamples; 0 gives no intervals.
        random_state: The seed of the bootstrap.

    >>> ratings = pd.DataFrame(
    ...     {"item": [*range(6)] * 2, "annotator": [*"aaaaaabbbbbb"], "label": [*"IINRRNINIRNN"]}
    ... )
    >>> found = measure_agreement(ratings, labels=["I", "R"])
    >>> print(found.overall.value["cohen_kappa"], found.per_label.value["I", "cohen_kappa"])
    0.25 0.25
    """
    encoded = encode(ratings, order=order)
    size = len(encoded.labels)
    nested = _nested_labels(encoded, ratings)
    if unknown := [label for label in labels or () if label not in [*encoded.labels, *nested]]:
        raise InputError(f"the label {unknown[0]!r} is not among {encoded.labels}")
    weights = weights or ("linear" if order is not None else None)
    penalties = penalty_matrix(size, weights, order) if weights else None
    pairs = Pairs(encoded, penalties) if within_limits(encoded) else None

    means, per_pair = _cohen(encoded, pairs, samples, random_state)
    found = np.hstack([means[:, None], nominal_coefficients(encoded, samples, random_state)])
    if order is not None:
        alpha = ordered_alpha(encoded, "ordinal", samples, random_state)
        found[0, MEASURES.index("krippendorff_alpha")] = alpha
    index = pd.MultiIndex.from_product([encoded.labels, MEASURES], names=["label", "measure"])
    per_label = pd.DataFrame(found[1:].reshape(-1, 3), index=index, columns=Estimate._fields)
    counts = pd.Series(np.bincount(encoded.label, minlength=size), index=encoded.labels)
    for label, rows in nested.items():
        covered = np.array(encoded.labels, dtype=object)[encoded.label] == label
        covered[rows] = True
        counts[label] = covered.sum()
        alone = replace(encoded, label=covered.astype(int), labels=[False, True])
        cohen, _ = _cohen(alone, Pairs(alone) if pairs else None, samples, random_state)
        estimates = [cohen[-1], *nominal_coefficients(alone, samples, random_state)[-1]]
        for measure, estimate in zip(MEASURES, estimates, strict=True):
            per_label.loc[(label, measure), :] = estimate
    return Agreement(
        items=len(encoded.case),
        annotators=len(encoded.annotators),
        dropped=encoded.dropped,
        disputed=int((np.diff(encoded.votes.indptr) > 1).sum()),
        unit=ratings.attrs.get("unit", "items"),
        weights=weights,
        thin_pairs=_share_few_items(per_pair, encoded),
        resampled="documents" if 1 < len(encoded.documents) < len(encoded.case) else "items",
        overall=pd.DataFrame(
            found[0], index=pd.Index(MEASURES, name="measure"), columns=Estimate._fields
        ),
        per_label=per_label.loc[list(dict.fromkeys(labels))] if labels else per_label,
        per_pair=per_pair,
        per_annotator=against_the_others(encoded, penalties),
        label_counts=counts,
        confusion=_confusion(encoded),
        notes=(*ratings.attrs.get("notes", ()), *_notes(encoded, pairs, per_pair, ratings)),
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
    encoded = encode(ratings[ratings["annotator"].isin(between)])
    first = encoded.annotator == encoded.annotators.index(between[0])
    table = np.zeros((len(encoded.labels),) * 2, dtype=int)
    np.add.at(table, (encoded.label[first], encoded.label[~first]), 1)
    return pd.DataFrame(table, index=encoded.labels, columns=encoded.labels)


def _nested_labels(encoded: Encoded, ratings: pd.DataFrame) -> dict[Any, list[int]]:
    """For each label, the encoded ratings on which an inner span's label hides it."""
    hidden: dict[Any, list[int]] = {}
    if "outer" in ratings:
        for row, labels in enumerate(distinct_ratings(ratings)[0]["outer"].iloc[encoded.rows]):
            for label in labels if isinstance(labels, tuple) else ():
                hidden.setdefault(label, []).append(row)
    return hidden


def _confusion(encoded: Encoded) -> pd.DataFrame:
    items = len(encoded.case)
    table = coincidences(encoded, np.ones(items), np.zeros(items, dtype=int))[0]
    return pd.DataFrame(table.astype(int), index=encoded.labels, columns=encoded.labels)


def _cohen(
    encoded: Encoded, pairs: Pairs | None, samples: int, random_state: int
) -> tuple[Array, pd.DataFrame]:
    """The means over pairs, overall and then by label, and the table of pairs."""
    count = len(encoded.labels) + 1
    if pairs is None:
        columns = ["first", "second", "items", "observed", *Estimate._fields]
        return np.full((count, 3), np.nan), pd.DataFrame(columns=columns)
    found = bootstrap_many(
        pairs.batch_counts(samples, random_state),
        lambda counts: np.hstack([pairs.means(counts), pairs.kappas(counts)]),
        samples=samples,
        random_state=random_state,
    )
    names = pd.Index(encoded.annotators)
    table = pd.DataFrame(
        {
            "first": names[pairs.first],
            "second": names[pairs.second],
            "items": pairs.shared(pairs.totals).astype(int),
            "observed": pairs.observed(pairs.totals),
        }
        | dict(zip(Estimate._fields, found[count:].T, strict=True))
    )
    return found[:count], table


def _share_few_items(per_pair: pd.DataFrame, encoded: Encoded) -> bool:
    return len(per_pair) > 1 and bool(per_pair["items"].median() < _FEW <= len(encoded.case))


def _notes(
    encoded: Encoded, pairs: Pairs | None, per_pair: pd.DataFrame, ratings: pd.DataFrame
) -> Iterator[str]:
    if encoded.dropped:
        yield f"Items dropped for having fewer than two ratings: {encoded.dropped:,}."
    if "outer" in ratings:
        yield "Spans nest. Per label, a word counts for each; elsewhere, for its shortest span's."
    if absent := ratings["annotator"].nunique() - len(encoded.annotators):
        yield f"Annotators dropped for sharing no item with another: {absent:,}."
    if encoded.label.min() == encoded.label.max():
        yield (
            f"Kappa and alpha are undefined: every rating is {encoded.labels[encoded.label[0]]!r}, "
            "so chance alone explains the observed agreement of 1."
        )
    elif undefined := int(per_pair["value"].isna().sum()):
        yield f"Pairs left out of the mean kappa, undefined as {ONE_LABEL}: {undefined:,}."
    if pairs is None:
        yield "Cohen's kappa is left out: there are too many annotators on each item. Read alpha."
    elif len(pairs.cells) > MOST_RESAMPLED_CELLS:
        yield "Cohen's kappa has no interval: there are too many pairs and labels. Read alpha."
    if _share_few_items(per_pair, encoded):
        yield f"Most pairs share fewer than {_FEW} items, which biases the mean kappa. Read alpha."
    if len(encoded.documents) == 1 and len(encoded.case) > 1:
        yield "With one document, intervals resample items, and say nothing of other documents."
    elif 1 < len(encoded.documents) < min(_FEW, len(encoded.case)):
        yield f"Intervals rest on only {len(encoded.documents)} documents, and may be too narrow."
