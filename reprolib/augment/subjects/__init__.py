"""Classify texts by subject, to test whether augmentation helps."""

from reprolib.augment.subjects.blend import SubjectBlend
from reprolib.augment.subjects.comparison import compare_augmenters, controls, mean_f1, run_trials
from reprolib.augment.subjects.features import WordWeights
from reprolib.augment.subjects.mining import mine_terms
from reprolib.augment.subjects.multilabel import (
    BinaryRelevance,
    Chain,
    LabelPowerset,
    MultiLabelKNN,
    TunedThreshold,
)
from reprolib.augment.subjects.ridge import ScaledRidge, SubjectRidge
from reprolib.augment.subjects.sampling import LabelSmote, TextSampler, label_matrix

__all__ = [
    "BinaryRelevance", "Chain", "LabelPowerset", "LabelSmote", "MultiLabelKNN", "ScaledRidge",
    "SubjectBlend", "SubjectRidge", "TextSampler", "TunedThreshold", "WordWeights",
    "compare_augmenters", "controls", "label_matrix", "mean_f1", "mine_terms", "run_trials",
]  # fmt: skip
