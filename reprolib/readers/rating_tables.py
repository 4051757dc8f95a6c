"""Tables of ratings: long (item, annotator, label) or wide (item, then a column an annotator)."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from reprolib.errors import InputError
from reprolib.readers.annotations import names_of
from reprolib.readers.columns import RATINGS, is_about_ratings, is_prose, name_words
from reprolib.readers.exports.marking import distinct_names
from reprolib.readers.tables import read_table, split_labels, unify_labels

COLUMNS = ("item", "annotator", "label", "document", "text")
_STRUCTURE = re.compile(r"""\{\s*(?:\}|["'].*:)|\[\s*[\[{(]|\[\s*\d+\s*,.*["']""")
_BETWEEN_LABELS = re.compile(r"[;|#]|(?<!\d),|,(?!\d)| \+ ")
_ENOUGH_ROWS = 10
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
    ratings["label"] = ratings["label"].map(_in_any_order(ratings["label"].unique(), notes))
    if annotators:
        names = {name.casefold(): name for name in ratings["annotator"].unique()}
        if unknown := [name for name in annotators if name.casefold() not in names]:
            raise InputError(f"{names_of(paths)}: no annotator is named {unknown[0]!r}")
        ratings = ratings[ratings["annotator"].isin([names[n.casefold()] for n in annotators])]
    item = ratings.groupby(["document", "item"], sort=False).ngroup()
    if len(paths) > 1:
        _refuse_other_texts(ratings.assign(number=item), paths)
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
    table.attrs = {}  # pandas would copy the whole header with each column that is looked at
    if "label" in table and "annotator" not in table:  # early doccano; else it may be a name
        table = table.rename(columns={"user": "annotator"})
    described = [name for name in ("item", "document", "text") if name in table]
    if "annotator" in table and "label" not in table:
        raise InputError(f"{path}: there is an 'annotator' column but no column named 'label'")
    if "label" in table:
        if "annotator" not in table and owner is None:
            raise InputError(
                f"{path}: there is a 'label' column but no column named 'annotator': "
                "add one, or give a file for each annotator"
            )
        _refuse_structures("label", table["label"].unique(), path)
        return table[[*described, "label"]].assign(annotator=table.get("annotator", owner))
    columns = zip(table.columns, table.to_numpy().T.tolist(), strict=True)
    others = {name: list(filter(None, cells)) for name, cells in columns if name not in described}
    asked = set(map(str.casefold, annotators))
    others = {
        name: cells
        for name, cells in others.items()
        if cells and (not asked or name.casefold() in asked)
    }
    for name, cells in others.items():
        _refuse_structures(name, set(cells), path)
    people = list(others) if asked else _annotator_columns(others, len(table), path)
    if aside := sorted(others.keys() - people, key=table.columns.get_loc):
        notes.append(f"Columns not read as annotators: {', '.join(aside)}.")
    if not people:
        raise InputError(
            f"{path}: there is no 'label' column, and no column of an annotator's: "
            "if there is, name each with `annotators=`"
        )
    # Only filled cells become rows, and one more for each item, which may have no rating at all.
    grid = table[people].to_numpy()
    filled = grid != ""
    filled[:, 0] = True
    rows, places = np.nonzero(filled)
    who = np.array(people, dtype=object)[places]
    return table[described].iloc[rows].assign(annotator=who, label=grid[rows, places])


def _refuse_other_texts(ratings: pd.DataFrame, paths: Sequence[Path]) -> None:
    """Projects number their items apart, so one id may stand for another text in each file."""
    written = ratings[ratings["text"] != ""].drop_duplicates(["number", "file"])
    written = written[written.duplicated("number", keep=False)]
    words = written["text"].map(lambda text: re.sub(r"\W+", "", text).casefold())
    differs = words.groupby(written["number"]).transform("nunique") > 1
    if differs.mean() > 0.25:  # and not just a few corrected typos
        raise InputError(
            f"{names_of(paths)}: item {written['item'][differs].iloc[0]!r} has another text in "
            "each file, as many do: give the same text the same id"
        )


def _refuse_structures(name: str, cells: Iterable[str], path: Path) -> None:
    if found := min(filter(_STRUCTURE.match, cells), default=None):
        raise InputError(
            f"{path}: column {name!r} holds structures such as {found[:40]!r}, and not labels: "
            "give the annotation tool's own export, or a table with a label in each cell"
        )


def _annotator_columns(columns: dict[str, list[str]], rows: int, path: Path) -> list[str]:
    """Notes or a date counted as a person would pull every coefficient down, silently."""
    names = [name for name in columns if not is_about_ratings(name)]
    # In French, a "note" is a mark.
    names = names or [name for name in columns if "note" in name_words(name)]
    spelt = unify_labels(cell for name in names for cell in columns[name])
    same = _in_any_order(list(dict.fromkeys(spelt.values())), [])
    used = {name: Counter(same[spelt[cell]] for cell in columns[name]) for name in names}
    for name in names:
        for dash in _DASHES if len(used[name]) > 1 and "+" not in same else ():
            del used[name][dash]
    # "Ines thinks" beside "Ines" is hers, if it has none of her labels.
    by_words = {tuple(name_words(name)): name for name in names}
    for words, name in by_words.items():
        owners = [by_words.get(part) for part in (words[1:], words[:-1]) if part]
        if any(one in used and used[name].keys().isdisjoint(used[one]) for one in owners if one):
            del used[name]
    users = Counter(label for labels in used.values() for label in labels)
    any_shared = max(users.values(), default=0) > 1
    people = []
    for name, labels in used.items():
        shared = sum(count for label, count in labels.items() if users[label] > 1)
        if 4 * shared >= labels.total() or not any_shared:
            people.append(name)
        elif 2 * labels.total() > rows and not is_prose(columns[name]):
            raise InputError(
                f"{path}: column {name!r} shares {'few labels' if shared else 'no label'} with the "
                "others, so it may not be an annotator: remove it, or name each annotator with "
                "`annotators=`"
            )
    # Two well filled columns with no label in common answer different questions.
    full = [name for name in people if 2 * used[name].total() > rows >= _ENOUGH_ROWS]
    richest = max(full, key=lambda name: len(used[name]), default="")
    for name in full:
        if len(used[richest]) > 1 and used[name].keys().isdisjoint(used[richest]):
            raise InputError(
                f"{path}: columns {richest!r} and {name!r} share no label, so one may not be an "
                "annotator: remove it, or name each annotator with `annotators=`"
            )
    return people


def _in_any_order(cells: Sequence[str], notes: list[str]) -> dict[str, str]:
    """Map each cell to the first that lists the same labels: "a; b", "b|a" or a JSON list."""
    parts = [
        split_labels([cell])[0] if cell.startswith("[") else _BETWEEN_LABELS.split(cell)
        for cell in cells
    ]
    spelt = unify_labels(part for own in parts for part in own)
    first: dict[frozenset[str], str] = {}
    same = {}
    for cell, own in zip(cells, parts, strict=True):
        labels = frozenset(spelt[part] for part in own) - {""}
        if cell.startswith("[") and len(labels) < 2:
            same[cell] = first.setdefault(labels, "".join(labels))
        else:  # the mark may be part of a label, as in "C#"
            same[cell] = first.setdefault(labels, cell) if len(labels) == len(own) else cell
    if any(
        len(labels) > 1 and any(frozenset([one]) in first for one in labels) for labels in first
    ):
        notes.append("Several labels in a cell count as one, which must match in full.")
    return same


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
