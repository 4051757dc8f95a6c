"""Make the working copy that ``make lab`` opens, so that Jupyter never saves over the study.

Notebooks and figures are copied, and follow the published ones until someone works in them. The
rest of the clone is linked, so that every link in a notebook leads where it did.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path

from reprolib.written import Record

COPIED = ("notebooks", "figures")


def make_working_copy(clone: Path, folder: Path) -> list[str]:
    """Bring ``folder`` up to date, and return the names of the files that hold someone's work."""
    record = Record(folder)
    paths = (path for part in COPIED for path in sorted((clone / part).rglob("*")))
    names = (path.relative_to(clone) for path in paths if path.is_file())
    files = {
        name.as_posix(): (clone / name).read_bytes()
        for name in names
        if not any(part.startswith(".") for part in name.parts)
    }
    worked_in = [name for name, new in files.items() if not record.may_replace(name, new)]
    untouched = {name: new for name, new in files.items() if name not in worked_in}
    record.write(untouched, stale=set(record.digests) - set(files))
    for path in clone.glob("[!.]*"):
        if path.name not in (*COPIED, "build") and not os.path.lexists(folder / path.name):
            with suppress(OSError):  # Windows allows links only in developer mode
                (folder / path.name).symlink_to(os.path.relpath(path.resolve(), folder.resolve()))
    return worked_in


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for name in make_working_copy(Path(__file__).parents[1], folder):
        print(f"Kept your {folder / name}. Delete it to get the published one again.")
