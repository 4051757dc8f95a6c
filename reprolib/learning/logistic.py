"""Logistic regression as plain numbers, so that a fitted model is JSON and never a pickle."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from reprolib.arrays import Array
from reprolib.atomic import replacing
from reprolib.errors import InputError
from reprolib.readers.files import MB, read_bytes

Weights = dict[str, float]
FORMAT = 1


def fit_weights(
    features: pd.DataFrame,
    wanted: ArrayLike,
    *,
    strength: float = 1,
    standardise: bool = True,
    sample_weight: ArrayLike | None = None,
) -> Weights:
    """A weight for each column, and the ``intercept``. ``strength`` is scikit-learn's C.

    >>> features = pd.DataFrame({"length": [1, 2, 8, 9]})
    >>> probabilities(features, fit_weights(features, [0, 0, 1, 1])).round().tolist()
    [0.0, 0.0, 1.0, 1.0]
    """
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import StandardScaler

    if len(np.unique(wanted)) < 2:
        raise InputError("training needs examples of both kinds, right and wrong")
    scaler = StandardScaler(with_std=standardise)
    model = LogisticRegression(C=strength, max_iter=1000)
    model.fit(scaler.fit_transform(features.to_numpy(float)), wanted, sample_weight=sample_weight)
    slopes = model.coef_[0] / (scaler.scale_ if standardise else 1)
    values = np.append(slopes, model.intercept_[0] - slopes @ scaler.mean_).round(6)
    return dict(zip([*map(str, features.columns), "intercept"], values.tolist(), strict=True))


def log_odds(features: pd.DataFrame, weights: Mapping[str, float]) -> Array:
    """The model's score for each row."""
    if missing := [n for n in (*map(str, features.columns), "intercept") if n not in weights]:
        raise InputError(f"the model has no weight for {missing[0]!r}: train it again")
    slopes = np.array([weights[str(name)] for name in features.columns])
    return np.asarray(features.to_numpy(float) @ slopes + weights["intercept"])


def probabilities(features: pd.DataFrame, weights: Mapping[str, float]) -> Array:
    """The model's probability for each row."""
    return np.asarray((1 + np.tanh(log_odds(features, weights) / 2)) / 2)


def write_model(path: Path, model: Mapping[str, Any]) -> None:
    """Save a fitted model's numbers, with the version of their format."""
    with replacing(path) as partial:
        partial.write_text(json.dumps({"format": FORMAT, **model}) + "\n", encoding="utf-8")


def read_model(path: Path) -> Any:
    """What :func:`write_model` saved."""
    content = read_bytes(path, limit=MB)
    try:
        model = json.loads(content)
        newer = model["format"] > FORMAT
    except (ValueError, LookupError, TypeError):
        raise InputError(f"{path}: this is damaged, or is not a model's file") from None
    if newer:
        raise InputError(f"{path}: its format {model['format']} needs a newer reprolib")
    return model
