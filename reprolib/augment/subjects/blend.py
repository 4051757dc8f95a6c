"""The study's classifier of subjects, from texts to named labels."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from reprolib.arrays import Array
from reprolib.augment.subjects.features import WordWeights
from reprolib.augment.subjects.multilabel import MultiLabel
from reprolib.augment.subjects.ridge import ScaledRidge
from reprolib.augment.subjects.sampling import label_matrix
from reprolib.augment.subjects.thresholds import decide
from reprolib.text import duplicate_key

_ALPHA = 0.3  # chosen on the Singapore judgments of 2008 to 2012
_CUE_BONUS = 0.1  # a tenth of a typical "yes": it tips a close call and no more


class SubjectBlend(MultiLabel):
    """:class:`ScaledRidge` on TF-IDF, blended with your own phrases if you give any.

    Labels come as names, or as a DataFrame; ``classes_`` gives their order in the predictions.

    Args:
        cues: For each label, phrases that raise its score. The study uses none.
    """

    def __init__(self, *, cues: Mapping[str, Sequence[str]] | None = None) -> None:
        self.cues = cues

    def fit(self, X: Sequence[str], y: Any) -> Self:
        """Fit on texts ``X`` and labels ``y``, and tune the threshold on leave-one-out scores."""
        table, texts = label_matrix(y), list(X)
        self.classes_ = table.columns.to_numpy()
        self.weights_ = WordWeights(min_df=int(np.clip(len(texts) // 200, 1, 5)))
        self.ridge_ = ScaledRidge(alpha=_ALPHA).fit(self.weights_.fit_transform(texts), table)
        return self

    def decision_function(self, X: Sequence[str]) -> Array:
        """A score for each text in ``X`` and each label: 1 for a typical "yes", 0 for "no"."""
        texts = list(X)
        scores = self.ridge_.decision_function(self.weights_.transform(texts))
        if self.cues:
            cues = [list(map(_spaced, self.cues.get(label, ()))) for label in self.classes_]
            for row, text in enumerate(map(_spaced, texts)):
                scores[row, [any(cue in text for cue in own) for own in cues]] += _CUE_BONUS
        return scores

    def predict(self, X: Sequence[str]) -> Array:
        """For each text in ``X``, the labels above the threshold, and always the best one."""
        return decide(self.decision_function(X), self.ridge_.thresholds_)


def _spaced(text: str) -> str:
    return f" {duplicate_key(text)}"  # so that a cue matches from the start of a word
