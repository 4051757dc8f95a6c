"""Outcome prediction for UK appeals, after Strickson and De La Iglesia (ICISS 2020).

Reading the outcome that a decision states is in :mod:`reprolib.text.rulings`, and downloading
judgments is in :mod:`reprolib.corpora.find_case_law`.
"""

from reprolib.evaluation import repeated_folds
from reprolib.outcomes.audit import (
    PENALTIES,
    p_value,
    ridge,
    share_right,
    time_folds,
    with_shuffles,
)
from reprolib.outcomes.cases import (
    Case,
    Speech,
    drop_disposition,
    drop_endings,
    drop_outcome_words,
    keep_opening,
    read_case,
    vote,
)
from reprolib.outcomes.features import describe, view_features
from reprolib.outcomes.ngrams import Ngrams, Vocabulary, count_ngrams
from reprolib.outcomes.paper import (
    PAPERS_TERMS,
    classifiers,
    feature_sets,
    search_budget,
    topic_model,
)
from reprolib.outcomes.preprocessing import preprocess
from reprolib.outcomes.search import Tunable, cross_test, random_search, search_and_test

__all__ = [
    "PAPERS_TERMS",
    "PENALTIES",
    "Case",
    "Ngrams",
    "Speech",
    "Tunable",
    "Vocabulary",
    "classifiers",
    "count_ngrams",
    "cross_test",
    "describe",
    "drop_disposition",
    "drop_endings",
    "drop_outcome_words",
    "feature_sets",
    "keep_opening",
    "p_value",
    "preprocess",
    "random_search",
    "read_case",
    "repeated_folds",
    "ridge",
    "search_and_test",
    "search_budget",
    "share_right",
    "time_folds",
    "topic_model",
    "view_features",
    "vote",
    "with_shuffles",
]
