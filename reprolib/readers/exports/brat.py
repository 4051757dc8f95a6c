"""brat's standoff files: ``case.ann`` beside ``case.txt``, in a folder for each annotator."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from reprolib.errors import InputError
from reprolib.readers.exports.marking import UNTOUCHED, Layer, Marking, distinct_names
from reprolib.readers.exports.members import Member
from reprolib.readers.exports.offsets import CHARACTERS, UTF16, Offsets
from reprolib.text import Span

_TEXT_BOUND = re.compile(r"T\S*\s+(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:\s+(.*))?")
_OTHER_KINDS = re.compile(r"[REAMN*#]")  # relations, events, attributes and notes


def select(members: Sequence[Member]) -> list[Member]:
    """The files that are brat's."""
    return [member for member in members if member.suffix == ".ann"]


def read(chosen: Sequence[Member], members: Sequence[Member]) -> Iterator[Marking]:
    """brat needs an ``.ann`` for every text, so an empty one may mean "never opened"."""
    texts = {member.path.with_suffix(""): member for member in members if member.suffix == ".txt"}
    for member, (annotator, name) in zip(chosen, _owners(chosen), strict=True):
        needed = f"{member.path.stem}.txt"
        if not (beside := texts.get(member.path.with_suffix("")) or member.beside(needed)):
            raise InputError(f"{member.path}: {needed} is needed beside it")
        offsets = Offsets(beside.text())
        with member.reading("brat annotations"):
            spans = read_spans(member.text(), offsets)
        missing = None if spans else UNTOUCHED
        layers, faults = {Layer("spans"): spans}, offsets.faults
        yield Marking(name, name, offsets.text, annotator, layers, member.path, missing, (), faults)


def read_spans(standoff: str, offsets: Offsets) -> list[Span]:
    r"""The spans of an ``.ann`` file. Fragments with only white space between them are one.

    >>> read_spans("T1\tConclusion 0 2;3 6\tIt is.\n", Offsets("It\nis."))
    [Span(start=0, end=6, label='Conclusion', annotator='')]
    """
    text, spans = offsets.text, list[Span]()
    for number, line in enumerate(re.split(r"\r*\n|\r(?=[TREAMN*#]\d*\t)", standoff), start=1):
        if not (line := line.strip()) or _OTHER_KINDS.match(line):
            continue
        if not (found := _TEXT_BOUND.fullmatch(line)):
            raise InputError(f"line {number} is not a brat annotation: {line[:40]!r}")
        label, places, quote = found.groups()
        written = [fragment.split() for fragment in places.split(";")]
        if quote:
            fragments = offsets.by_quote(written, quote)
        else:
            fragments = list(filter(None, offsets.by_edges(written, [CHARACTERS, UTF16])))
        for index, (start, end) in enumerate(sorted(fragments)):
            if index and not text[spans[-1].end : start].strip():
                spans[-1] = spans[-1]._replace(end=max(end, spans[-1].end))
            else:
                spans.append(Span(start, end, label))
    return spans


def _owners(chosen: Sequence[Member]) -> list[tuple[str, str]]:
    """Each file's annotator and document: the folders given, or those in the one folder given."""
    chosen = [replace(m, root=m.root.parent) if m.path == m.root else m for m in chosen]
    roots = list(dict.fromkeys(member.root for member in chosen))
    if len(roots) == 1:
        top = PurePath(os.path.commonpath([member.path.parent for member in chosen]))
        inside = [member.path.with_suffix("").relative_to(top).parts for member in chosen]
        own = Path(top).resolve().name  # the annotator of files that lie in no folder of their own
        return [(first, "/".join(rest)) if rest else (own, first) for first, *rest in inside]
    names = distinct_names({root: root.resolve().name.removesuffix(".zip") for root in roots})
    # A zip often wraps its files in one more folder.
    tops = {root: _top(root, [m.path for m in chosen if m.root == root]) for root in roots}
    return [
        (names[member.root], member.path.with_suffix("").relative_to(tops[member.root]).as_posix())
        for member in chosen
    ]


def _top(root: Path, paths: Sequence[PurePath]) -> PurePath:
    if root.is_dir():
        return root
    return PurePath(os.path.commonpath([path.parent for path in paths]))
