"""A decision, in any of the formats that people download, as one Document."""

from pathlib import Path

from reprolib.readers.files import read_text
from reprolib.text import Document


def read_decision(path: str | Path, *, lines: bool = False) -> Document:
    """Read a decision. With ``lines``, each line is a sentence."""
    split = Document.from_lines if lines else Document.from_text
    return split(read_text(path), id=Path(path).stem)
