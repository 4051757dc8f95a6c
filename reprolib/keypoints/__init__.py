"""Key statements of argumentative texts, and the key points that arguments match.

The taggers, in ``segmenting.taggers``, are left out here because they import PyTorch.
"""

from reprolib.keypoints.matching.features import cosine_scores
from reprolib.keypoints.matching.finetuning import fine_tune
from reprolib.keypoints.matching.groups import groups_of
from reprolib.keypoints.matching.matcher import KeyPointMatcher
from reprolib.keypoints.matching.precision import MEASURES, average_precisions
from reprolib.keypoints.matching.summary import key_point_shares, propose_key_points
from reprolib.keypoints.matching.tables import read_texts
from reprolib.keypoints.segmenting.baselines import (
    ArgumentFilter,
    best_word_count,
    every_paragraph,
    every_sentence,
    long_sentences,
    texts_of,
    whole_text,
)
from reprolib.keypoints.segmenting.language_model import LanguageModelSegmenter
from reprolib.keypoints.segmenting.linking import Linker, Matcher
from reprolib.keypoints.segmenting.scores import (
    count_categories,
    count_coverage,
    count_pairs,
    jaccard_agreement,
    one_to_one_f1,
    poster_scores,
    relaxed_f1,
    strict_f1,
)
from reprolib.keypoints.segmenting.segmenter import KeyStatementSegmenter, spans_of

__all__ = [
    "MEASURES",
    "ArgumentFilter",
    "KeyPointMatcher",
    "KeyStatementSegmenter",
    "LanguageModelSegmenter",
    "Linker",
    "Matcher",
    "average_precisions",
    "best_word_count",
    "cosine_scores",
    "count_categories",
    "count_coverage",
    "count_pairs",
    "every_paragraph",
    "every_sentence",
    "fine_tune",
    "groups_of",
    "jaccard_agreement",
    "key_point_shares",
    "long_sentences",
    "one_to_one_f1",
    "poster_scores",
    "propose_key_points",
    "read_texts",
    "relaxed_f1",
    "spans_of",
    "strict_f1",
    "texts_of",
    "whole_text",
]
