"""Draw the whole scoreboard as one figure."""

from textwrap import shorten
from typing import TYPE_CHECKING

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Shapes repeat what the colours say, for readers who cannot tell them apart.
MARKS = {
    "holds": ("o", "C2"),
    "does not hold": ("X", "C3"),
    "inconclusive": ("D", "C8"),
    "not testable": ("s", "C7"),
}


def plot_scoreboard(board: pd.DataFrame) -> "Figure":
    """The papers' findings with a mark for each corpus tried, beside the headline measures."""
    import matplotlib.pyplot as plt

    findings = board[board["verdict"] != ""]
    measures = board[board["verdict"] == ""]
    rows = max(findings["measure"].nunique(), len(measures), 8)
    figure, (left, right) = plt.subplots(1, 2, figsize=(14, 1.6 + rows * 0.19), width_ratios=[1, 3])
    _plot_findings(findings, left)
    _plot_measures(measures, right)
    counts = findings["verdict"].value_counts().reindex(list(MARKS), fill_value=0)
    title = "Of {} tests of the papers' findings, {} hold, {} fail, {} are inconclusive"
    figure.suptitle(
        f"{title.format(len(findings), *counts)} and {counts.iloc[3]} cannot be made", size=13
    )
    figure.legend(loc="outside lower center", ncols=7, frameon=False)
    return figure


def _plot_findings(findings: pd.DataFrame, ax: "Axes") -> None:
    rows = pd.factorize(findings["measure"])[0]
    columns = findings.groupby("measure").cumcount().to_numpy()
    for verdict, (marker, colour) in MARKS.items():
        chosen = (findings["verdict"] == verdict).to_numpy()
        ax.plot(
            columns[chosen], rows[chosen], marker, color=colour, mec="0.35", mew=0.4, label=verdict
        )
    _name_rows(findings.drop_duplicates("measure"), ax)
    ax.set(xlim=(-0.6, columns.max(initial=1) + 0.6), xticks=[], xlabel="one per corpus")
    ax.set_title("Findings")


def _plot_measures(measures: pd.DataFrame, ax: "Axes") -> None:
    rows = range(len(measures))
    ax.hlines(rows, measures["low"], measures["high"], color="C0")
    ax.plot(measures["value"], rows, "o", color="C0", markersize=4, label="ours")
    ax.plot(measures["baseline"], rows, "|", color="0.2", label="baseline")
    ax.plot(measures["paper"], rows, "^", color="C1", markersize=5, label="published")
    _name_rows(measures, ax, corpora=True)
    ax.set(xlabel="value, with 95% interval", title="Measures")


def _name_rows(rows: pd.DataFrame, ax: "Axes", *, corpora: bool = False) -> None:
    names = [
        shorten(row.note or row.measure, 72, placeholder="…")
        + (f"  [{row.notebook[:2]}, {row.corpus}]" if corpora else f"  [{row.notebook[:2]}]")
        for row in rows.itertuples()
    ]
    ax.set_yticks(range(len(names)), names, size=8)
    ax.set_ylim(max(len(names), 1) - 0.3, -0.7)
