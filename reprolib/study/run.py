"""One notebook's run: its data, its saved tables and figures, and its rows on the scoreboard."""

import json
import os
import sys
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from reprolib.atomic import replacing
from reprolib.errors import InputError
from reprolib.evaluation import intervals
from reprolib.evaluation.intervals import Estimate
from reprolib.fingerprint import library_versions
from reprolib.parallel import ONE_THREAD
from reprolib.pretrained import REVISIONS
from reprolib.study import marks, places, plots
from reprolib.study.data import choose_data, data_mode

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_NUMBERS = ["value", "low", "high", "baseline", "paper"]
SCOREBOARD = ["notebook", "measure", "corpus", *_NUMBERS, "verdict", "note"]
VERDICTS = ("holds", "does not hold", "inconclusive", "not testable")
DECIMALS = 6


class _Scoreboard(pd.DataFrame):
    """Shown whole, and narrow enough for a phone: verdicts first, the numbers in one cell."""

    def _shown(self) -> pd.DataFrame:
        rows = [
            (row.verdict, row.Index, row.corpus, _result(row))
            for row in sorted(self.itertuples(), key=lambda row: not row.verdict)
        ]
        shown = pd.DataFrame(rows, columns=["verdict", "claim or measure", "corpus", "result"])
        return shown.loc[:, shown.ne("").any()]

    def _repr_html_(self) -> str:
        return str(self._shown().to_html(index=False, classes="scoreboard"))

    def __repr__(self) -> str:
        return str(self._shown().to_string(index=False))


def _result(row: Any) -> str:
    def number(value: float) -> str:
        return f"{value:.3f}".replace("-", "\N{MINUS SIGN}")  # a line may break after a hyphen

    value = number(row.value) if pd.notna(row.value) else ""
    if pd.notna(row.low):
        value += f" ({number(row.low)} to {number(row.high)})"
    others = {"baseline": row.baseline, "paper": row.paper}
    beside = [f"{name} {number(other)}" for name, other in others.items() if pd.notna(other)]
    return "; ".join(filter(None, [value, *beside]))


class Run:
    """Made by :func:`begin`. All that it saves goes into ``folder``."""

    def __init__(
        self, name: str, *, sample: bool, tolerance: float, record: dict[str, Any], by_hand: Path
    ):
        self.name, self.sample, self.tolerance = name, sample, tolerance
        # The runner gives a folder of its own, and publishes it only if the notebook succeeds.
        self.folder = Path(os.environ.get("REPROLIB_FIGURES") or by_hand / "figures" / name)
        self.models_folder = Path(os.environ.get("REPROLIB_MODELS") or by_hand / "models")
        self.folder.mkdir(parents=True, exist_ok=True)
        self._rows: dict[tuple[str, str], list[Any]] = {}
        self._record = record | {"data": "sample" if sample else "real", "tolerances": {}}

    def table(
        self, name: str, frame: pd.DataFrame, *, tolerance: float | None = None
    ) -> pd.DataFrame:
        """Save a table as CSV for ``verify`` to compare, and return it for display."""
        from reprolib.readers.tables import write_table

        flat = pd.DataFrame(frame).copy()
        if isinstance(flat.columns, pd.MultiIndex):
            flat.columns = [" ".join(map(str, column)).strip() for column in flat.columns]
        if any(flat.index.names) or not pd.api.types.is_integer_dtype(flat.index):
            flat = flat.reset_index(allow_duplicates=True)
        if self.sample and name != "scoreboard":  # whose rows name the sample as their corpus
            flat["SAMPLE_DATA"] = marks.STAMP
        write_table(flat.round(DECIMALS), self.folder / f"{name}.csv")
        self._record["tolerances"][name] = self.tolerance if tolerance is None else tolerance
        with replacing(self.folder / "run.json") as partial:
            partial.write_text(json.dumps(self._record, indent=1) + "\n", encoding="utf-8")
        return frame

    def figure(
        self, name: str, figure: "Figure", frame: pd.DataFrame, *, tolerance: float | None = None
    ) -> None:
        """Save a figure with the table behind it, and show it."""
        self.table(name, frame, tolerance=tolerance)
        plots.save_and_show(figure, self.folder / f"{name}.png", stamp=self.sample)

    def score(
        self,
        measure: str,
        corpus: str,
        estimate: Estimate | float,
        *,
        baseline: float | None = None,
        paper: float | None = None,
        note: str = "",
    ) -> None:
        """Put a headline measure on the scoreboard."""
        self._add(measure, corpus, estimate, baseline, paper, "", note)

    def finding(
        self,
        measure: str,
        corpus: str,
        difference: Estimate | float | None = None,
        *,
        note: str,
        verdict: str | None = None,
        baseline: float | None = None,
        paper: float | None = None,
    ) -> None:
        """Put a paper's finding on the scoreboard. It holds if ``difference`` is above zero."""
        if verdict is None and isinstance(difference, Estimate):
            verdict = intervals.verdict(difference)
        if verdict not in VERDICTS:
            raise InputError(f"{measure} needs an interval, or a verdict: {', '.join(VERDICTS)}")
        self._add(measure, corpus, difference, baseline, paper, verdict, note)

    def claim(self, holds: object, prose: str) -> None:
        """Stop the notebook if, on real data, the text beside this cell is no longer true.

        The prose describes the published settings, so other parameters are not held to it.
        """
        if not (holds or self.sample or os.environ.get("REPROLIB_OTHER_PARAMETERS")):
            raise AssertionError(f"the text no longer matches the results: {prose}")

    def scoreboard(self) -> pd.DataFrame:
        """This notebook's rows, which show each claim beside its verdict."""
        rows = self._board().set_index("note").rename_axis(None)
        return _Scoreboard(rows[["corpus", *_NUMBERS, "verdict"]])

    def _add(self, measure: str, corpus: str, estimate: Any, *rest: Any) -> None:
        ends = estimate if isinstance(estimate, tuple) else (estimate, None, None)
        corpus = marks.SAMPLE_CORPUS + corpus if self.sample else corpus
        self._rows[measure, corpus] = [self.name, measure, corpus, *ends, *rest]
        self.table("scoreboard", self._board())

    def _board(self) -> pd.DataFrame:
        board = pd.DataFrame(self._rows.values(), columns=SCOREBOARD)
        return board.astype(dict.fromkeys(_NUMBERS, float))


