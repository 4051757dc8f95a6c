"""The study's one theme, and the few plots that every notebook shares."""

import os
from base64 import b64encode
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from reprolib.atomic import replacing
from reprolib.study.marks import STAMP

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def set_theme() -> None:
    """Colour-blind-safe colours, one font on every machine, and tables to three decimals."""
    import seaborn as sns

    sns.set_theme(
        style="whitegrid",
        palette="colorblind",
        font="DejaVu Sans",
        font_scale=0.85,
        rc={
            "figure.figsize": (7.5, 4),
            "figure.constrained_layout.use": True,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "grid.color": "#e6e6e6",
        },
    )
    pd.set_option("display.precision", 3, "display.max_colwidth", 110, "display.max_columns", 30)


def plot_intervals(
    frame: pd.DataFrame, *, y: str, hue: str | None = None, ax: "Axes | None" = None
) -> "Axes":
    """Draw each row's ``value`` as a dot on a line from ``low`` to ``high``, first row on top."""
    import matplotlib.pyplot as plt

    rows, names = pd.factorize(frame[y])
    kinds, legend = pd.factorize(frame[hue] if hue else pd.Series([""] * len(frame)))
    if ax is None:
        ax = plt.subplots(figsize=(7.5, 1.3 + len(names) * (0.22 + 0.1 * len(legend))))[1]
    for kind, label in enumerate(legend):
        part = frame[kinds == kind]
        heights = rows[kinds == kind] + (kind - (len(legend) - 1) / 2) * 0.7 / len(legend)
        marker = "osD^vP"[kind % 6]
        ax.hlines(heights, part["low"], part["high"], color=f"C{kind}", linewidth=1.6)
        ax.plot(part["value"], heights, marker, color=f"C{kind}", markersize=5, label=str(label))
    ax.set_yticks(np.arange(len(names)), [str(name) for name in names])
    ax.set_ylim(len(names) - 0.5, -0.5)
    if hue:
        ax.legend(title=hue, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return ax


def save_and_show(figure: "Figure", path: Path, *, stamp: bool) -> None:
    """Save a figure as PNG, and show that same picture in the notebook, its title as alt text."""
    import matplotlib.pyplot as plt
    from IPython.display import display

    if stamp:
        style: dict[str, Any] = {"color": "#b00020", "size": 17, "rotation": 15, "alpha": 0.4}
        figure.text(0.5, 0.5, STAMP, ha="center", va="center", **style)
    with replacing(path) as partial:
        figure.savefig(partial, dpi=110, bbox_inches="tight", metadata={"Software": None})
    plt.close(figure)
    titles = (ax.get_title(side) for ax in figure.axes for side in ("left", "center", "right"))
    alt = " ".join((figure.get_suptitle() or "; ".join(filter(None, titles))).split())
    picture = b64encode(path.read_bytes()).decode()
    # JupyterLab ignores the alt text of a PNG output, so the picture is also given as HTML.
    tag = f'<img alt="{escape(alt)}" src="data:image/png;base64,{picture}">'
    forms = {"image/png": picture, "text/html": tag, "text/plain": f"<Figure: {alt}>"}
    display(forms, metadata={"image/png": {"alt": alt}}, raw=True)


def control(draw: Callable[..., object], **ranges: Any) -> None:
    """Show sliders that call ``draw``. A stored notebook has no kernel, and gets a note."""
    if os.environ.get("REPROLIB_FIGURES"):
        print(f"Run this cell in JupyterLab (make lab) to move: {', '.join(ranges)}.")
        return

    from ipywidgets import interact

    interact(draw, **ranges)
