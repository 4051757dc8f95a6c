"""Get a source from the cache, else a mirror, else upstream."""

import gzip
import lzma
import os
import shutil
import sys
import tarfile
import zlib
from pathlib import Path, PureWindowsPath

from reprolib.cache import cache_dir
from reprolib.corpora import upstream
from reprolib.corpora.sources import Source, digest_of, files_in, source_named
from reprolib.errors import InputError, UnavailableError


def fetch(name: str) -> Path:
    """The folder that holds a source's files under their upstream paths, checked by digest.

    Raises ``UnavailableError`` where the source cannot be reached, and ``InputError`` where what
    arrives is not what was pinned. A cached copy that has been damaged is fetched again.
    """
    source = source_named(name)
    folder = cached_folder(source)
    if _intact(source, folder):
        return folder

    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(f".{folder.name}.lock")):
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


def _intact(source: Source, folder: Path) -> bool:
    try:
        return digest_of(folder, list(filter(source.wants, files_in(folder)))) == source.digest
    except FileNotFoundError:
        return False  # another run is replacing a damaged copy


def _install(source: Source, folder: Path) -> None:
    """Gather the files beside the cached copy's place, and move them in once they are checked."""
    work = folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(work, ignore_errors=True)  # left by a run that was killed
    staged = work / "files"
    staged.mkdir(parents=True)
    try:
        if archive := mirrored_archive(source):
            origin = str(archive)
            print(f"Unpacking {source.name} from the mirror", file=sys.stderr)
            _unpack(source, archive, staged, origin=origin, strip_top=False)
        else:
            origin = f"{source.name} from {upstream.host_of(upstream.address(source))}"
            for path in sorted(source.listed):
                (staged / path).parent.mkdir(parents=True, exist_ok=True)
                _download(source, staged / path, path)
            if not source.listed:
                _download(source, work / "download")
                _unpack(source, work / "download", staged, origin=origin, strip_top=True)
        if not _intact(source, staged):
            raise InputError(f"{origin}: wrong digest; these are not the pinned files")
        if folder.exists():
            folder.rename(work / "damaged")
        staged.rename(folder)
    finally:
        shutil.rmtree(work, ignore_errors=True)


def _download(source: Source, target: Path, path: str = "") -> None:
    try:
        upstream.download(source, target, path)
    except UnavailableError as error:
        mirror = os.environ.get("REPROLIB_MIRROR")
        advice = (
            f"the mirror {mirror} has no {source.name}.tar.xz"
            if mirror
            else "REPROLIB_MIRROR names no mirror folder"
        )
        raise UnavailableError(f"cannot get {source.name}: {error}, and {advice}") from error


def _unpack(source: Source, archive: Path, target: Path, *, origin: str, strip_top: bool) -> None:
    """Copy out the wanted regular files alone: no links, and no more than was pinned."""
    room = source.size
    try:
        with tarfile.open(archive) as tar:
            for member in tar:
                path = member.name.removeprefix("./")
                path = path.partition("/")[2] if strip_top else path
                if not member.isfile() or not source.wants(path):
                    continue
                strict = PureWindowsPath(path)  # knows both kinds of slash, and drives
                if strict.anchor or ".." in strict.parts:
                    raise InputError(f"{origin}: {path!r} lies outside the archive's folder")
                if (room := room - member.size) < 0:
                    raise InputError(f"{origin}: wrong digest; it holds more than the pinned files")
                if contents := tar.extractfile(member):
                    (target / path).parent.mkdir(parents=True, exist_ok=True)
                    (target / path).write_bytes(contents.read())
    except (tarfile.TarError, EOFError, lzma.LZMAError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{origin}: the archive is damaged or cut short") from error
