"""What every tool's reader gives: one annotator's work on one document."""

from collections.abc import Hashable, Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple

from reprolib.readers.exports.offsets import Fault
from reprolib.text import Span

UNTOUCHED = (
    "Ratings missing because the annotator marked nothing in the document (`keep_empty=True`)"
)


class Layer(NamedTuple):
    """A kind of annotation. A ``whole`` layer labels the text as one item, and has no spans."""

    name: str = ""
    feature: str = ""
    whole: bool = False


class Marking(NamedTuple):
    """``key`` is equal for all markings of one document. ``missing`` says why it is no rating."""

    key: Hashable
    document: str
    text: str
    annotator: str
    layers: Mapping[Layer, Sequence[Span]]
    source: PurePath
    missing: str | None = None
    sentences: Sequence[Span] = ()
    faults: Sequence[Fault] = ()
    place: str = ""  # in the source, for messages


def plain_text(text: str) -> str:
    """A text without the differences in line ends that its copies may have."""
    return text.replace("\r\n", "\n").rstrip()


def distinct_names(short: Mapping[PurePath, str]) -> Mapping[PurePath, str]:
    """Annotators' names from their files: the short ones, or whole paths if two clash."""
    return short if len(set(short.values())) == len(short) else {path: str(path) for path in short}


def as_name(value: object) -> str:
    """A label or an id as text. Some tools write them as numbers."""
    if not isinstance(value, str | int | float):
        raise TypeError(f"a name or label is {type(value).__name__}, not text")
    return str(value)


def whole_text(text: str, labels: Sequence[object]) -> list[Span]:
    """A text's classes as one span. Several classes make one label, which must match in full."""
    return [Span(0, len(text), " + ".join(sorted(map(as_name, labels))))] if labels else []
