"""The study's best classifier of subjects: three views of a text, and the subjects' own names."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from importlib.resources import files
from math import log1p
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from reprolib.arrays import Array
from reprolib.augment.subjects.features import WordWeights
from reprolib.augment.subjects.multilabel import MultiLabel
from reprolib.augment.subjects.ridge import (
    families_by_cosine,
    gram_matrix,
    regularised_inverse,
    solve_and_hold_out,
)
from reprolib.augment.subjects.sampling import label_matrix
from reprolib.augment.subjects.thresholds import decide, tune_thresholds
from reprolib.text import stem, stop_words, words
from reprolib.text.tokens import tokenize

# All chosen on the Singapore judgments of 2008 to 2012, by holding out a year at a time.
_SHARES = (0.4, 0.45, 0.15)  # of words, pairs of words, and the words of the opening
_OPENING = 1800  # characters
_ALPHA, _TOPICS, _SHARPNESS = 0.6, 150, 1.5
_NEIGHBOURS, _NEIGHBOURS_WEIGHT = 15, 0.1
_CUES_WEIGHT, _USUAL_CUES_FLOOR = 0.1, 0.3


class SubjectBlend(MultiLabel):
    """Average a ridge on words with a ridge on latent topics, and add the nearest cases' vote.

    Seven cases say little about a subject, but its name says a lot. So labels come as names, or as
    a DataFrame with named columns; ``classes_`` gives their order in the predictions.

    Args:
        name_weight: How much a score rises where the text uses the words of the label.
        cues: For each label, phrases that raise its score too.
        random_state: The seed of the search for topics.
    """

    def __init__(
        self,
        *,
        name_weight: float = 0.5,
        cues: Mapping[str, Sequence[str]] | None = None,
        random_state: int = 0,
    ) -> None:
        self.cues = cues
        self.name_weight = name_weight
        self.random_state = random_state

    def fit(self, X: Sequence[str], y: Any) -> Self:
        """Fit on texts ``X`` and labels ``y``, and tune the thresholds on leave-one-out scores."""
        table, texts = label_matrix(y), list(X)
        self.classes_, self.labels_ = table.columns.to_numpy(), table.to_numpy(dtype=float)
        min_df = int(np.clip(len(texts) // 200, 1, 5))
        self.weights_ = [WordWeights(min_df=min_df, pairs=pairs) for pairs in (False, True, False)]
        views = zip(self.weights_, _views(texts), strict=True)
        self.cases_ = _side_by_side([weights.fit_transform(view) for weights, view in views])
        cosines = gram_matrix(self.cases_, self.cases_)
        families = families_by_cosine(cosines, self.labels_)
        # Latent semantic analysis: the Gram matrix's main eigenvectors are the topics.
        topics = min(_TOPICS, len(texts))
        axes, eigenvalues, _ = randomized_svd(
            cosines, topics, n_iter=5, random_state=self.random_state
        )
        self.axes_ = axes / np.sqrt(np.maximum(eigenvalues, 1e-6))
        self.topics_ = normalize(cosines @ self.axes_)
        solved = [
            solve_and_hold_out(regularised_inverse(kernel, _ALPHA), self.labels_, families)
            for kernel in self._kernels(cosines)
        ]
        self.duals_ = [duals for duals, _ in solved]
        self._learn_names(texts)
        usual = (self._cues(texts) * normalize(self.labels_, norm="l1", axis=0)).sum(axis=0)
        self.usual_cues_ = usual + _USUAL_CUES_FLOOR
        for rows in families:
            cosines[rows[0], rows] = 0  # neither a case nor its copies may vote for it
        held_out = self._blend([scores for _, scores in solved], cosines, texts)
        self.thresholds_, _ = tune_thresholds(held_out, self.labels_ > 0)
        return self

    def decision_function(self, X: Sequence[str]) -> Array:
        """A score for each text in ``X`` and each label, to compare with ``thresholds_``."""
        texts = list(X)
        views = zip(self.weights_, _views(texts), strict=True)
        vectors = _side_by_side([weights.transform(view) for weights, view in views])
        cosines = gram_matrix(vectors, self.cases_)
        pairs = zip(self._kernels(cosines), self.duals_, strict=True)
        return self._blend([kernel @ duals for kernel, duals in pairs], cosines, texts)

    def predict(self, X: Sequence[str]) -> Array:
        """For each text in ``X``, the labels above their thresholds, and always the best one."""
        return decide(self.decision_function(X), self.thresholds_)

    def _kernels(self, cosines: Array) -> list[Array]:
        """A linear kernel on the words and a radial one on the topics; 1 is the intercept."""
        by_topic = normalize(cosines @ self.axes_) @ self.topics_.T
        return [cosines + 1, np.exp(_SHARPNESS * (by_topic - 1)) + 1]

    def _blend(self, ridges: list[Array], cosines: Array, texts: list[str]) -> Array:
        """The ridges' mean, raised by names and cues, plus the vote of the nearest cases."""
        neighbours = min(_NEIGHBOURS, cosines.shape[1])
        least_cosine = np.sort(cosines, axis=1)[:, [-neighbours]]
        vote_weights = np.where(cosines >= least_cosine, cosines, 0) ** 2
        votes = normalize(vote_weights, norm="l1") @ self.labels_
        named = np.minimum(np.log1p(self._mentions(texts)) @ self.name_parts_, 2)
        cued = self._cues(texts) / self.usual_cues_  # near 1 in a typical case of the subject
        boost = 1 + self.name_weight * named + np.minimum(cued, 2)
        fitted = np.maximum(np.mean(ridges, axis=0), 0) * boost
        return np.asarray(fitted + _NEIGHBOURS_WEIGHT * np.sqrt(votes) + _CUES_WEIGHT * cued)

    def _cues(self, texts: list[str]) -> Array:
        given = self.cues or {}
        phrases = tuple(tuple(map(_spaced, given.get(name, ()))) for name in self.classes_)
        return np.array([_count_cues(text, phrases) for text in texts])

    def _learn_names(self, texts: list[str]) -> None:
        """Weigh each word of a name by its IDF: "revenue" says more than "law"."""
        names = [
            [stem(word) for word in words(str(name)) if word.isalpha() and word not in stop_words()]
            for name in self.classes_
        ]
        self.stems_ = tuple(sorted({word for name in names for word in name})) or ("",)
        idf = np.log((len(texts) + 2) / (1 + (self._mentions(texts) > 0).sum(axis=0)))
        parts = np.array([[word in name for name in names] for word in self.stems_])
        self.name_parts_ = normalize(parts * idf[:, None], norm="l1", axis=0)

    def _mentions(self, texts: list[str]) -> Array:
        return np.array([_count_stems(text, self.stems_) for text in texts])


