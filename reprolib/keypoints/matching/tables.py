"""Read a user's arguments or key points."""

from pathlib import Path

import pandas as pd

from reprolib.keypoints.matching.groups import IDS, check_table
from reprolib.readers.columns import KEY_POINT_ANALYSIS
from reprolib.readers.tables import read_table


def read_texts(path: str | Path, kind: str) -> pd.DataFrame:
    """The table at ``path``, of one ``kind``, ``argument`` or ``key_point``, with KPA's columns.

    ``topic`` and ``stance`` are optional, and without ids each row takes its number. The table
    remembers its file, for messages.
    """
    optional = [IDS[kind], "topic", "stance"]
    table = read_table(path, required=[kind], optional=optional, aliases=KEY_POINT_ANALYSIS)
    if IDS[kind] not in table:
        table[IDS[kind]] = table.index.astype(str)
    table.attrs["name"] = str(path)
    check_table(table, kind)
    return table
