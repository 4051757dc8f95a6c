"""Compare a fresh run's tables with the published ones."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from reprolib.study.run import VERDICTS

# Tables keep six decimals, so even an exact number can round either way in the last.
_ROUNDING = 1.01e-6


def compare_notebook(name: str, published: Path, fresh: Path) -> Iterator[str]:
    """Name each difference between one notebook's tables in two ``figures`` folders."""
    tolerances = _tolerances(fresh / name)
    tables = {f"{table}.csv" for table in _tolerances(published / name) | tolerances}
    for table in sorted(tables):
        old, new, where = published / name / table, fresh / name / table, f"{name}/{table}"
        if not (old.exists() and new.exists()):
            yield f"{where}: {'was not made again' if old.exists() else 'is not published'}"
            continue
        tolerance = tolerances.get(old.stem, 0)
        yield from (f"{where}: {d}" for d in compare_tables(_read(old), _read(new), tolerance))
    if (published / "scoreboard.csv").exists():
        joined = _read(published / "scoreboard.csv").query("notebook == @name")
        made = _read(fresh / name / "scoreboard.csv") if "scoreboard" in tolerances else joined[:0]
        differences = compare_tables(joined, made, tolerances.get("scoreboard", 0))
        yield from (f"scoreboard.csv: {difference}" for difference in differences)


def compare_tables(old: pd.DataFrame, new: pd.DataFrame, tolerance: float) -> Iterator[str]:
    """Name the cells that differ. Above 1, the tolerance is a share of the published number.

    >>> old = pd.DataFrame({"model": ["svm"], "f1": ["0.70"]})
    >>> list(compare_tables(old, old.assign(f1="0.75"), tolerance=0.02))
    ['row 1 (svm), f1: 0.70 became 0.75 (tolerance 0.02)']
    """
    if list(old.columns) != list(new.columns):
        yield f"the columns {list(old.columns)} became {list(new.columns)}"
        return
    if len(old) != len(new):
        yield f"{len(old)} rows became {len(new)}"
        return
    before, after = (
        table.apply(pd.to_numeric, errors="coerce").to_numpy(float) for table in (old, new)
    )
    with np.errstate(invalid="ignore"):
        close = np.abs(before - after) <= tolerance * np.maximum(1, np.abs(before)) + _ROUNDING
    # A verdict has no tolerance, and neither has a count of verdicts.
    close &= np.isfinite(before) & ~old.columns.isin(["verdict", *VERDICTS])
    for row, column in np.argwhere(~close & (old.to_numpy() != new.to_numpy())):
        key = old["measure"].iat[row] if "measure" in old else old.iat[row, 0]
        yield (
            f"row {row + 1} ({key}), {old.columns[column]}: {old.iat[row, column] or 'nothing'} "
            f"became {new.iat[row, column] or 'nothing'} (tolerance {tolerance})"
        )


def _tolerances(folder: Path) -> dict[str, float]:
    """Each table that the run wrote, with its tolerance. Without a record, every table there."""
    if not (folder / "run.json").exists():
        return {path.stem: 0 for path in folder.glob("[!.]*.csv")}
    return dict(json.loads((folder / "run.json").read_bytes())["tolerances"])


def _read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype=str, keep_default_na=False)
