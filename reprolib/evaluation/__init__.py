"""The rules of evaluation as code: splits by case, intervals, paired tests and grids."""

from reprolib.evaluation.f1 import f1_counts, f1_difference, f1_from_counts, f1_interval
from reprolib.evaluation.grids import run_grid
from reprolib.evaluation.intervals import (
    Estimate,
    bootstrap,
    bootstrap_cases,
    bootstrap_many,
    estimate_table,
    mean_interval,
    ratio,
    verdict,
)
from reprolib.evaluation.splits import case_folds, out_of_fold, repeated_folds, split_cases

__all__ = [
    "Estimate",
    "bootstrap",
    "bootstrap_cases",
    "bootstrap_many",
    "case_folds",
    "estimate_table",
    "f1_counts",
    "f1_difference",
    "f1_from_counts",
    "f1_interval",
    "mean_interval",
    "out_of_fold",
    "ratio",
    "repeated_folds",
    "run_grid",
    "split_cases",
    "verdict",
]
