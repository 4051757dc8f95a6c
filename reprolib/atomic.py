"""Write a file so that a reader, or the run after a killed one, sees all of it or none."""

import errno
import os
import platform
import re
import shutil
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

# A partial file is named after its machine and process, so a later run can tell that it is stale.
_MACHINE = f"{zlib.crc32(platform.node().encode()):08x}"
_PARTIAL = re.compile(rf"\.{_MACHINE}-(?P<process>\d{{1,9}})-[0-9a-f]{{32}}\.partial")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a hidden path beside ``path``, which takes its place if the block succeeds.

    The file keeps its mode, its owner and its links. A read-only one is refused.
    """
    check_writable(path)
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    _remove_stale_partials(target.parent)
    partial = target.with_name(f".{_MACHINE}-{os.getpid()}-{uuid.uuid4().hex}.partial{path.suffix}")
    try:
        if target.exists():
            partial.touch(0o600)  # the old file may be private
        yield partial
        _put_in_place(partial, target)
    except OSError as error:
        if error.errno and error.filename in (None, str(partial)):
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_whole(path: Path, contents: str | bytes) -> None:
    """Write bytes, or a text as UTF-8, as :func:`replacing` does."""
    data = contents.encode(errors="replace") if isinstance(contents, str) else contents
    with replacing(path) as partial:
        partial.write_bytes(data)


def check_writable(path: Path, *, folder: bool = False) -> None:
    """Raise an ``OSError`` that says why a file, or a folder, cannot be written at ``path``."""
    target = Path(os.path.realpath(path))
    nearest = next(place for place in (target, *target.parents) if os.path.lexists(place))
    if folder or nearest != target:
        if not nearest.is_dir():
            named = path if nearest == target else nearest
            raise NotADirectoryError(errno.ENOTDIR, "is a file, not a folder", str(named))
    elif not target.is_file():
        kind = "a folder, not a file" if target.is_dir() else "not an ordinary file"
        raise OSError(errno.EINVAL, f"is {kind}", str(path))
    elif not _may_write(target):
        raise PermissionError(errno.EACCES, "is read-only", str(path))
    if not _may_write(nearest if nearest.is_dir() else nearest.parent):
        raise PermissionError(errno.EACCES, "cannot be written: the folder is read-only", str(path))


def _may_write(path: Path) -> bool:
    # The mode counts too, since the system lets an administrator write anything.
    return os.access(path, os.W_OK) and bool(path.stat().st_mode & 0o222)


def _put_in_place(partial: Path, target: Path) -> None:
    if target.exists():
        old = target.stat()
        if old.st_nlink > 1:  # renaming would leave the file's other names with the old contents
            shutil.copyfile(partial, target)
            return
        with suppress(OSError, AttributeError):  # not every user or system may set these
            os.chown(partial, old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
        with suppress(OSError):
            shutil.copymode(target, partial)
    partial.replace(target)


@cache
def _remove_stale_partials(folder: Path) -> None:
    """Remove what killed runs left: once a folder, since the cache's is large."""
    for path in folder.glob(".*.partial*") if os.name == "posix" else ():
        if named := _PARTIAL.match(path.name):
            with suppress(OSError):  # another user's
                try:
                    os.kill(int(named["process"]), 0)  # signal 0 only asks whether it lives
                except ProcessLookupError:
                    path.unlink()
