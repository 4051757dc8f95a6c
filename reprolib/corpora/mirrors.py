"""Write the folder that an instructor hands to a class."""

import shutil
import tarfile
from pathlib import Path

from reprolib.atomic import replacing
from reprolib.corpora.fetching import fetch
from reprolib.corpora.sources import files_in, source_named
from reprolib.errors import InputError
from reprolib.pretrained import mirrored, model_path


def mirror_source(name: str, mirror: Path) -> Path:
    """Write ``<name>.tar.xz``, with the source's files under their upstream paths."""
    source, folder = source_named(name), fetch(name)
    archive = mirror / f"{name}.tar.xz"
    # The default preset takes several times as long, for an archive that is little smaller.
    with replacing(archive) as partial, tarfile.open(partial, "w:xz", preset=1) as tar:
        for path in filter(source.wants, files_in(folder)):
            member = tarfile.TarInfo(path)  # no owner or date: the same files, the same archive
            member.size = (folder / path).stat().st_size
            with (folder / path).open("rb") as file:
                tar.addfile(member, file)
    return archive


def mirror_model(name: str, mirror: Path) -> Path:
    """Copy a Hugging Face model as plain files, so that a memory stick can hold it."""
    if Path(name).is_dir():
        raise InputError(f"{name} is a folder; a mirror holds models by their Hugging Face names")
    target = mirrored(name, mirror)
    if not target.is_dir():  # its name holds the revision, and it appears only when whole
        partial = target.with_name(f".{target.name}.partial")
        shutil.rmtree(partial, ignore_errors=True)
        shutil.copytree(model_path(name), partial, copy_function=shutil.copyfile)
        partial.rename(target)
    return target
