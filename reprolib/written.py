"""A folder's record of what runs wrote there, so that a later run leaves a person's work alone."""

import codecs
import hashlib
import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from reprolib.atomic import check_writable, replacing, write_whole
from reprolib.errors import InputError


class Record:
    """The digest of each file that was written into ``folder``, by its name within it.

    The record is a hidden file in the folder, unless it is given another ``path``.
    """

    def __init__(self, folder: Path, path: Path | None = None) -> None:
        check_writable(folder, folder=True)
        self.folder, self.path = folder, path or folder / ".written.json"
        self.digests: dict[str, str] = {}
        # A damaged record vouches for nothing, and none for a file outside its folder.
        with suppress(FileNotFoundError, ValueError, AttributeError):
            for name, known in json.loads(self.path.read_bytes()).items():
                if not Path(name).is_absolute() and ".." not in Path(name).parts:
                    self.digests[name] = str(known)

    def may_replace(self, name: str, new: bytes | None = None) -> bool:
        """Whether nothing would be lost: the file is absent, as it was written, or like ``new``."""
        path, known = self.folder / name, self.digests.get(name, "").split()
        if not path.exists() or file_digest(path) in known:
            return True
        known += [] if new is None else [digest(name, new)]
        return digest(name, path.read_bytes()) in known

    def check(self, name: str, new: bytes | None = None) -> None:
        """Refuse a file that cannot be written, or that holds someone's work."""
        path = self.folder / name
        check_writable(path)
        if not self.may_replace(name, new):
            fate = "has been edited" if name in self.digests else "exists, and no run wrote it"
            raise InputError(f"{path} {fate}; move it, or choose another folder")

    def write(self, files: Mapping[str, bytes], *, stale: Iterable[str] = ()) -> list[Path]:
        """Write all the ``files`` or none, and remove the ``stale`` ones that are unedited."""
        for name, contents in files.items():
            self.check(name, contents)
        fresh = {name: digest(name, contents) for name, contents in files.items()}
        # Old and new both count meanwhile, so that a killed run does not pass for an edit.
        self.save({name: f"{self.digests.get(name, '')} {new}" for name, new in fresh.items()})
        for name, contents in files.items():
            write_whole(self.folder / name, contents)
        for name in set(stale) - set(files):
            if self.may_replace(name):
                (self.folder / name).unlink(missing_ok=True)
            self.digests.pop(name, None)
        self.save(fresh)
        return [self.folder / name for name in files]

    def set_aside(self, names: Iterable[str], under: Path) -> Path:
        """Copy files into a new numbered folder ``under`` this one, so they may be replaced."""
        aside = next(path for n in count(1) if not (path := under / str(n)).exists())
        for name in names:
            contents = (self.folder / name).read_bytes()
            with replacing(aside / name) as partial:
                partial.write_bytes(contents)
                partial.chmod((self.folder / name).stat().st_mode)
            self.digests[name] = digest(name, contents)
        return aside

    def save(self, digests: Mapping[str, str]) -> None:
        """Add these ``digests``, and write the record."""
        self.digests |= digests
        write_whole(self.path, json.dumps(self.digests, indent=1, sort_keys=True) + "\n")


def file_digest(path: Path) -> str:
    """Digest a file of any size byte for byte. One that is absent has no digest."""
    if not path.exists():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(name: str, contents: bytes) -> str:
    """Digest what a file says, which stays the same when Jupyter or an editor merely saves it."""
    if name.endswith(".ipynb"):
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            return cells_digest(json.loads(contents)["cells"])
    if name.endswith((".csv", ".txt", ".json")):
        contents = contents.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    return _sha256(contents)


def cells_digest(cells: Iterable[Mapping[str, Any]]) -> str:
    """Digest a notebook's cells by their text and outputs, without metadata or empty cells."""
    said = [
        [cell["cell_type"], _text(cell["source"]), *map(_shown, cell.get("outputs", ()))]
        for cell in cells
        if _text(cell["source"])
    ]
    return _sha256(json.dumps(said, sort_keys=True).encode())


def _shown(output: Mapping[str, Any]) -> dict[str, str]:
    forms = output.get("data") or {"text": output.get("text") or output.get("evalue", "")}
    return {kind: _text(form) for kind, form in forms.items() if not kind.endswith("json")}


def _text(lines: str | list[str]) -> str:
    return "".join(lines).strip()


def _sha256(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()
