"""From scores to labels, by thresholds that are tuned for macro F1."""

import numpy as np

from reprolib.arrays import Array
from reprolib.evaluation import f1_counts, f1_from_counts


def decide(scores: Array, thresholds: Array | float) -> Array:
    """The labels that pass their threshold, and always each case's best.

    >>> decide(np.array([[-0.2, -0.9], [0.4, 0.1]]), 0).astype(int).tolist()
    [[1, 0], [1, 1]]
    """
    chosen: Array = scores > thresholds
    chosen[np.arange(len(scores)), scores.argmax(axis=1)] = True
    return chosen


def tune_thresholds(scores: Array, truth: Array) -> tuple[Array, float]:
    """The thresholds with the best macro F1 on held-out scores, and that F1.

    A threshold of its own would overfit a label with seven cases. So we tune two numbers for all
    labels: one height, and how far it drops for the labels whose scores vary little.
    """
    centre, spread = np.median(scores, axis=0), np.maximum(scores.std(axis=0), 1e-9)
    # Try heights at which 0.3 to 2 times as many answers are "yes" as in the truth.
    shares = np.minimum(truth.mean() * np.linspace(0.3, 2, 18), 1)
    candidates = [
        centre + height * spread**power
        for power in (0, 0.25, 0.5, 0.75)
        for height in np.quantile((scores - centre) / spread**power, 1 - shares)
    ]
    # A label that no held-out case has, or that training never saw, gives nothing to tune on.
    candidates = [np.where(spread > 1e-9, thresholds, np.inf) for thresholds in candidates]
    return best_thresholds(scores, truth, np.array(candidates))


def best_thresholds(scores: Array, truth: Array, candidates: Array) -> tuple[Array, float]:
    """The candidate with the best macro F1, and that F1. Each is one number, or one a label."""
    results = [macro_f1(truth, decide(scores, thresholds)) for thresholds in candidates]
    return candidates[int(np.argmax(results))], float(np.max(results))


def macro_f1(truth: Array, predicted: Array) -> float:
    """The value of ``f1_interval``, without the time that its interval takes."""
    return float(f1_from_counts(f1_counts(truth, predicted).sum(axis=0)))
