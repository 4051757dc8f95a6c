"""Read a user's arguments or key points."""

from pathlib import Path

import pandas as pd

from reprolib.keypoints.matching.groups import IDS, check_table
from reprolib.readers.tables import read_table


def read_texts(path: str | Path, kind: str) -> pd.DataFrame:
    """A table of one ``kind``, ``argument`` or ``key_point``, with KPA's columns.

    ``topic`` and ``stance`` are optional. The table remembers its file, for messages.
    """
    aliases = {kind: [f"{kind}s", "text"], IDS[kind]: [f"{kind}_id", "id"]}
    required, optional = [IDS[kind], kind], ["topic", "stance"]
    table = read_table(path, required=required, optional=optional, aliases=aliases)
    table.attrs["name"] = str(path)
    check_table(table, kind)
    return table
