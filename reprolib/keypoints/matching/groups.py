"""Arguments and key points, checked, and grouped by topic and stance."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.text import words

MAX_ROWS = {"argument": 200_000, "key_point": 5_000}
MAX_PAIRS = 5_000_000
IDS = {"argument": "arg_id", "key_point": "key_point_id"}
_STANCES = {
    r"^(?:\+?1(?:[.,]0+)?|pro|for)$": "1",
    r"^(?:[-−–]1(?:[.,]0+)?|con|against)$": "-1",
}


class Group(NamedTuple):
    """The arguments of one topic and stance, with the key points that they may match."""

    topic: str
    stance: str
    arguments: pd.DataFrame
    key_points: pd.DataFrame

    def label_matrix(self, labels: pd.DataFrame) -> Array:
        """A row an argument and a column a key point: 1, 0, or NaN where undecided."""
        own = labels[labels["arg_id"].isin(self.arguments["arg_id"])]
        if own.duplicated(["arg_id", "key_point_id"]).any():
            raise InputError("the labels list a pair of an argument and a key point twice")
        table = own.pivot(index="arg_id", columns="key_point_id", values="label")
        ids = {"index": self.arguments["arg_id"], "columns": self.key_points["key_point_id"]}
        return np.asarray(table.reindex(**ids), dtype=float)

    def first_listings(self) -> Array:
        """For each key point, the position of the first that has the same words."""
        first: dict[tuple[str, ...] | str, int] = {}
        texts = enumerate(map(str, self.key_points["key_point"]))
        return np.array([first.setdefault(tuple(words(text)) or text, at) for at, text in texts])


def groups_of(arguments: pd.DataFrame, key_points: pd.DataFrame) -> list[Group]:
    """Group by those of ``topic`` and ``stance`` that both tables have, in the arguments' order.

    >>> arguments = pd.DataFrame({"arg_id": [1], "argument": ["Too dear."], "topic": ["Fees"]})
    >>> groups_of(arguments, pd.DataFrame({"key_point_id": [1], "key_point": "x", "topic": "Tax"}))
    Traceback (most recent call last):
    reprolib.errors.InputError: the key points: there is no key point for the topic 'Fees'
    """
    check_table(arguments, "argument")
    check_table(key_points, "key_point")
    ours, theirs = _keys(arguments, "argument"), _keys(key_points, "key_point")
    shared = [column for column in ours if column in theirs]
    if "topic" not in ours and "topic" in theirs and theirs["topic"].nunique() > 1:
        raise InputError(
            f"{_name(arguments, 'argument')}: a topic column is needed, because the key points "
            f"belong to {theirs['topic'].nunique()} topics"
        )
    candidates = _rows_by(theirs, shared)
    groups = []
    for key, rows in _rows_by(ours, list(ours)).items():
        values = dict(zip(ours, key, strict=True))
        own, wanted = arguments.iloc[rows], tuple(values[column] for column in shared)
        source = own if "topic" in ours else key_points
        topic = str(source["topic"].iloc[0]) if "topic" in ours or "topic" in theirs else ""
        if wanted not in candidates:
            named = {"topic": repr(topic[:100]), "stance": values.get("stance")}
            which = " and ".join(f"the {column} {named[column]}" for column in shared)
            raise InputError(f"{_name(key_points, 'key_point')}: there is no key point for {which}")
        groups.append(
            Group(topic, values.get("stance", ""), own, key_points.iloc[candidates[wanted]])
        )
    if sum(len(group.arguments) * len(group.key_points) for group in groups) > MAX_PAIRS:
        raise InputError(
            f"{_name(arguments, 'argument')}: arguments and key points make more than the limit "
            f"of {MAX_PAIRS:,} pairs; match a topic at a time"
        )
    return groups


def _rows_by(keys: pd.DataFrame, columns: list[str]) -> dict[tuple[str, ...], list[int]]:
    rows: dict[tuple[str, ...], list[int]] = {}
    for position, key in enumerate(keys[columns].to_numpy().tolist()):
        rows.setdefault(tuple(key), []).append(position)
    return rows


def _keys(table: pd.DataFrame, kind: str) -> pd.DataFrame:
    """Topics and stances as they compare: whatever their case, spacing or full stop."""
    keys = pd.DataFrame(index=table.index)
    for column in ("topic", "stance"):
        if column in table and not _blank(table[column]).all():
            _refuse_blanks(table, column, kind)
            text = table[column].astype(str).str.normalize("NFKC").str.casefold()
            keys[column] = text.str.split().str.join(" ").str.rstrip(".")
    return keys.replace({"stance": _STANCES}, regex=True)


def check_table(table: pd.DataFrame, kind: str) -> None:
    """Refuse a table of one ``kind`` that has blanks, repeated ids or too many rows."""
    name, ids = _name(table, kind), IDS[kind]
    if table.empty:
        raise InputError(f"{name}: there are no rows")
    if len(table) > MAX_ROWS[kind]:
        raise InputError(f"{name}: there are more than the limit of {MAX_ROWS[kind]:,} rows")
    for column in (ids, kind):
        if column not in table:
            raise InputError(f"{name}: the column {column} is missing")
        _refuse_blanks(table, column, kind)
    if (repeated := table[ids].duplicated()).any():
        first = table[ids][repeated].iloc[0]
        rows = " and ".join(map(str, table.index[table[ids] == first][:2]))
        raise InputError(f"{name}: the {ids} {str(first)[:100]!r} is repeated, in rows {rows}")


def _refuse_blanks(table: pd.DataFrame, column: str, kind: str) -> None:
    if (blank := _blank(table[column])).any():
        raise InputError(f"{_name(table, kind)}: row {table.index[blank][0]} has no {column}")


def _blank(cells: pd.Series) -> pd.Series:
    return cells.isna() | (cells.astype(str).str.strip() == "")


def _name(table: pd.DataFrame, kind: str) -> str:
    return str(table.attrs.get("name", f"the {kind.replace('_', ' ')}s"))
