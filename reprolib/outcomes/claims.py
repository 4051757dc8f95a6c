"""The checks of Strickson and De La Iglesia's claims. A claim holds if its lead is above zero.

``right`` has a row for each opinion and a column for each (features, classifier) of Table 3, with
1 where that model was right. ``cases`` has each opinion's case.
"""

import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import norm

from reprolib.evaluation import Estimate, mean_interval, verdict
from reprolib.evaluation.findings import Finding

WINNER = ("TF-IDF", "logistic regression")


def text_beats_baseline(right: pd.DataFrame, cases: ArrayLike, commoner: ArrayLike) -> Estimate:
    """The winner's lead in ``right``, over ``cases``, on always giving the ``commoner`` outcome."""
    return mean_interval(right[WINNER] - commoner, groups=cases)


def tfidf_lr_is_best(right: pd.DataFrame, cases: ArrayLike) -> Estimate:
    """The winner's smallest lead in ``right``, over ``cases``, on any other model.

    It must beat every rival for the claim to hold. One rival can refute the claim, and among so
    many one may be lucky, so the upper end is widened by Bonferroni's correction.
    """
    rivals = _learners(right).drop(columns=[WINNER])
    leads = pd.DataFrame([mean_interval(right[WINNER] - rivals[r], groups=cases) for r in rivals])
    widening = norm.isf(0.025 / len(leads)) / norm.isf(0.025)
    highs = leads["value"] + widening * (leads["high"] - leads["value"])
    return Estimate(leads["value"].min(), leads["low"].min(), highs.min())


def ngrams_beat_topics(right: pd.DataFrame, cases: ArrayLike) -> Estimate:
    """The mean lead in ``right``, over ``cases``, of counts and TF-IDF on topics."""
    learners = _learners(right)
    lead = learners[["counts", "TF-IDF"]].mean(axis=1) - learners[["topics"]].mean(axis=1)
    return mean_interval(lead, groups=cases)


def guesser_beats_topics(right: pd.DataFrame, cases: ArrayLike, commoner: ArrayLike) -> Estimate:
    """That lead in ``right``, over ``cases``, if n-grams always gave the ``commoner`` outcome."""
    guessing = right.copy()
    for model in right[["counts", "TF-IDF"]]:
        guessing[model] = commoner
    return ngrams_beat_topics(guessing, cases)


def judge(lead: Estimate, *, control: Estimate, guesser: Estimate | None = None) -> Finding:
    """The verdict on a lead, if its test can both pass and fail.

    Args:
        lead: What one of the checks above gave.
        control: The winner's lead on the baseline with the ruling left in, which must hold.
        guesser: The same check on a model that reads nothing, which must not hold.
    """
    if guesser and verdict(guesser) == "holds":
        return Finding(lead, "not testable", "giving the commoner outcome passes this test too")
    if verdict(control) != "holds":
        return Finding(lead, "not testable", "the method fails its positive control")
    return Finding(lead, verdict(lead))


def _learners(right: pd.DataFrame) -> pd.DataFrame:
    return right.drop(columns="dummy", level=1)
