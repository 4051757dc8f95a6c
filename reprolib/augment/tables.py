"""A user's table of texts and labels."""

from pathlib import Path

import pandas as pd

from reprolib.readers.tables import read_table, split_labels

_TEXT_NAMES = ["sentence", "document", "body", "content", "judgment"]
_LABEL_NAMES = ["label", "subjects", "subject", "class", "category"]


def read_texts(
    path: str | Path, *, column: str | None = None, labels: str | None = None
) -> tuple[pd.DataFrame, str, list[list[str]] | None]:
    """The table, the name of its column of texts, and each row's labels if it has any.

    The columns are ``text`` and ``labels``, or a usual name for them, unless they are named.
    """
    usual = {"text": _TEXT_NAMES * (not column), "labels": _LABEL_NAMES * (not labels)}
    required = [column or "text", *filter(None, [labels])]
    column, labels = required[0], labels or "labels"
    table = read_table(path, required=required, optional=[labels], aliases=usual)
    return table, column, split_labels(table[labels]) if labels in table else None
