"""What a notebook calls: begin a run, draw its figures, score its findings, check an exercise."""

from reprolib.study.data import uses_sample
from reprolib.study.exercises import check
from reprolib.study.plots import control, plot_intervals
from reprolib.study.run import Run, begin, read_scoreboard

__all__ = ["Run", "begin", "check", "control", "plot_intervals", "read_scoreboard", "uses_sample"]
