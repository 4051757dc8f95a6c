"""Mean average precision, the measure of the KPA 2021 shared task (Friedman et al., 2021)."""

from collections.abc import Mapping
from math import isfinite

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from reprolib.arrays import Array
from reprolib.corpora.kpa import KpaSplit
from reprolib.errors import InputError
from reprolib.evaluation.intervals import ratio
from reprolib.keypoints.matching.groups import groups_of

Predictions = Mapping[str, Mapping[str, float]]
MEASURES = ["strict", "relaxed", "strict_2021", "relaxed_2021"]
_UNANSWERED = 0.99  # the score that the task gives a kept argument which had no prediction


def average_precisions(predictions: Predictions, split: KpaSplit) -> pd.DataFrame:
    """The four :data:`MEASURES` for each topic and stance. Their means are the task's mAP.

    The ``_2021`` columns use the formula of the competition's leaderboard, since replaced.
    The official scorer calls a key point of another topic or stance right in relaxed mode;
    this one refuses it.

    Args:
        predictions: For each argument's id, scores by key point id, as in the task's JSON.
        split: The arguments, key points and labels.
    """
    known, rows = set(split.key_points["key_point_id"]), []
    for group in groups_of(split.arguments, split.key_points):
        columns = {id: column for column, id in enumerate(group.key_points["key_point_id"])}
        best = []
        labels = group.label_matrix(split.labels)
        for arg_id, row in zip(group.arguments["arg_id"], labels, strict=True):
            scores = {k: score for k, score in predictions.get(arg_id, {}).items() if k in known}
            if not all(map(isfinite, scores.values())):
                raise InputError(f"a score of {arg_id} is not a finite number")
            choice = max(scores, key=scores.__getitem__, default=None)
            if choice is not None and choice not in columns:
                raise InputError(f"{arg_id} is matched to {choice}, of another topic or stance")
            best.append((np.nan, 0) if choice is None else (scores[choice], row[columns[choice]]))
        rows.append({"topic": group.topic, "stance": group.stance} | top_half(*np.array(best).T))
    return pd.DataFrame(rows)


def top_half(scores: Array, labels: Array) -> dict[str, float]:
    """Average precision over the better-scoring half of one group's arguments.

    A label is NaN where the pair is undecided, and a score is NaN where there is no prediction.

    >>> top_half(np.array([6, 5, 4, 3, 2, 1]), np.array([1, np.nan, 1, 0, 0, 0]))
    {'strict': 0.555..., 'relaxed': 1.0, 'strict_2021': 0.833..., 'relaxed_2021': 1.0}
    """
    kept = np.argsort(-np.nan_to_num(scores), kind="stable")[: len(scores) // 2]
    scores, labels = np.nan_to_num(scores[kept], nan=_UNANSWERED), labels[kept]
    results = {}
    for mode, right in (("strict", labels == 1), ("relaxed", labels != 0)):
        # The precision at each right pair. Tied pairs all take the last of their places.
        precisions = rankdata(-scores[right], "max") / rankdata(-scores, "max")[right]
        results[f"{mode}_2021"] = float(precisions.mean()) if right.any() else 0.0
        results[mode] = float(ratio(precisions.sum(), len(kept)))
    return {measure: results[measure] for measure in MEASURES}
