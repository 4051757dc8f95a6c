"""Logistic regression as plain numbers, so that a fitted model is JSON and never a pickle."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from reprolib.arrays import Array
from reprolib.errors import InputError

Weights = dict[str, float]


def fit_weights(
    features: pd.DataFrame,
    labels: ArrayLike,
    *,
    C: float = 1,
    standardise: bool = True,
    sample_weight: ArrayLike | None = None,
) -> Weights:
    """A weight for each column, and the ``intercept``, in the features' own units.

    Args:
        features: A row an example.
        labels: True or false for each.
        C: The inverse of the penalty on large weights, as in scikit-learn.
        standardise: Whether the penalty sees every column at the same scale.
        sample_weight: How much each example counts.

    >>> features = pd.DataFrame({"length": [1, 2, 8, 9]})
    >>> probabilities(features, fit_weights(features, [0, 0, 1, 1])).round().tolist()
    [0.0, 0.0, 1.0, 1.0]
    """
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import StandardScaler

    if len(np.unique(labels)) < 2:
        raise InputError("training needs examples of both kinds, right and wrong")
    scaler = StandardScaler(with_std=standardise)
    model = LogisticRegression(C=C, max_iter=1000)
    model.fit(scaler.fit_transform(features.to_numpy(float)), labels, sample_weight=sample_weight)
    slopes = model.coef_[0] / (scaler.scale_ if standardise else 1)
    values = np.append(slopes, model.intercept_[0] - slopes @ scaler.mean_).round(6)
    return dict(zip([*map(str, features.columns), "intercept"], values.tolist(), strict=True))


def log_odds(features: pd.DataFrame, weights: Mapping[str, float]) -> Array:
    """The model's score for each row."""
    if set(weights) != {*map(str, features.columns), "intercept"}:
        raise InputError("the model's weights do not fit its features: train it again")
    slopes = np.array([weights[str(name)] for name in features.columns])
    return np.asarray(features.to_numpy(float) @ slopes + weights["intercept"])


def probabilities(features: pd.DataFrame, weights: Mapping[str, float]) -> Array:
    """The model's probability for each row."""
    return np.asarray((1 + np.tanh(log_odds(features, weights) / 2)) / 2)
