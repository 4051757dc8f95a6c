"""Coefficients for any number of annotators, who need not all rate every item.

Each is one minus observed over expected disagreement. They differ in what they expect of chance.
Items with a single rating say nothing about agreement, and all of them leave those out.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from reprolib.agreement.ratings import Coded, encode, estimates, sum_by
from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.evaluation.intervals import Estimate, ratio

NAMES = ("observed", "fleiss_kappa", "krippendorff_alpha", "gwet_ac1")


def fleiss_kappa(ratings: pd.DataFrame, *, samples: int = 1000, random_state: int = 0) -> Estimate:
    """Fleiss' (1971) kappa: chance draws from the labels of all annotators together.

    >>> ratings = pd.DataFrame(
    ...     {"item": [1, 2, 3] * 2, "annotator": list("aaabbb"), "label": list("IRCIRR")}
    ... )
    >>> round(fleiss_kappa(ratings).value, 3)
    0.455
    """
    return _overall("fleiss_kappa", ratings, samples, random_state)


def gwet_ac1(ratings: pd.DataFrame, *, samples: int = 1000, random_state: int = 0) -> Estimate:
    """Gwet's (2008) AC1: chance agreement shrinks, not grows, as one label comes to dominate.

    >>> ratings = pd.DataFrame(
    ...     {"item": [1, 2, 3] * 2, "annotator": list("aaabbb"), "label": list("IRCIRR")}
    ... )
    >>> round(gwet_ac1(ratings).value, 3)
    0.52
    """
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

    >>> ratings = pd.DataFrame(
    ...     {"item": [1, 2, 3] * 2, "annotator": list("aaabbb"), "label": list("IRCIRR")}
    ... )
    >>> round(krippendorff_alpha(ratings).value, 3)
    0.545
    """
    if level == "nominal":
        return _overall("krippendorff_alpha", ratings, samples, random_state)
    if level not in ("ordinal", "interval"):
        raise InputError(f"the level is 'nominal', 'ordinal' or 'interval', not {level!r}")
    if order is None:
        raise InputError(f"the {level} level needs the order of the labels, from lowest to highest")
    coded = encode(ratings, order=order)
    return Estimate(*ordered_alpha(coded, level, samples, random_state).tolist())


def nominal_coefficients(coded: Coded, samples: int, random_state: int) -> Array:
    """The estimates of ``NAMES``: overall first, then for each label against the rest."""
    votes = coded.votes
    raters = votes.sum(axis=1)[:, None]
    # Ordered pairs of ratings of one item in which the first has the label and the second has not.
    clashes = votes.multiply(raters).tocsr() - votes.multiply(votes)
    parts = (
        votes.multiply(1 / raters),
        clashes.multiply(1 / (raters * (raters - 1))),
        votes,
        clashes.multiply(1 / (raters - 1)),
    )
    batches = coded.batches(random_state)
    counts = np.stack([sum_by(batches, part).toarray() for part in parts], axis=1)
    return estimates(counts, _nominal, samples=samples, random_state=random_state)


def ordered_alpha(coded: Coded, level: str, samples: int, random_state: int) -> Array:
    """The estimate of alpha where some labels lie closer together than others."""
    numbers = pd.to_numeric(pd.Series(coded.labels), errors="coerce").to_numpy(float)
    if level == "interval" and np.isnan(numbers).any():
        raise InputError("the interval level needs labels that are numbers")

    def alpha(tables: Array) -> Array:
        used = tables.sum(axis=-1)
        places = used.cumsum(axis=-1) - used / 2 if level == "ordinal" else numbers
        distances = (places[..., :, None] - places[..., None, :]) ** 2
        observed = (tables * distances).sum(axis=(-2, -1)) * (used.sum(axis=-1) - 1)
        expected = (used[:, :, None] * used[:, None, :] * distances).sum(axis=(-2, -1))
        return 1 - ratio(observed, expected)

    weights = 1 / (coded.votes.sum(axis=1) - 1)
    tables = pairings(coded, weights, coded.batches(random_state))
    return estimates(tables, alpha, samples=samples, random_state=random_state)


def pairings(coded: Coded, weights: Array, groups: Array) -> Array:
    """For each group of items, the weighted ordered pairs of labels that one item got."""
    size, count = len(coded.labels), groups.max() + 1
    columns = groups[coded.item] * size + coded.label
    weighted = sparse.csr_array(
        (weights[coded.item], (columns, coded.item)), shape=(count * size, len(groups))
    )
    tables = (weighted @ coded.votes).toarray()
    # No rating is paired with itself.
    tables[np.arange(len(tables)), np.arange(len(tables)) % size] -= weighted.sum(axis=1)
    return np.asarray(tables.reshape(count, size, size))


def _overall(name: str, ratings: pd.DataFrame, samples: int, random_state: int) -> Estimate:
    overall = nominal_coefficients(encode(ratings), samples, random_state)[0]
    return Estimate(*overall[NAMES.index(name)].tolist())


def _nominal(totals: Array) -> Array:
    # Fleiss and Gwet give each item one vote, and Krippendorff each rating.
    shares, item_clashes, used, rating_clashes = totals.transpose(1, 0, 2)
    items, ratings = shares.sum(axis=1, keepdims=True), used.sum(axis=1, keepdims=True)

    def overall_then_each(by_label: Array) -> Array:
        # A label and "the rest" clash equally often, so one against the rest is twice its part.
        return np.hstack([by_label.sum(axis=1, keepdims=True), 2 * by_label])

    labels = shares.shape[1]
    observed = overall_then_each(item_clashes / items)
    spread = overall_then_each(shares / items * (1 - shares / items))
    others = np.array([labels - 1, *[min(labels - 1, 1)] * labels])
    expected_clashes = overall_then_each(used * (ratings - used) / (ratings - 1))
    coefficients = (
        1 - observed,
        1 - ratio(observed, spread),
        1 - ratio(overall_then_each(rating_clashes), expected_clashes),
        1 - ratio(observed, 1 - ratio(spread, others)),
    )
    return np.stack(coefficients, axis=-1)
