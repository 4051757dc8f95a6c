"""Get a source from the cache, else a mirror, else upstream."""

import gzip
import lzma
import os
import shutil
import sys
import tarfile
import zlib
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from typing import IO

from reprolib.cache import cache_dir
from reprolib.corpora import git, upstream
from reprolib.corpora.sources import Source, digest_of, files_in, source_named
from reprolib.downloads import host_of, megabytes, require_answer
from reprolib.errors import InputError, UnavailableError
from reprolib.pretrained import SIZES, is_at_hand


class _WrongFilesError(InputError):
    """Files that are not the pinned ones."""


def fetch(name: str) -> Path:
    """The folder that holds a source's files under their upstream paths, checked by digest.

    Raises ``UnavailableError`` where the source cannot be reached, and ``InputError`` where what
    arrives is not what was pinned. A cached copy that has been damaged is fetched again.
    """
    source = source_named(name)
    folder = cached_folder(source)
    if _intact(source, folder):
        return folder

    from filelock import FileLock, Timeout

    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder.with_name(f".{folder.name}.lock"))
    try:
        held = lock.acquire(timeout=0)
    except Timeout:
        print(f"Waiting for another run, which is fetching {name}", file=sys.stderr)
        held = lock.acquire()
    with held:
        if not _intact(source, folder):  # else another run fetched it while this one waited
            _install(source, folder)
    return folder


def cached_folder(source: Source) -> Path:
    """Where the source is kept. A new pin gets a new folder."""
    return cache_dir() / "corpora" / f"{source.name}-{source.digest[:12]}"


def mirrored_archive(source: Source) -> Path | None:
    """The source's archive in the folder ``REPROLIB_MIRROR``, if it is there."""
    mirror = os.environ.get("REPROLIB_MIRROR")
    archive = Path(mirror or "").expanduser() / f"{source.name}.tar.xz"
    return archive if mirror and archive.is_file() else None


def location(source: Source) -> str:
    """Where ``fetch`` would look first: ``cache``, ``mirror`` or ``upstream``."""
    if cached_folder(source).is_dir():
        return "cache"
    return "mirror" if mirrored_archive(source) else "upstream"


def announce_downloads(sources: Iterable[str], models: Iterable[str] = ()) -> None:
    """List on standard error those that are neither cached nor mirrored, with their sizes."""
    absent = [s for s in map(source_named, sources) if location(s) == "upstream"]
    sizes = {source.name: (source.download or source.size, source.size) for source in absent}
    sizes |= {name: (SIZES.get(name, 0),) * 2 for name in models if not is_at_hand(name)}
    if not sizes:
        return
    download, disk = map(sum, zip(*sizes.values(), strict=True))
    unknown = any(not size for size, _ in sizes.values())
    total = f"{'at least' if unknown else 'about'} {megabytes(download)}"
    lines = [f"To download: {total}, which will take {megabytes(disk)} on disk"]
    for name, (size, _) in sizes.items():
        lines.append(f"{megabytes(size) if size else 'unknown':>11}  {name}")
    if any(not source.file for source in absent) and git.lack():
        lines.append(
            f"It will be far more, since {git.lack()}: whole repositories must be downloaded. "
            "To avoid that, press Ctrl-C and install it."
        )
    print(*lines, sep="\n", file=sys.stderr)


def _intact(source: Source, folder: Path) -> bool:
    try:
        return digest_of(folder, list(filter(source.wants, files_in(folder)))) == source.digest
    except FileNotFoundError:
        return False  # another run is replacing a damaged copy


def _install(source: Source, folder: Path) -> None:
    """Gather the files beside the cached copy's place, and move them in once they are checked."""
    work = folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(work, ignore_errors=True)  # left by a run that was killed
    work.mkdir(exist_ok=True)
    try:
        if archive := mirrored_archive(source):
            print(f"Unpacking {source.name} from the mirror", file=sys.stderr)
            files = _Arrivals(source, work / "files", origin=str(archive))
            files.unpack(archive, strip_top=False)
            files.check()
        else:
            _download(source, work)
        if folder.exists():
            folder.rename(work / "damaged")
        (work / "files").rename(folder)
    except UnavailableError as error:
        mirror = os.environ.get("REPROLIB_MIRROR")
        advice = (
            f"the mirror {mirror} has no {source.name}.tar.xz"
            if mirror
            else "REPROLIB_MIRROR names no mirror folder"
        )
        raise UnavailableError(f"cannot get {source.name}: {error}, and {advice}") from error
    finally:
        shutil.rmtree(work, ignore_errors=True)


def _download(source: Source, work: Path) -> None:
    """Fill ``work / "files"``: with git where there are several, and else by plain requests."""
    url = upstream.file_url(source, "") if source.listed else upstream.archive_url(source)
    files = _Arrivals(source, work / "files", origin=f"{source.name} from {host_of(url)}")
    if not source.file:
        try:
            upstream.download_with_git(source, files.keep, work)
            files.check()
            return
        # An archive honours .gitattributes, so it may have the pinned bytes where git has not.
        except (git.GitError, _WrongFilesError) as error:
            way = "file by file" if source.listed else "as its whole repository, which is larger"
            print(f"{source.name} comes {way}: {error}", file=sys.stderr)
            files = _Arrivals(source, files.folder, origin=files.origin)
    require_answer(url)
    for path in sorted(source.listed):
        upstream.download(upstream.file_url(source, path), files.folder / path, label=source.name)
    if not source.listed:
        upstream.download(url, work / "archive", label=source.name)
        files.unpack(work / "archive", strip_top=True)
    files.check()


class _Arrivals:
    """An empty folder for a source's regular files: no links, and no more than was pinned."""

    def __init__(self, source: Source, folder: Path, *, origin: str) -> None:
        self.source, self.folder, self.origin = source, folder, origin
        self.sizes: dict[str, int] = {}
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()

    def keep(self, path: str, size: int, contents: IO[bytes]) -> None:
        strict = PureWindowsPath(path)  # knows both kinds of slash, and drives
        if strict.anchor or ".." in strict.parts:
            raise InputError(f"{self.origin}: {path!r} lies outside the source's folder")
        self.sizes[path] = size
        if sum(self.sizes.values()) > self.source.size:
            raise _WrongFilesError(
                f"{self.origin}: wrong digest; it holds more than the pinned files"
            )
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_bytes(contents.read(size))

    def unpack(self, archive: Path, *, strip_top: bool) -> None:
        try:
            with tarfile.open(archive) as tar:
                for member in tar:
                    path = member.name.removeprefix("./")
                    path = path.partition("/")[2] if strip_top else path
                    wanted = member.isfile() and self.source.wants(path)
                    if wanted and (contents := tar.extractfile(member)):
                        self.keep(path, member.size, contents)
        except (tarfile.TarError, EOFError, lzma.LZMAError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{self.origin}: the archive is damaged or cut short") from error

    def check(self) -> None:
        if not _intact(self.source, self.folder):
            raise _WrongFilesError(f"{self.origin}: wrong digest; these are not the pinned files")
