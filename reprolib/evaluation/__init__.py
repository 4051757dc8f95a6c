"""The rules of evaluation as code: splits by case, intervals, paired tests and grids."""

from reprolib.evaluation.f1 import f1_difference, f1_interval
from reprolib.evaluation.grids import run_grid
from reprolib.evaluation.intervals import (
    Estimate,
    bootstrap,
    bootstrap_cases,
    mean_interval,
    ratio,
    verdict,
)
from reprolib.evaluation.splits import case_folds, split_cases

__all__ = [
    "Estimate",
    "bootstrap",
    "bootstrap_cases",
    "case_folds",
    "f1_difference",
    "f1_interval",
    "mean_interval",
    "ratio",
    "run_grid",
    "split_cases",
    "verdict",
]
