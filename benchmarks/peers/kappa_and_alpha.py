"""``kappa_and_alpha.py RATINGS`` prints two annotators' agreement, with bootstrap intervals."""

import sys

import krippendorff
import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score

ratings = pd.read_csv(sys.argv[1])
ratings["label"] = ratings["label"].factorize()[0]
labels = ratings.pivot(index="annotator", columns="item", values="label").to_numpy()
items, generator = labels.shape[1], np.random.default_rng(0)
samples = (labels[:, generator.integers(items, size=items)] for _ in range(1000))
scores = [
    (cohen_kappa_score(*sample), krippendorff.alpha(sample, level_of_measurement="nominal"))
    for sample in samples
]
print(np.percentile(scores, [2.5, 50, 97.5], axis=0))
