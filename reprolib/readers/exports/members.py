"""The files of an export, whether they lie in a folder, in a zip or in a zip inside one."""

import json
import os
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import Any

from reprolib.errors import InputError
from reprolib.readers.files import (
    MAX_BYTES,
    MAX_MEMBERS,
    MAX_UNPACKED_BYTES,
    MB,
    decode,
    open_zip,
    read_bytes,
)

_MOST_NESTED = 3  # INCEpTION zips each annotator's XMI inside the project's zip
_SHAPE_FAULTS = (AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError)


@dataclass(frozen=True)
class Member:
    """A file. ``path`` runs through any zip as if it were a folder, from ``root``, as given."""

    path: PurePath
    root: Path
    read: Callable[[], bytes]

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @cached_property
    def opening(self) -> str:
        """Enough of the text to tell its format, or nothing if it is not a format of ours."""
        readable = self.suffix in (".json", ".jsonl", ".tsv")
        return self.text().lstrip()[:200] if readable else ""

    def beside(self, name: str) -> "Member | None":
        """A file next to one that was given by itself, such as the text of a brat ``.ann``."""
        path = self.root.parent / name
        if self.path != self.root or not path.is_file():
            return None
        return Member(path, self.root, partial(read_bytes, path, allow_empty=True))

    def text(self) -> str:
        """The text, with its line ends as they are."""
        return decode(self.read(), str(self.path))

    def records(self) -> Iterator[Any]:
        """The values of a JSON list, or else each JSON value in turn, as in JSON Lines."""
        text, decoder, at = self.text(), json.JSONDecoder(), 0
        while (at := json.decoder.WHITESPACE.match(text, at).end()) < len(text):  # type: ignore[attr-defined]
            try:
                value, at = decoder.raw_decode(text, at)
            except (ValueError, RecursionError) as error:
                line = getattr(error, "lineno", 1)
                raise InputError(f"{self.path}: line {line} is not valid JSON") from None
            yield from value if isinstance(value, list) else [value]

    @cached_property
    def first_record(self) -> dict[str, Any]:
        """The first JSON object, or an empty one for a file of another kind."""
        first = next(self.records(), None) if self.opening[:1] in ("[", "{") else None
        return first if isinstance(first, dict) else {}

    @cached_property
    def fields(self) -> set[str]:
        """The keys of the first JSON object, or the names on the first line of a CSV or TSV."""
        if self.suffix not in (".csv", ".tsv"):
            return set(self.first_record)
        header = self.read()[:10_000].partition(b"\n")[0]
        return set(re.findall(r'[^,;\t"\r]+', header.decode("utf-8-sig", "replace")))

    @contextmanager
    def reading(self, what: str, place: str = "") -> Iterator[None]:
        """Name this file in any error, and blame its shape for what the reader trips over."""
        where = f"{self.path}: {place}: " if place else f"{self.path}: "
        try:
            yield
        except InputError as error:
            if str(error).startswith(f"{self.path}: "):
                raise
            raise InputError(f"{where}{error}") from None
        except _SHAPE_FAULTS as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)
            raise InputError(f"{where}not laid out as {what} ({cause[:100]})") from None


def find_members(paths: Sequence[str | Path]) -> list[Member]:
    """Every file under these paths, once, leaving out hidden files and macOS's extras."""
    found: dict[str, Member] = {}
    room = MAX_UNPACKED_BYTES

    def add(member: Member, size: int, depth: int) -> None:
        nonlocal room
        room -= size
        if room < 0 or len(found) >= MAX_MEMBERS:
            raise InputError(
                f"{member.root}: more than the limit of {MAX_MEMBERS:,} files "
                f"or {MAX_UNPACKED_BYTES // MB:,} MB in all"
            )
        found.setdefault(os.path.normpath(member.path), member)
        is_source_document = depth > 0 and member.path.parent.name == "source"  # INCEpTION's
        if member.suffix != ".zip" or is_source_document:
            return
        if depth >= _MOST_NESTED:
            raise InputError(f"{member.path}: zips are nested more than {_MOST_NESTED} deep")
        archive = open_zip(member.read(), str(member.path))
        for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
            parts = [part for part in entry.filename.replace("\\", "/").split("/") if part != "."]
            if not entry.is_dir() and not any(map(_hidden, parts)):
                path = member.path.joinpath(*parts)
                inner = Member(path, member.root, partial(_unpack, archive, entry, path))
                add(inner, entry.file_size, depth + 1)

    for root in map(Path, paths):
        if not root.exists():
            raise InputError(f"{root}: no such file or folder")
        for file in visible_files(root):
            member = Member(file, root, partial(read_bytes, file, allow_empty=True))
            add(member, file.stat().st_size, 0)
    return [member for member in found.values() if member.suffix != ".zip"]


def visible_files(root: Path) -> Iterator[Path]:
    """A file itself, or a folder's at any depth, without hidden files and lock files."""
    if not root.is_dir():
        yield root
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if not _hidden(name))
        files = (Path(folder, name) for name in sorted(names) if not _hidden(name))
        yield from filter(Path.is_file, files)


def _hidden(name: str) -> bool:
    return name.startswith((".", "~$", "__MACOSX"))


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, path: PurePath) -> bytes:
    if entry.file_size > MAX_BYTES:
        raise InputError(f"{path}: the file is larger than the limit of {MAX_BYTES // MB} MB")
    return archive.read(entry)
