"""Kappa's bootstrap interval and Krippendorff's alpha, against the code that people write."""

from functools import partial

import krippendorff
import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score

from benchmarks.timing import Calls
from reprolib import agreement

SAMPLES = 1000


def crowd_ratings(items: int, *, crowd: int, each: int) -> pd.DataFrame:
    """A long table in which ``each`` of the crowd rate an item, and mostly agree."""
    generator = np.random.default_rng(0)
    item = np.repeat(np.arange(items), each)
    annotator = (generator.integers(crowd, size=items)[item] + np.arange(len(item))) % crowd
    truth, noise = generator.integers(5, size=items)[item], generator.integers(5, size=len(item))
    label = np.where(generator.random(len(item)) < 0.7, truth, noise)
    return pd.DataFrame({"item": item, "annotator": annotator, "label": label})


def kappa_interval() -> Calls:
    generator = np.random.default_rng(0)
    # Integer labels, on which scikit-learn is quickest.
    first, noise = generator.choice(4, size=(2, 10_000), p=[0.1, 0.2, 0.1, 0.6])
    labels = np.stack([first, np.where(generator.random(len(first)) < 0.7, first, noise)])

    def theirs(labels: np.ndarray) -> tuple[float, ...]:
        items = labels.shape[1]
        draws = (generator.integers(items, size=items) for _ in range(SAMPLES))
        kappas = [cohen_kappa_score(*labels[:, rows]) for rows in draws]
        return cohen_kappa_score(*labels), *np.percentile(kappas, [2.5, 97.5])

    return Calls(
        peer="scikit-learn",
        size=f"{SAMPLES:,} resamples of {len(first):,} items",
        ours=lambda labels: agreement.kappa_interval(*labels, samples=SAMPLES),
        theirs=theirs,
        data=labels,
        toy=labels[:, :50],
        check=partial(np.testing.assert_allclose, atol=0.004),
    )


def alpha() -> Calls:
    """Alpha from a long table of a crowd's ratings, which the peer needs as a matrix."""
    ratings = crowd_ratings(20_000, crowd=500, each=5)

    def theirs(ratings: pd.DataFrame) -> float:
        matrix = ratings.pivot(index="annotator", columns="item", values="label").to_numpy()
        return krippendorff.alpha(matrix, level_of_measurement="nominal")

    return Calls(
        peer="krippendorff",
        size=f"{len(ratings):,} ratings by {ratings['annotator'].nunique()} annotators",
        ours=lambda ratings: agreement.krippendorff_alpha(ratings, samples=0).value,
        theirs=theirs,
        data=ratings,
        toy=ratings[:50],
        check=np.testing.assert_allclose,
    )


ROWS = [kappa_interval, alpha]
