"""What the matcher knows about each pair of an argument and a key point."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import softmax

from reprolib.arrays import Array
from reprolib.evaluation.intervals import ratio
from reprolib.keypoints.matching.groups import Group, groups_of
from reprolib.keypoints.stems import content_stems
from reprolib.text.encoders import Encoder, Vectors, unit

CROWD = 30
_MOST_NEIGHBOURS = 300
_INVERSE_TEMPERATURE = 15
_NO_MATCH = 0.4  # "no match" competes as if it had this cosine


class Situation(NamedTuple):
    """What a group offers: a topic, and enough arguments to compare."""

    topic: bool
    crowd: bool

    @classmethod
    def of(cls, group: Group) -> "Situation":
        return cls(bool(group.topic), group.arguments["argument"].nunique() >= CROWD)

    def __str__(self) -> str:
        """Its name in a saved matcher."""
        return "topic, " * self.topic + "rivals" + ", crowd" * self.crowd


def without_direction(vectors: Vectors, direction: Vectors) -> Vectors:
    """Take away from each row its part along a unit vector, and scale it to length 1 again.

    >>> without_direction(np.array([[0.6, 0.8]]), np.array([1, 0])).tolist()
    [[0.0, 1.0]]
    """
    return unit(vectors - np.outer(vectors @ direction, direction))


def margins(scores: Array) -> Array:
    """Each score less the best other score in its row.

    >>> margins(np.array([[5, 3, 1]])).tolist()
    [[2, -2, -4]]
    """
    ranked = np.sort(scores, axis=1)
    best, runner_up = ranked[:, -1:], ranked[:, -2:][:, :1]
    return np.asarray(scores - np.where(scores == best, runner_up, best))


def encode_groups(groups: Sequence[Group], encoder: Encoder) -> list[list[Vectors]]:
    """The vectors of each group's arguments, key points and topic, encoded in one go."""
    parts = [
        list(map(str, texts))
        for group in groups
        for texts in (group.arguments["argument"], group.key_points["key_point"], [group.topic])
    ]
    vectors = encoder([" ".join(text.split()) for part in parts for text in part])
    pieces = np.split(vectors, np.cumsum([len(part) for part in parts])[:-1])
    return [pieces[start : start + 3] for start in range(0, len(pieces), 3)]


def by_id(groups: Sequence[Group], scores: Sequence[Array]) -> dict[str, dict[str, float]]:
    """Each group's matrix of scores, in the form of the shared task's predictions."""
    predictions = {}
    for group, matrix in zip(groups, scores, strict=True):
        ids = group.key_points["key_point_id"].tolist()
        for arg_id, row in zip(group.arguments["arg_id"], matrix.tolist(), strict=True):
            predictions[arg_id] = dict(zip(ids, row, strict=True))
    return predictions


def cosine_scores(
    arguments: pd.DataFrame, key_points: pd.DataFrame, *, encoder: Encoder, topic_removed: bool
) -> dict[str, dict[str, float]]:
    """The cosine of each argument with each key point of its topic and stance.

    Args:
        arguments: A table with ``arg_id`` and ``argument``, and perhaps ``topic`` and ``stance``.
        key_points: The same, with ``key_point_id`` and ``key_point``.
        encoder: Turns texts into unit vectors.
        topic_removed: Whether to take the topic's direction out of both sides first.
    """
    groups, scores = groups_of(arguments, key_points), []
    for group, (own, points, topic) in zip(groups, encode_groups(groups, encoder), strict=True):
        if topic_removed and group.topic:
            own, points = without_direction(own, topic[0]), without_direction(points, topic[0])
        scores.append(own @ points.T)
    return by_id(groups, scores)


def pair_features(group: Group, vectors: Sequence[Vectors], situation: Situation) -> pd.DataFrame:
    """A row for each pair, by argument and then by key point, of what the situation allows."""
    arguments, points, topic = vectors
    if situation.topic:
        arguments, points = (without_direction(side, topic[0]) for side in (arguments, points))
    cosines = arguments @ points.T
    features = {"cosine": cosines, "shared words": _shared_words(group, situation)}
    overall: dict[str, Array] = {}
    if situation.crowd:
        # Each distinct text counts once, so that a flood of copies sways no other match.
        texts = group.arguments["argument"].astype(str).reset_index(drop=True)
        distinct = texts.drop_duplicates().sort_values().index.to_numpy()
        distinct = distinct[:: ceil(len(distinct) / _MOST_NEIGHBOURS)]
        features["prototype"], overall = _among_others(arguments, points, distinct)
    features |= {f"{name}, margin": margins(scores) for name, scores in features.items()}
    columns = (features | overall).items()
    return pd.DataFrame({name: np.broadcast_to(v, cosines.shape).ravel() for name, v in columns})


def _among_others(
    arguments: Vectors, points: Vectors, distinct: Array
) -> tuple[Array, dict[str, Array]]:
    """What the group's other arguments, the rows in ``distinct``, tell about each pair.

    First comes the cosine with each key point's prototype: its own vector plus those of the
    arguments, each weighted by the probability that it belongs there.
    """
    others = arguments[distinct]
    choices = np.column_stack([others @ points.T, np.full(len(others), _NO_MATCH)])
    belonging = softmax(_INVERSE_TEMPERATURE * choices, axis=1)[:, :-1]
    nearest = np.sort(arguments @ others.T, axis=1)[:, -6:-1]  # the very nearest is itself
    return arguments @ unit(belonging.T @ others + points).T, {
        "popularity": np.log(belonging.mean(axis=0) + 0.01),
        "mean cosine": choices[:, :-1].mean(axis=0),
        "neighbours": nearest.mean(axis=1, keepdims=True),
    }


def _shared_words(group: Group, situation: Situation) -> Array:
    """The share of each key point's own words, the topic's aside, that each argument uses."""
    topic = content_stems(group.topic if situation.topic else "")
    points = [content_stems(str(text)) - topic for text in group.key_points["key_point"]]
    used = [content_stems(str(text)) for text in group.arguments["argument"]]
    shared = [[len(point & argument) for point in points] for argument in used]
    return ratio(shared, [len(point) for point in points], empty=0)