def subject_cues() -> dict[str, list[str]]:
    """Model-written phrases that suggest each subject of the Singapore law reports.

    >>> subject_cues()["Injunctions"]
    ['injunction', 'balance of convenience', 'mareva']
    """
    lines = (files(__package__) / "subject-cues.txt").read_text(encoding="utf-8").splitlines()
    entries = (line.split(": ") for line in lines if not line.startswith("#"))
    return {subject: phrases.split(", ") for subject, phrases in entries}


def _spaced(text: str) -> str:
    return " " + " ".join(tokenize(text).words)


@lru_cache(maxsize=4096)
def _count_cues(text: str, phrases: tuple[tuple[str, ...], ...]) -> list[float]:
    spaced = _spaced(text) if any(phrases) else ""
    return [sum(log1p(spaced.count(phrase)) for phrase in own) for own in phrases]


def _views(texts: list[str]) -> list[list[str]]:
    return [texts, texts, [text[:_OPENING] for text in texts]]


def _side_by_side(views: list[sparse.csr_matrix]) -> sparse.csr_matrix:
    """One vector a text, such that a dot product is the weighted mean of the views' cosines."""
    parts = [vectors * share**0.5 for vectors, share in zip(views, _SHARES, strict=True)]
    return sparse.hstack(parts, format="csr")


@lru_cache(maxsize=4096)
def _count_stems(text: str, stems: tuple[str, ...]) -> list[int]:
    counts = Counter(map(stem, tokenize(text).words))
    return [counts[word] for word in stems]
