"""The pinned sources: where each comes from, who made it, and the digest of its contents."""

import hashlib
import re
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from reprolib.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Source:
    """One table of ``sources.toml``, which explains the fields."""

    name: str
    about: str
    makers: str
    licence: str
    github: str
    commit: str
    size: int
    digest: str
    download: int = 0
    file: str = ""
    listing: str = ""
    paths: str = ""
    copy: bool = False

    @cached_property
    def listed(self) -> frozenset[str]:
        """The paths, where the pin names each and gives no pattern."""
        if self.listing:
            return frozenset(Path(__file__).with_name(self.listing).read_text("utf-8").splitlines())
        return frozenset([self.file] if self.file else [])

    def wants(self, path: str) -> bool:
        """Whether the file at this upstream path is part of the source."""
        return path in self.listed if self.listed else bool(re.fullmatch(self.paths, path))


SOURCES = {
    name: Source(name=name, **fields)
    for name, fields in tomllib.loads(
        Path(__file__).with_name("sources.toml").read_text(encoding="utf-8")
    ).items()
}


def source_named(name: str) -> Source:
    """Look a source up.

    >>> source_named("bva").licence
    'MIT'
    """
    if name not in SOURCES:
        raise InputError(f"there is no source {name!r}; choose from {', '.join(SOURCES)}")
    return SOURCES[name]


def files_in(folder: Path) -> list[str]:
    """The paths of the files under a folder, in the digest's order."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return sorted((path.relative_to(folder).as_posix() for path in files), key=str.encode)


def digest_of(folder: Path, paths: list[str]) -> str:
    """Digest files' contents and paths. GitHub does not keep an archive's own bytes stable."""
    lines = (
        f"{hashlib.sha256((folder / path).read_bytes()).hexdigest()}  {path}\n" for path in paths
    )
    return hashlib.sha256("".join(lines).encode()).hexdigest()
