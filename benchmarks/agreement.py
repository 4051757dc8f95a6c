"""A bootstrap interval for Cohen's kappa, against the loop that people write."""

from collections.abc import Iterator

import krippendorff
import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score

from benchmarks.timing import Result, compare
from reprolib.agreement import kappa_interval, krippendorff_alpha

ITEMS, SAMPLES = 10_000, 1000


def run() -> Iterator[Result]:
    generator = np.random.default_rng(0)
    # Integer labels, on which scikit-learn is quickest.
    first, noise = generator.choice(4, size=(2, ITEMS), p=[0.1, 0.2, 0.1, 0.6])
    second = np.where(generator.random(ITEMS) < 0.7, first, noise)
    intervals = {}

    def ours() -> None:
        intervals["ours"] = kappa_interval(first, second, samples=SAMPLES)

    def theirs() -> None:
        draws = (generator.integers(ITEMS, size=ITEMS) for _ in range(SAMPLES))
        kappas = [cohen_kappa_score(first[rows], second[rows]) for rows in draws]
        intervals["theirs"] = cohen_kappa_score(first, second), *np.percentile(kappas, [2.5, 97.5])

    size = f"{SAMPLES:,} resamples of {ITEMS:,} items"
    result = compare("kappa_interval", peer="scikit-learn", size=size, ours=ours, theirs=theirs)
    np.testing.assert_allclose(intervals["ours"], intervals["theirs"], atol=0.004)
    yield result
    yield _alpha(generator)


def _alpha(generator: np.random.Generator) -> Result:
    """Alpha from a long table of a crowd's ratings, which the peer needs as a matrix."""
    items, crowd, each = 20_000, 500, 5
    item = np.repeat(np.arange(items), each)
    annotator = (generator.integers(crowd, size=items)[item] + np.arange(len(item))) % crowd
    truth, noise = generator.integers(5, size=items)[item], generator.integers(5, size=len(item))
    label = np.where(generator.random(len(item)) < 0.7, truth, noise)
    ratings = pd.DataFrame({"item": item, "annotator": annotator, "label": label})

    def ours() -> float:
        return krippendorff_alpha(ratings, samples=0).value

    def theirs() -> float:
        matrix = ratings.pivot(index="annotator", columns="item", values="label").to_numpy()
        return krippendorff.alpha(matrix, level_of_measurement="nominal")

    np.testing.assert_allclose(ours(), theirs())
    size = f"{len(item):,} ratings by {crowd} annotators"
    return compare("alpha", peer="krippendorff", size=size, ours=ours, theirs=theirs)
