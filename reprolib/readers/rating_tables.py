"""Tables of ratings: long (item, annotator, label) or wide (item, then a column an annotator)."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from reprolib.errors import InputError
from reprolib.readers.annotations import names_of
from reprolib.readers.columns import RATINGS
from reprolib.readers.exports.marking import distinct_names
from reprolib.readers.tables import read_table, unify_labels

COLUMNS = ("item", "annotator", "label", "document", "text")
_NOT_ANNOTATORS = ("note", "notes", "comment", "comments", "remarks", "id", "start", "end")
_SETTLED = ("consensus", "gold", "final", "majority", "adjudicated", "agree", "agreement")
_DASHES = ("-", "–", "—")
_LOOKS_MISSING = ("na", "n/a", "#n/a", "nan", "null")


def read_rating_tables(
    paths: Sequence[Path], *, missing: Sequence[str] | None, annotators: Sequence[str]
) -> pd.DataFrame:
    """The ratings of some tables, as for ``read_ratings``.

    A table with labels and no annotator column is the work of the person whom the file names.
    """
    notes: list[str] = []
    owners = distinct_names({path: path.stem for path in paths})
    parts = [
        _long(path, owners[path] if len(paths) > 1 else None, annotators, notes).assign(file=number)
        for number, path in enumerate(paths)
    ]
    if len({"document" in part for part in parts}) > 1:
        raise InputError(f"{names_of(paths)}: some tables have a document column and some do not")
    ratings = pd.concat(parts).rename_axis("row").reset_index()
    ratings["document"] = ratings.get("document", ratings["item"])
    ratings["text"] = ratings["text"].fillna("") if "text" in ratings else ""
    for column in ("annotator", "label"):
        ratings[column] = ratings[column].map(unify_labels(ratings[column]))
    if annotators:
        names = {name.casefold(): name for name in ratings["annotator"].unique()}
        if unknown := [name for name in annotators if name.casefold() not in names]:
            raise InputError(f"{names_of(paths)}: no annotator is named {unknown[0]!r}")
        ratings = ratings[ratings["annotator"].isin([names[n.casefold()] for n in annotators])]
    item = ratings.groupby(["document", "item"], sort=False).ngroup()
    # A table may give an item's text on only one of its rows.
    ratings["text"] = ratings["text"].mask(ratings["text"] == "").groupby(item).transform("first")
    given = ratings[~ratings["label"].isin(_blanks(ratings["label"].unique(), missing, notes))]
    if given.empty:
        raise InputError(f"{names_of(paths)}: every label is empty")
    if unrated := item.nunique() - item[given.index].nunique():
        notes.append(f"Items that nobody rated: {unrated:,}.")
    for column in ("item", "annotator", "document"):
        if (blank := given[given[column] == ""]).size:
            path, row = paths[blank["file"].iloc[0]], blank["row"].iloc[0]
            raise InputError(f"{path}: row {row} has a label but no {column}")
    given = _without_repeats(given.assign(number=item), paths, notes)
    found = given[list(COLUMNS)].fillna({"text": ""}).reset_index(drop=True)
    found.attrs = {"unit": "items", "notes": tuple(dict.fromkeys(notes))}
    return found


def _long(
    path: Path, owner: str | None, annotators: Sequence[str], notes: list[str]
) -> pd.DataFrame:
    table = read_table(path, required=COLUMNS[:1], optional=COLUMNS[1:], aliases=RATINGS)
    described = [name for name in ("item", "document", "text") if name in table]
    if "annotator" in table and "label" not in table:
        raise InputError(f"{path}: there is an 'annotator' column but no column named 'label'")
    if "label" in table:
        if "annotator" not in table and owner is None:
            raise InputError(
                f"{path}: there is a 'label' column but no column named 'annotator': "
                "add one, or give a file for each annotator"
            )
        return table[[*described, "label"]].assign(annotator=table.get("annotator", owner))
    others = [name for name in table if name not in described and (table[name] != "").any()]
    chosen = [name for name in others if name.casefold() in map(str.casefold, annotators)]
    people = chosen if annotators else _annotator_columns(table[others], path, notes)
    if not people:
        raise InputError(f"{path}: there is no 'label' column, and no column of an annotator's")
    # Only filled cells become rows, and one more for each item, which may have no rating at all.
    cells = table[people].to_numpy()
    filled = cells != ""
    filled[:, 0] = True
    rows, columns = np.nonzero(filled)
    who = np.array(people, dtype=object)[columns]
    return table[described].iloc[rows].assign(annotator=who, label=cells[rows, columns])


def _annotator_columns(table: pd.DataFrame, path: Path, notes: list[str]) -> list[str]:
    aside = [name for name in table if name.casefold() in _NOT_ANNOTATORS + _SETTLED]
    if aside:
        notes.append(f"Columns not read as annotators: {', '.join(aside)}.")
    used = {
        name: {label.casefold() for label in unify_labels(table[name].unique()).values()} - {""}
        for name in table
        if name not in aside
    }
    users = pd.Series([label for labels in used.values() for label in labels]).value_counts()
    common = set(users.index[users > 1])
    for name, labels in used.items():
        # A date or a source counted as a person would pull every coefficient down, silently.
        if common and not labels & common and 2 * (table[name] != "").sum() > len(table):
            raise InputError(
                f"{path}: column {name!r} shares no label with the others, so it may not be an "
                "annotator: remove it, or name each annotator with `annotators=`"
            )
    return list(used)


def _blanks(labels: Sequence[str], missing: Sequence[str] | None, notes: list[str]) -> list[str]:
    """The cells that are no rating. By default a dash is one, unless "+" is a label too."""
    if missing is not None:
        asked = {text.strip().casefold() for text in missing}
        return ["", *(label for label in labels if label.casefold() in asked)]
    dashes = [] if "+" in list(labels) else [label for label in labels if label in _DASHES]
    if dashes:
        notes.append("A dash is read as a missing rating. To keep it as a label: `missing=['']`.")
    notes += [
        f"{label!r} is read as a label. If it stands for no rating: `missing=['{label}']`."
        for label in labels
        if label.casefold() in _LOOKS_MISSING
    ]
    return ["", *dashes]


def _without_repeats(given: pd.DataFrame, paths: Sequence[Path], notes: list[str]) -> pd.DataFrame:
    slot = ["number", "annotator"]
    if not given.duplicated(slot).any():
        return given
    distinct = given.drop_duplicates([*slot, "label"])
    if (clashes := distinct[distinct.duplicated(slot, keep=False)]).size:
        _, rows = next(iter(clashes.groupby(slot, sort=False)))
        first, second = rows.iloc[0], rows.iloc[1]
        elsewhere = "" if first["file"] == second["file"] else f" of {paths[second['file']]}"
        raise InputError(
            f"{paths[first['file']]}: row {first['row']} and row {second['row']}{elsewhere} give "
            f"item {first['item']!r} two labels from {first['annotator']!r} ({first['label']!r} "
            f"and {second['label']!r}): keep one or, if the items differ, add a document column"
        )
    notes.append(f"Repeated ratings counted once: {len(given) - len(distinct):,}.")
    return distinct
