"""The texts of a user's file, and their copies in the same shape."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from reprolib.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

MAX_CHARACTERS = 20_000_000  # of one text
MAX_OUTPUT = 500_000_000
_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".json", ".jsonl", ".ndjson")
_PLAIN = ("", ".txt", ".text", ".md")


class Originals(NamedTuple):
    """The texts to copy. Those from a ``table`` stand in its ``column``, and may have labels."""

    path: Path
    texts: list[str]
    labels: list[list[str]] | None = None
    table: "pd.DataFrame | None" = None
    column: str = "text"

    def check_size(self, copies: int) -> None:
        """Refuse texts that are too long to copy so many times."""
        lengths = [len(text) for text in self.texts]
        if max(lengths) > MAX_CHARACTERS or sum(lengths) * copies > MAX_OUTPUT:
            limits = f"{MAX_CHARACTERS:,} characters a text, and {MAX_OUTPUT:,} in all the copies"
            raise InputError(f"{self.path}: is past the limit of {limits}")

    def write_copies(self, made: Sequence[str], copies: int, path: Path | None) -> None:
        """Write a table with a row for each copy: its original's row, and the copy's number."""
        import pandas as pd

        from reprolib.readers.writing import write_rows

        table = pd.DataFrame({self.column: self.texts}) if self.table is None else self.table
        rows = table.loc[table.index.repeat(copies)].assign(**{self.column: list(made)})
        number = "copy"
        while number in map(str.lower, rows.columns):  # the table may be one of copies already
            number += "_of_copy"
        rows[number] = list(range(1, copies + 1)) * len(table)
        header = [table.attrs.get("header", {}).get(name, name) for name in rows.columns]
        write_rows(rows.to_numpy().tolist(), header, path)


def read_originals(path: Path, *, column: str | None, labels: str | None) -> Originals:
    """Read a table, plain text or a decision. Only the reader that is needed is imported."""
    if path.suffix.lower() in _TABLES or column or labels:
        from reprolib.augment.tables import read_texts

        table, column, classes = read_texts(path, column=column, labels=labels)
        return Originals(path, table[column].tolist(), classes, table, column)
    if path.suffix.lower() in _PLAIN:
        from reprolib.readers.files import read_text

        return Originals(path, [read_text(path)])
    from reprolib.readers.decisions import read_decision

    return Originals(path, [read_decision(path).text])