def begin(
    name: str,
    *,
    sources: Sequence[str] = (),
    models: Sequence[str] = (),
    tolerance: float = 0,
    own_data: object = None,
    reads_scoreboard: bool = False,
) -> Run:
    """Start a notebook: get its corpora and models, or else the sample, and set the theme.

    The runner reads this call before it starts a kernel, so give it literals.

    Args:
        name: The notebook's file name, without its suffix.
        sources: The corpora that it needs.
        models: The pretrained models that it needs.
        tolerance: How far ``verify`` lets a number move.
        own_data: The parameter that names a user's file. When it is set, no source is needed.
        reads_scoreboard: Whether it shows the other notebooks' results, and so runs after them.
    """
    from threadpoolctl import threadpool_limits

    from reprolib.corpora import SOURCES

    os.environ.update(ONE_THREAD)
    threadpool_limits(1)
    plots.set_theme()
    if own_data:
        sources, models = (), ()
    if reads_scoreboard:  # its data is the rows that it shows, whatever was asked for
        sample, reason = any(read_scoreboard()["corpus"].str.startswith(marks.SAMPLE_CORPUS)), ""
    else:
        sample, reason = choose_data(sources, models, data_mode(), own_data=own_data)
    by_hand = places.build() / "by-hand"
    if not os.environ.get("REPROLIB_FIGURES"):  # the runner marks the notebook itself
        marks.mark_session(sample=sample)
        if own_data:  # a model of the user's must outlast the next run
            by_hand = next(path for n in count(1) if not (path := by_hand / str(n)).exists())
            print(f"This run's results go to {by_hand}")
    if reason:
        print(f"Running on the fictional sample, because {reason}", file=sys.stderr)
    record = {
        "sources": {} if sample else {source: SOURCES[source].digest for source in sources},
        "models": {} if sample else {model: REVISIONS.get(model, "main") for model in models},
        "versions": library_versions(),
    }
    return Run(name, sample=sample, tolerance=tolerance, record=record, by_hand=by_hand)


def read_scoreboard() -> pd.DataFrame:
    """The scoreboard of the run under way or, where it has none, the published one."""
    path = os.environ.get("REPROLIB_SCOREBOARD") or places.published() / "figures/scoreboard.csv"
    return pd.read_csv(path).fillna({"verdict": "", "note": ""})
