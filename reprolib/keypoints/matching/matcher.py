"""Turn an encoder's similarities into calibrated matches."""

from itertools import product
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from reprolib.arrays import Array
from reprolib.atomic import replacing
from reprolib.corpora.kpa import KpaSplit
from reprolib.errors import InputError
from reprolib.keypoints.matching.features import Situation, by_id, encode_groups, pair_features
from reprolib.keypoints.matching.groups import Group, groups_of
from reprolib.keypoints.matching.opposites import contradicts
from reprolib.learning import storage
from reprolib.learning.logistic import fit_weights, probabilities
from reprolib.readers.files import read_bytes
from reprolib.text.encoders import Encoder, SentenceEncoder, SpellingEncoder, Vectors

MODELS = Path(__file__).parent.parent / "models"
SHIPPED = ("tuned", "quick")
FORMAT = 2  # format 1 also has weights for a key point without rivals, which are not used
_MOST_DIMENSIONS = 2**24
_SITUATIONS = [Situation(*flags) for flags in product((True, False), repeat=2)]
_LONE_THRESHOLD = 0.5
_UNRELATED = 0.15  # below this cosine, beating a made-up rival says nothing
_WORTH_CHECKING = 0.1


class KeyPointMatcher(BaseEstimator):
    """Score each pair by a logistic regression over its features, and keep the best if it passes.

    A table may lack topics or have few arguments, so ``fit`` learns weights and a threshold for
    each such situation. Fit it on topics that the encoder was not tuned on.

    Args:
        encoder: Turns texts into unit vectors.

    >>> from reprolib.corpora.kpa import kpa
    >>> matcher = KeyPointMatcher(SpellingEncoder()).fit(kpa("train", sample=True))
    >>> arguments, key_points, _ = kpa("test", sample=True)
    >>> matcher.predict(arguments, key_points).loc[0, ["arg_id", "key_point_id"]].tolist()
    ['arg_8_0', 'kp_8_a']
    """

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder

    def fit(self, split: KpaSplit) -> Self:
        """Learn from a ``split``'s labelled pairs. An undecided pair counts as half a wrong one."""
        groups = groups_of(split.arguments, split.key_points)
        vectors = encode_groups(groups, self.encoder)
        labels = [group.label_matrix(split.labels) for group in groups]
        pairs = np.concatenate([matrix.ravel() for matrix in labels])
        self.weights_, self.thresholds_ = {}, {}
        for situation in _SITUATIONS:
            tables = [pair_features(g, v, situation) for g, v in zip(groups, vectors, strict=True)]
            weights = fit_weights(
                pd.concat(tables),
                pairs == 1,
                C=0.1,
                sample_weight=np.where(np.isnan(pairs), 0.5, 1),
            )
            scores = [probabilities(table, weights) for table in tables]
            shaped = [s.reshape(m.shape) for s, m in zip(scores, labels, strict=True)]
            self.weights_[str(situation)] = weights
            self.thresholds_[str(situation)] = best_threshold(shaped, labels)
        return self

    def scores(
        self, arguments: pd.DataFrame, key_points: pd.DataFrame
    ) -> dict[str, dict[str, float]]:
        """Each argument's probability of matching each key point of its topic and stance."""
        groups = groups_of(arguments, key_points)
        return by_id(groups, self._score(groups))

    def predict(
        self, arguments: pd.DataFrame, key_points: pd.DataFrame, *, threshold: float | None = None
    ) -> pd.DataFrame:
        """Each ``arg_id``, in order, with its best ``score`` and that ``key_point_id``.

        The id is None, for "no match", where the score is below the threshold.

        Args:
            arguments: Has ``arg_id`` and ``argument``, and perhaps ``topic`` and ``stance``.
            key_points: The same, with ``key_point_id`` and ``key_point``.
            threshold: The least score of a match. By default, the one that ``fit`` chose.
        """
        if threshold is not None and not 0 <= threshold <= 1:
            raise InputError(f"the threshold is {threshold}; it must be from 0 to 1")
        groups, rows = groups_of(arguments, key_points), {}
        for group, scores in zip(groups, self._score(groups), strict=True):
            has_rivals = group.first_listings().any()
            usual = self.thresholds_[str(Situation.of(group))] if has_rivals else _LONE_THRESHOLD
            least = usual if threshold is None else threshold
            ids = group.key_points["key_point_id"].tolist()
            for arg_id, row in zip(group.arguments["arg_id"], scores, strict=True):
                rows[arg_id] = arg_id, ids[row.argmax()] if row.max() >= least else None, row.max()
        ordered = [rows[arg_id] for arg_id in arguments["arg_id"]]
        table = pd.DataFrame(ordered, columns=["arg_id", "key_point_id", "score"], dtype=object)
        return table.astype({"score": float})

    def _score(self, groups: list[Group]) -> list[Array]:
        scores = []
        for group, vectors in zip(groups, encode_groups(groups, self.encoder), strict=True):
            distinct, columns = np.unique(group.first_listings(), return_inverse=True)
            group = group._replace(key_points=group.key_points.iloc[distinct])
            vectors[1] = vectors[1][distinct]
            if len(distinct) > 1:
                matrix = self._probabilities(group, vectors, Situation.of(group))
            else:
                matrix = self._alone(group, vectors)
            scores.append(_without_opposites(matrix, group)[:, columns])
        return scores

    def _probabilities(self, group: Group, vectors: list[Vectors], situation: Situation) -> Array:
        features = pair_features(group, vectors, situation)
        flat = probabilities(features, self.weights_[str(situation)])
        return flat.reshape(len(group.arguments), -1)

    def _alone(self, group: Group, vectors: list[Vectors]) -> Array:
        """A lone key point's rival is its own first half, which names a subject and claims nothing.

        The scores rest on margins over rivals, since a cosine mostly reflects the shared subject.
        """
        arguments, point, topic = vectors
        text = str(group.key_points["key_point"].iloc[0])
        subject = " ".join(text.split()[: len(text.split()) // 2]) or "It"
        scores = self._probabilities(
            group._replace(key_points=pd.DataFrame({"key_point": [text, subject]})),
            [arguments, np.vstack([point, self.encoder([subject])]), topic],
            Situation(topic=bool(group.topic), crowd=False),
        )
        return np.where(arguments @ point.T < _UNRELATED, 0, scores[:, :1])

    def describe(self) -> str:
        """The encoder, in words."""
        if isinstance(self.encoder, SentenceEncoder):
            return self.encoder.name + (", fine-tuned" if self.encoder.adapter else ", as it comes")
        return "spelling only" if isinstance(self.encoder, SpellingEncoder) else "a custom encoder"

    def save(self, folder: str | Path) -> None:
        """Write ``matcher.json``, and ``adapter.safetensors`` for a fine-tuned encoder."""
        if not isinstance(self.encoder, SentenceEncoder | SpellingEncoder):
            raise InputError("only a matcher with one of the package's encoders can be saved")
        encoder = {"spelling": getattr(self.encoder, "size", 0)}
        if isinstance(self.encoder, SentenceEncoder):
            encoder = {"name": self.encoder.name, "adapter": bool(self.encoder.adapter)}
            if self.encoder.adapter:
                with replacing(Path(folder) / "adapter.safetensors") as partial:
                    partial.write_bytes(self.encoder.adapter)
        model = {"encoder": encoder, "thresholds": self.thresholds_, "weights": self.weights_}
        storage.write_json(Path(folder) / "matcher.json", model, version=FORMAT)

    @classmethod
    def load(cls, model: str | Path = "tuned") -> Self:
        """A saved matcher, from its folder, or one that ships: ``tuned`` or ``quick``."""
        folder = MODELS / model if model in SHIPPED else Path(model)
        if not (path := folder / "matcher.json").is_file():
            raise InputError(
                f"{model}: no matcher is saved there; give {' or '.join(SHIPPED)}, or the folder "
                "that `reprolib reproduce 07` writes, build/models/key-points"
            )
        with storage.loading(path, "a key point matcher"):
            saved = storage.read_json(path, newest=FORMAT)
            thresholds = storage.named_numbers(saved["thresholds"])
            weights = {name: storage.named_numbers(own) for name, own in saved["weights"].items()}
            for situation in _SITUATIONS:
                storage.require(0 <= thresholds[str(situation)] <= 1)
                trial = probabilities(_trial_features(situation), weights[str(situation)])
                storage.finite_array(trial, None)
            encoder = _saved_encoder(saved["encoder"])
            tuned = storage.typed(saved["encoder"].get("adapter", False), bool)
        if tuned and isinstance(encoder, SentenceEncoder):
            with storage.loading(path := folder / "adapter.safetensors", "an adapter"):
                adapter = read_bytes(path, limit=storage.MAX_MODEL_BYTES)
                storage.require(adapter)
                encoder = SentenceEncoder(encoder.name, adapter)
                if model not in SHIPPED:  # a shipped one fits, so its download waits until needed
                    encoder(["This is a trial."])
        matcher = cls(encoder)
        matcher.thresholds_, matcher.weights_ = thresholds, weights
        return matcher


def _without_opposites(scores: Array, group: Group) -> Array:
    """Give 0 to each likely pair in which the argument says the opposite of the key point."""
    arguments, points = group.arguments["argument"].tolist(), group.key_points["key_point"].tolist()
    for row, column in np.argwhere(scores >= _WORTH_CHECKING).tolist():
        if contradicts(str(arguments[row]), str(points[column])):
            scores[row, column] = 0
    return scores


def _saved_encoder(saved: dict[str, Any]) -> Encoder:
    if "spelling" in saved:
        storage.require(0 < storage.typed(saved["spelling"], int) <= _MOST_DIMENSIONS)
        return SpellingEncoder(saved["spelling"])
    storage.require(saved["name"] and "adapter" in saved)
    return SentenceEncoder(storage.typed(saved["name"], str))


def _trial_features(situation: Situation) -> pd.DataFrame:
    """The features of a few made-up pairs, to try a saved model's weights on."""
    texts = pd.DataFrame({"argument": ["yes", "no"], "key_point": ["yes", "no"]})
    group = Group("topic", "", texts, texts)
    return pair_features(group, encode_groups([group], SpellingEncoder())[0], situation)


def best_threshold(scores: list[Array], labels: list[Array]) -> float:
    """The threshold at which most arguments get a right key point, or rightly get none.

    Each group has a matrix of each kind. Arguments whose best pair is undecided are left out.

    >>> best_threshold([np.array([[0.9], [0.59], [0.2]])], [np.array([[1], [1], [0]])])
    0.4
    """
    best = np.concatenate([matrix.max(axis=1) for matrix in scores])
    chosen = [m[np.arange(len(m)), s.argmax(axis=1)] for s, m in zip(scores, labels, strict=True)]
    label = np.concatenate(chosen)
    unmatched = np.concatenate([~(matrix == 1).any(axis=1) for matrix in labels]) & (label == 0)
    candidates = np.arange(101) / 100
    right = np.where(best >= candidates[:, None], label == 1, unmatched).sum(axis=1)
    return round(float(np.median(candidates[right == right.max()])), 2)
