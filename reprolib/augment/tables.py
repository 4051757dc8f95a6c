"""A user's table of texts and labels."""

from pathlib import Path

import pandas as pd

from reprolib.errors import InputError
from reprolib.readers.columns import TEXTS_TO_AUGMENT, is_prose
from reprolib.readers.tables import read_table, split_labels


def read_texts(
    path: str | Path, *, column: str | None = None, labels: str | None = None
) -> tuple[pd.DataFrame, str, list[list[str]] | None]:
    """The table, the name of its column of texts, and each row's labels if it has any.

    Args:
        path: A table of texts.
        column: The column of texts, if it is not ``text`` or a usual name for that.
        labels: The column of labels, if it is not ``labels`` or a usual name for that.
    """
    usual = dict(TEXTS_TO_AUGMENT)
    if column:
        del usual["text"]
    if labels:
        del usual["labels"]
    column = column or "text"
    required = [column, labels] if labels else [column]
    labels = labels or "labels"
    table = read_table(path, required=required, optional=[labels], aliases=usual)
    header = table.attrs["header"].get(column, column)
    if "text" in usual and header.lower() == "document" and not is_prose(table[column], words=2):
        raise InputError(f"{path}: {header} seems to hold ids: name the texts with `column=`")
    return table, column, split_labels(table[labels]) if labels in table else None
