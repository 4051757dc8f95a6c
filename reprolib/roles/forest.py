"""Xu et al.'s (2020) random forest: its features, its six sampling settings and its grid search."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, Self

import numpy as np
from imblearn.combine import SMOTEENN, SMOTETomek
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.pipeline import Pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import ParameterGrid

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.roles.validation import Examples, hold_out
from reprolib.text import words

SAMPLING = ("over", "under", "under with replacement", "SMOTE", "SMOTEENN", "SMOTETomek")
GRID = {"forest__min_samples_leaf": [1, 2, 4]}

_NEIGHBOURS = 5
_BALANCES = (0.0, 0.25, 0.5, 0.75, 1.0)


class SamplingError(InputError):
    """A training set that a sampler cannot use, or leaves unusable."""


@lru_cache(maxsize=2**16)
def forest_terms(text: str) -> tuple[str, ...]:
    """A sentence's unigrams, bigrams and part-of-speech tags.

    >>> forest_terms("The appeal fails")
    ('the', 'appeal', 'fails', 'the appeal', 'appeal fails', '<DT>', '<NN>', '<VBZ>')
    """
    from textblob.en import parser

    tokens = words(text)
    with warnings.catch_warnings(action="ignore", category=ResourceWarning):  # its lexicon's file
        tags = [f"<{tag}>" for _, tag in parser.find_tags(tokens)]
    return (*tokens, *map(" ".join, pairwise(tokens)), *tags)


class Resampler(BaseEstimator):
    """A ``method`` of ``SAMPLING``, as a pipeline's step, that says what small classes did to it.

    SMOTE (Chawla et al., 2002) draws between an item and its five nearest classmates. A smaller
    class gets fewer, and ``note_`` says so, as it does when cleaning removes a whole class.

    >>> smote = Resampler("SMOTE")
    >>> rows, labels = smote.fit_resample([[x] for x in range(13)], list("NNNNNNNNNNIII"))
    >>> len(labels), smote.note_
    (20, "SMOTE used 2 neighbours, since 'I' has 3 items")
    """

    def __init__(self, method: str = "over", *, random_state: int = 0) -> None:
        self.method = method
        self.random_state = random_state

    def fit_resample(self, rows: Any, labels: Any) -> tuple[Any, Array]:
        """The resampled training rows and labels."""
        if self.method not in SAMPLING:
            raise InputError(f"no sampler is called {self.method!r}: {', '.join(SAMPLING)}")
        labels = np.asarray(labels)
        counts = Counter(labels.tolist())
        rarest, size = counts.most_common()[-1]
        neighbours, notes = min(_NEIGHBOURS, size - 1), []
        if self.method.startswith("SMOTE"):
            if not neighbours:
                raise SamplingError(f"{self.method} needs 2 items a class, and {rarest!r} has 1")
            if neighbours < _NEIGHBOURS:
                notes.append(
                    f"SMOTE used {neighbours} neighbours, since {rarest!r} has {size} items"
                )
        rows, labels = self._sampler(neighbours).fit_resample(rows, labels)
        if lost := sorted(counts.keys() - set(labels.tolist())):
            notes.append(f"{self.method} removed every item of {' and '.join(map(repr, lost))}")
            if len(counts) - len(lost) < 2:
                raise SamplingError(notes[-1])
        self.note_ = "; ".join(notes)
        return rows, labels

    def _sampler(self, neighbours: int) -> Any:
        seed = {"random_state": self.random_state}
        smote = SMOTE(k_neighbors=neighbours, **seed)
        return {
            "over": RandomOverSampler(**seed),
            "under": RandomUnderSampler(**seed),
            "under with replacement": RandomUnderSampler(replacement=True, **seed),
            "SMOTE": smote,
            "SMOTEENN": SMOTEENN(smote=smote, **seed),
            "SMOTETomek": SMOTETomek(smote=smote, **seed),
        }[self.method]


def forest_pipeline(
    sampling: str | None = None, *, trees: int = 100, random_state: int = 0, **forest: Any
) -> Pipeline:
    """TF-IDF, then a sampler, which acts in training only, then the forest.

    Args:
        sampling: One of ``SAMPLING``, or None for no sampler.
        trees: The size of the forest.
        random_state: The seed of the sampler and the forest.
        **forest: Other settings of ``RandomForestClassifier``.
    """
    sampler = Resampler(sampling, random_state=random_state) if sampling else "passthrough"
    return Pipeline(
        [
            ("tfidf", TfidfVectorizer(analyzer=forest_terms, min_df=2, dtype=np.float32)),
            ("sampler", sampler),
            ("forest", RandomForestClassifier(trees, random_state=random_state, **forest)),
        ]
    )


class TunedForest(ClassifierMixin, BaseEstimator):
    """A pipeline with the ``grid`` settings that are most accurate on validation data.

    ``note_`` repeats what the sampler reported.

    Args:
        pipeline: By default, :func:`forest_pipeline` with no sampler.
        grid: The values to try for each of the pipeline's settings; by default, ``GRID``.
        move_threshold: Whether to divide probabilities by a power of each class's frequency,
            chosen for macro F1 on the validation data.

    >>> texts, labels = ["appeal dismissed", "the notice was late"] * 6, ["conclusion", "other"] * 6
    >>> forest = TunedForest(forest_pipeline("over", trees=10)).fit(texts, labels)
    >>> forest.predict(["appeal dismissed"]).tolist()
    ['conclusion']
    """

    def __init__(
        self,
        pipeline: Pipeline | None = None,
        *,
        grid: Mapping[str, Sequence[Any]] | None = None,
        move_threshold: bool = False,
    ) -> None:
        self.pipeline = pipeline
        self.grid = grid
        self.move_threshold = move_threshold

    def fit(
        self, texts: Sequence[str], labels: Sequence[Any], *, validation: Examples | None = None
    ) -> Self:
        """Without ``validation`` texts and labels, the last quarter of the examples serves."""
        (texts, labels), (checks, answers) = hold_out((texts, labels), validation)
        pipeline = self.pipeline or forest_pipeline()
        grid = ParameterGrid(GRID if self.grid is None else self.grid)
        fitted = (clone(pipeline).set_params(**settings).fit(texts, labels) for settings in grid)
        self.best_ = max(fitted, key=lambda candidate: candidate.score(checks, answers))
        self.note_ = "; ".join(filter(None, (getattr(s, "note_", "") for _, s in self.best_.steps)))
        self.classes_ = self.best_.classes_
        self.frequencies_ = (np.asarray(labels)[:, None] == self.classes_).mean(axis=0)
        self.balance_ = 0.0
        if self.move_threshold:
            chances = self.predict_proba(checks)
            self.balance_ = max(
                _BALANCES,
                key=lambda b: f1_score(answers, self._decide(chances, b), average="macro"),
            )
        return self

    def predict_proba(self, texts: Sequence[str]) -> Array:
        """The trees' votes, with a column for each of ``classes_``."""
        return np.asarray(self.best_.predict_proba(texts))

    def predict(self, texts: Sequence[str]) -> Array:
        """Each text's label."""
        return self._decide(self.predict_proba(texts), self.balance_)

    def _decide(self, probabilities: Array, balance: float) -> Array:
        best = np.argmax(probabilities / self.frequencies_**balance, axis=1)
        return np.asarray(self.classes_[best])
