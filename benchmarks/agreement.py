"""A bootstrap interval for Cohen's kappa, against the loop that people write."""

from collections.abc import Iterator

import numpy as np
from sklearn.metrics import cohen_kappa_score

from benchmarks.timing import Result, compare
from reprolib.agreement import kappa_interval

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
