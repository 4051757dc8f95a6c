"""Xu et al.'s (2020) claims about classifiers. Each is a number that is above zero if it holds.

A claim reads a table of F1 scores with a column for each (source, model, role). The paper's
Table 4 is one row of it, and :func:`judge` makes a row for each resample of our cases.
"""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from reprolib.arrays import Array
from reprolib.evaluation import Estimate, bootstrap, f1_counts, f1_from_counts

NETWORKS = ("LSTM", "CNN", "fastText")
# SMOTEENN is left out: it can clean away most of a class, and would decide any mean that it joined.
FORESTS = ("RF", "RF over", "RF under", "RF under, replacing", "RF SMOTETomek")
ALWAYS = "always the role"  # the best F1 to be had without reading


def mean_f1(f1: pd.DataFrame, source: str, *models: str) -> pd.Series:
    """The mean over the roles and ``models`` in the table ``f1``, on one ``source``."""
    return f1[source][list(models)].mean(axis=1)


def skill(f1: pd.DataFrame, source: str) -> pd.Series:
    """How much of the way from guessing to an ``f1`` of 1 the models come on one ``source``."""
    guessing = mean_f1(f1, source, ALWAYS)
    return (mean_f1(f1, source, *FORESTS, *NETWORKS) - guessing) / (1 - guessing)


def can_be_found(f1: pd.DataFrame) -> pd.Series:
    """The skill in the table ``f1`` on summaries or on full texts, whichever is lower."""
    return skill(f1, "summary").clip(upper=skill(f1, "full text"))


def full_texts_are_harder(f1: pd.DataFrame) -> pd.Series:
    """The fall in skill. A fall in ``f1`` itself would not do, since a guesser's falls too."""
    return skill(f1, "summary") - skill(f1, "full text")


def neural_beats_forest(f1: pd.DataFrame) -> pd.Series:
    """The networks' mean ``f1`` on summaries, less that of the best forest or of guessing."""
    rivals = pd.concat([mean_f1(f1, "summary", name) for name in [*FORESTS, ALWAYS]], axis=1)
    return mean_f1(f1, "summary", *NETWORKS) - rivals.max(axis=1)


def judge(
    claim: Callable[[pd.DataFrame], pd.Series], predictions: pd.DataFrame, roles: Sequence[str]
) -> Estimate:
    """A claim's value with its interval, every score being taken on the same resampled cases.

    Args:
        claim: A function of a table of F1 scores.
        predictions: One corpus's ``case``, ``source``, ``model``, ``truth`` and ``predicted``.
        roles: The roles to score.
    """
    cases = sorted(predictions["case"].unique())
    counts = {}
    for (source, model), rows in predictions.groupby(["source", "model"]):
        for role in roles:
            counts[source, model, role] = _counts(rows, rows["predicted"], role, cases)
    for source, rows in predictions.groupby("source"):
        for role in roles:
            counts[source, ALWAYS, role] = _counts(rows, np.full(len(rows), role), role, cases)
    columns = pd.MultiIndex.from_tuples(list(counts))
    return bootstrap(
        np.stack(list(counts.values()), axis=1),
        lambda totals: claim(pd.DataFrame(f1_from_counts(totals, average=None), columns=columns)),
    )


def _counts(rows: pd.DataFrame, predicted: pd.Series | Array, role: str, cases: list[str]) -> Array:
    """Cases x (hits, true, predicted)."""
    counts = pd.DataFrame(f1_counts(rows["truth"] == role, predicted == role, labels=[True])[:, 0])
    by_case = counts.groupby(rows["case"].to_numpy()).sum()
    return np.asarray(by_case.reindex(cases, fill_value=0))
