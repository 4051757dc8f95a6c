"""Open a user's file within stated limits, or say in one line why not."""

import io
import zipfile
import zlib
from pathlib import Path

from bs4.dammit import UnicodeDammit

from reprolib.errors import InputError

MB = 1_000_000
MAX_BYTES = 200 * MB
MAX_UNPACKED_BYTES = 1000 * MB
MAX_MEMBERS = 100_000
MAX_EXPANSION = 200  # text packs to a fifth, and the XML of Word and Excel to a fortieth at best

ZIP = b"PK\x03\x04"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # .doc and .xls, and any Office file with a password
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def read_bytes(path: str | Path, *, limit: int = MAX_BYTES, allow_empty: bool = False) -> bytes:
    """The content of a file of at most ``limit`` bytes."""
    path = Path(path)
    try:
        if path.is_dir():
            raise InputError(f"{path}: this is a folder, and a file is needed")
        too_large = InputError(f"{path}: the file is larger than the limit of {limit / MB:g} MB")
        if path.stat().st_size > limit:
            raise too_large
        with path.open("rb") as file:
            data = file.read(limit + 1)  # a pipe states no size
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror})") from None
    if len(data) > limit:
        raise too_large
    if not data and not allow_empty:
        raise InputError(f"{path}: the file is empty")
    return data


def read_text(path: str | Path, *, limit: int = MAX_BYTES, allow_empty: bool = False) -> str:
    """The text of a file, with its line ends as they are and no byte-order mark."""
    text = decode(read_bytes(path, limit=limit, allow_empty=allow_empty), path)
    if not allow_empty and (not text or text.isspace()):
        raise InputError(f"{path}: the file is empty")
    return text


def decode(data: bytes, name: str | Path, *, encoding: str | None = None) -> str:
    r"""Bytes as text: by their byte-order mark, else as UTF-8, ``encoding`` or Windows-1252.

    >>> decode(b"rejet\xe9\r\n", "ruling.txt")
    'rejeté\r\n'
    """
    if data in (b"", b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"):  # UnicodeDammit misreads these
        return ""
    encodings = ["utf-8", *filter(None, [encoding]), "windows-1252"]
    # Pages that declare Latin-1 are in Windows-1252, and browsers read them so.
    decoded = UnicodeDammit(data, user_encodings=encodings, exclude_encodings=["iso-8859-1"])
    text = decoded.unicode_markup
    if text is None or text.count("\0") > max(len(text) / 1000, min(3, len(text) / 10)):
        raise InputError(f"{name}: this is not a text file (if it should be, save it as UTF-8)")
    if not str(decoded.original_encoding).startswith("utf"):
        _refuse_damaged_utf8(data, name)
    return text.replace("\0", " ")  # text copied out of a PDF can hold a few stray ones


def _refuse_damaged_utf8(data: bytes, name: str | Path) -> None:
    """Another encoding would garble every accent of a file that is UTF-8 but for stray bytes."""
    text = data.decode("utf-8", "replace")
    stray = text.count("\ufffd")
    accents = len(text) - len(text.encode("ascii", "ignore")) - stray
    if 0 < stray <= accents:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        raise InputError(
            f"{name}: the file is UTF-8 but for a stray byte in line {line}: retype it"
        )


def open_zip(data: bytes, name: str | Path, *, limit: int = MAX_UNPACKED_BYTES) -> zipfile.ZipFile:
    """An archive that is neither damaged nor encrypted, and unpacks to at most ``limit`` bytes.

    Every member has been checked, so reading one does not fail.
    """
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        problem = _zip_problem(archive, packed=len(data), limit=limit)
    except _ZIP_FAULTS:
        problem = "is damaged or incomplete"
    if problem:
        raise InputError(f"{name}: the file {problem}")
    return archive


def _zip_problem(archive: zipfile.ZipFile, *, packed: int, limit: int) -> str | None:
    members = archive.infolist()
    unpacked = sum(member.file_size for member in members)
    if len(members) > MAX_MEMBERS:
        return f"holds more than the limit of {MAX_MEMBERS:,} files"
    if unpacked > limit:
        return f"unpacks to more than the limit of {limit / MB:g} MB"
    if unpacked > max(20 * MB, MAX_EXPANSION * packed):
        return f"unpacks to more than the limit of {MAX_EXPANSION} times its size"
    if any(member.flag_bits & 1 for member in members):
        return "is encrypted: save it without a password"
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
        return "is packed with an unusual method: make it again as an ordinary zip"
    # Reading in pieces catches a member that understates its size, before it fills the memory.
    return "is damaged or incomplete" if archive.testzip() else None
