"""Arguments, key points and their matches, from the KPA 2021 shared task."""

from typing import NamedTuple

import pandas as pd

from reprolib.corpora.fetching import fetch
from reprolib.corpora.sample import blocks
from reprolib.errors import InputError

SPLITS = ("train", "dev", "test")
_COLUMNS = {
    "arguments": ["arg_id", "argument", "topic", "stance"],
    "key_points": ["key_point_id", "key_point", "topic", "stance"],
    "labels": ["arg_id", "key_point_id", "label"],
}


class KpaSplit(NamedTuple):
    """The task's three tables. ``labels`` leaves out the pairs on which people were undecided."""

    arguments: pd.DataFrame
    key_points: pd.DataFrame
    labels: pd.DataFrame


def kpa(split: str, *, sample: bool = False) -> KpaSplit:
    """One split of the corpus of Friedman et al. (2021). Ids repeat across splits.

    >>> list(kpa("dev", sample=True).arguments)
    ['arg_id', 'argument', 'topic', 'stance']
    """
    if split not in SPLITS:
        raise InputError(f"kpa has no split {split!r}: choose from {', '.join(SPLITS)}")
    if sample:
        return _sample(split)
    folder = fetch("kpa") / ("test_data" if split == "test" else "kpm_data")
    return KpaSplit(*(pd.read_csv(folder / f"{table}_{split}.csv") for table in _COLUMNS))


def _sample(split: str) -> KpaSplit:
    rows: dict[str, list[tuple[object, ...]]] = {table: [] for table in _COLUMNS}
    for group, block in enumerate(blocks("key-points.txt")):
        header, *lines = block.strip().split("\n")
        part, stance, topic = header.split(" | ")
        if part != split:
            continue
        marked = [line.split(" ", 1) for line in lines]
        points = {mark[0].lower(): point for mark, point in marked if mark[0].isupper()}
        for letter, point in points.items():
            rows["key_points"].append((f"kp_{group}_{letter}", point, topic, int(stance)))
        for number, (mark, argument) in enumerate(marked[len(points) :]):
            arg_id = f"arg_{group}_{number}"
            rows["arguments"].append((arg_id, argument, topic, int(stance)))
            decided = [letter for letter in points if f"{letter}?" not in mark]
            rows["labels"] += [(arg_id, f"kp_{group}_{k}", int(k in mark)) for k in decided]
    return KpaSplit(*(pd.DataFrame(rows[table], columns=_COLUMNS[table]) for table in _COLUMNS))
