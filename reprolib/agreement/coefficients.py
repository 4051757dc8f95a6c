"""Coefficients for any number of annotators, who need not all rate every item.

Each is one minus observed over expected disagreement. They differ in what they expect of chance.
Items with a single rating say nothing about agreement, and all of them leave those out.
``ratings``, ``samples`` and ``random_state`` are as for ``measure_agreement``.

>>> ratings = pd.DataFrame({"item": [1, 2, 3] * 2, "annotator": [*"aaabbb"], "label": [*"IRCIRR"]})
>>> [round(measure(ratings).value, 3) for measure in (fleiss_kappa, gwet_ac1, krippendorff_alpha)]
[0.455, 0.52, 0.545]
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from reprolib.agreement.ratings import Encoded, encode, sum_by
from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.evaluation import Estimate, bootstrap_many, ratio

COEFFICIENTS = ("observed", "fleiss_kappa", "krippendorff_alpha", "gwet_ac1")


def fleiss_kappa(ratings: pd.DataFrame, *, samples: int = 1000, random_state: int = 0) -> Estimate:
    """Fleiss' (1971) kappa: chance draws from the labels of all annotators together."""
    return _overall("fleiss_kappa", ratings, samples, random_state)


def gwet_ac1(ratings: pd.DataFrame, *, samples: int = 1000, random_state: int = 0) -> Estimate:
    """Gwet's (2008) AC1: chance agreement shrinks, not grows, as one label comes to dominate."""
    return _overall("gwet_ac1", ratings, samples, random_state)


def krippendorff_alpha(
    ratings: pd.DataFrame,
    *,
    level: str = "nominal",
    order: Sequence[Any] | None = None,
    samples: int = 1000,
    random_state: int = 0,
) -> Estimate:
    """Krippendorff's (1970) alpha, at the level "nominal", "ordinal" or "interval".

    The last two need the labels' ``order``, and "interval" needs labels that are numbers.
    """
    if level == "nominal":
        return _overall("krippendorff_alpha", ratings, samples, random_state)
    if level not in ("ordinal", "interval"):
        raise InputError(f"the level is 'nominal', 'ordinal' or 'interval', not {level!r}")
    if order is None:
        raise InputError(f"the {level} level needs the order of the labels, from lowest to highest")
    encoded = encode(ratings, order=order)
    return Estimate(*ordered_alpha(encoded, level, samples, random_state).tolist())


def nominal_coefficients(encoded: Encoded, samples: int, random_state: int) -> Array:
    """The estimates of ``COEFFICIENTS``: overall first, then for each label against the rest."""
    votes = encoded.votes
    raters = votes.sum(axis=1)[:, None]
    # Ordered pairs of ratings of one item in which the first has the label and the second has not.
    disagreeing = votes.multiply(raters).tocsr() - votes.multiply(votes)
    parts = (
        votes.multiply(1 / raters),  # Fleiss and Gwet give each item one vote
        disagreeing.multiply(1 / (raters * (raters - 1))),
        votes,  # Krippendorff gives each rating one
        disagreeing.multiply(1 / (raters - 1)),
    )
    batches = encoded.batches(random_state)
    counts = np.stack([sum_by(batches, part).toarray() for part in parts], axis=1)
    return bootstrap_many(counts, _nominal, samples=samples, random_state=random_state)


def ordered_alpha(encoded: Encoded, level: str, samples: int, random_state: int) -> Array:
    """The estimate of alpha where some labels lie closer together than others."""
    numbers = pd.to_numeric(pd.Series(encoded.labels), errors="coerce").to_numpy(float)
    if level == "interval" and np.isnan(numbers).any():
        raise InputError("the interval level needs labels that are numbers")

    def alpha(tables: Array) -> Array:
        uses = tables.sum(axis=-1)
        # An ordinal label lies at the middle rank of the ratings that have it.
        positions = uses.cumsum(axis=-1) - uses / 2 if level == "ordinal" else numbers
        distances = (positions[..., :, None] - positions[..., None, :]) ** 2
        observed = (tables * distances).sum(axis=(-2, -1)) * (uses.sum(axis=-1) - 1)
        expected = (uses[:, :, None] * uses[:, None, :] * distances).sum(axis=(-2, -1))
        return 1 - ratio(observed, expected)

    weights = 1 / (encoded.votes.sum(axis=1) - 1)
    tables = coincidences(encoded, weights, encoded.batches(random_state))
    return bootstrap_many(tables, alpha, samples=samples, random_state=random_state)


def coincidences(encoded: Encoded, weights: Array, groups: Array) -> Array:
    """Krippendorff's coincidence matrix for each group of items, which have these ``weights``.

    It counts the ordered pairs of ratings of one item that have the row's and the column's label.
    """
    labels, count = len(encoded.labels), groups.max() + 1
    row = groups[encoded.item] * labels + encoded.label  # in the groups' matrices, stacked
    ratings = sparse.csr_array(
        (weights[encoded.item], (row, encoded.item)), shape=(count * labels, len(groups))
    )
    tables = (ratings @ encoded.votes).toarray().reshape(count, labels, labels)
    diagonal = np.arange(labels)  # the product also paired each rating with itself
    tables[:, diagonal, diagonal] -= ratings.sum(axis=1).reshape(count, labels)
    return np.asarray(tables)


def _overall(name: str, ratings: pd.DataFrame, samples: int, random_state: int) -> Estimate:
    overall = nominal_coefficients(encode(ratings), samples, random_state)[0]
    return Estimate(*overall[COEFFICIENTS.index(name)].tolist())


def _nominal(totals: Array) -> Array:
    """Resamples x (overall, then each label) x ``COEFFICIENTS``, from totals of the four parts."""
    item_votes, item_disagreement, uses, rating_disagreement = totals.transpose(1, 0, 2)
    items, ratings = item_votes.sum(axis=1, keepdims=True), uses.sum(axis=1, keepdims=True)
    prevalence, labels = item_votes / items, uses.shape[1]

    def overall_then_each(by_label: Array) -> Array:
        # A label and "the rest" disagree equally often, so one against the rest is twice its part.
        return np.hstack([by_label.sum(axis=1, keepdims=True), 2 * by_label])

    observed = overall_then_each(item_disagreement / items)
    fleiss_expected = overall_then_each(prevalence * (1 - prevalence))
    other_labels = np.array([labels - 1] + [min(labels - 1, 1)] * labels)  # "the rest" is one
    gwet_expected = 1 - ratio(fleiss_expected, other_labels)
    alpha_expected = overall_then_each(uses * (ratings - uses) / (ratings - 1))
    coefficients = (
        1 - observed,
        1 - ratio(observed, fleiss_expected),
        1 - ratio(overall_then_each(rating_disagreement), alpha_expected),
        1 - ratio(observed, gwet_expected),
    )
    return np.stack(coefficients, axis=-1)
