"""What the loaders of models share: a file that is unfit for use gets one line that names it.

A loader does all its work inside :func:`loading`, and takes each field through a check. It ends
with a trial prediction where it can, so that parts which do not fit one another fail there, and
not later on a user's text. No model's file is a pickle, so loading one runs no code.
"""

import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tokenize import TokenError
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from reprolib.arrays import Array
from reprolib.atomic import replacing
from reprolib.errors import InputError
from reprolib.readers.files import MB, ZIP, open_zip, read_bytes

MAX_MODEL_BYTES = 50 * MB

T = TypeVar("T")
_FAULTS = (
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    ArithmeticError,
    RecursionError,  # JSON nested too deeply
    MemoryError,  # an array that claims an enormous shape
    TokenError,  # an array whose header is cut short
)


@contextmanager
def loading(path: str | Path, kind: str) -> Iterator[None]:
    """Report whatever a bad field raises in the block as damage to ``path``, a ``kind`` of model.

    >>> with loading("old.json", "a segmenter"):
    ...     number({"threshold": "high"}["threshold"])
    Traceback (most recent call last):
    reprolib.errors.InputError: old.json: this is damaged, or is not a segmenter saved by reprolib
    """
    try:
        with np.errstate(all="ignore"):  # a trial prediction may overflow before it is refused
            yield
    except InputError as error:
        if str(error).startswith((f"{path}:", f"{Path(path)}:")):
            raise
        raise InputError(f"{path}: {error}") from None
    except _FAULTS:
        raise InputError(f"{path}: this is damaged, or is not {kind} saved by reprolib") from None


def require(condition: object) -> None:
    """Inside :func:`loading`, refuse the file unless ``condition`` holds."""
    if not condition:
        raise ValueError


def check_format(found: object, *, newest: int) -> None:
    """Refuse a format's number unless it is from 1 to ``newest``."""
    version = typed(found, int)
    require(version >= 1)
    if version > newest:
        raise InputError(
            f"the model has format {version}, and this release reads up to {newest}: "
            "upgrade reprolib"
        )


def typed(value: object, kind: type[T]) -> T:
    """A field that must be of exactly this type, so that ``true`` does not pass for 1."""
    if type(value) is not kind:
        raise TypeError
    return value


def number(value: Any) -> float:
    """A field that must be a finite number."""
    require(type(value) in (int, float) and np.isfinite(float(value)))
    return float(value)


def named_numbers(value: object) -> dict[str, float]:
    """A field that must give a finite number for each name."""
    return {name: number(each) for name, each in typed(value, dict).items()}


def finite_array(values: ArrayLike, *shape: int | None) -> Array:
    """An array that must hold finite numbers in this shape, where None stands for any length."""
    array = np.asarray(values)
    require(array.dtype.kind in "iuf" and np.isfinite(array).all())
    require(all(wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=True)))
    return array


def write_json(path: str | Path, fields: Mapping[str, Any], *, version: int) -> None:
    """Write a model's fields as JSON, whole or not at all, with ``version`` as its ``format``."""
    with replacing(Path(path)) as partial:
        partial.write_text(json.dumps({"format": version, **fields}) + "\n", encoding="utf-8")


def read_json(path: str | Path, *, newest: int) -> dict[str, Any]:
    """Inside :func:`loading`, the fields that :func:`write_json` wrote."""
    fields = typed(json.loads(read_bytes(path, limit=MAX_MODEL_BYTES)), dict)
    check_format(fields["format"], newest=newest)
    return fields


def write_zip(path: str | Path, members: Mapping[str, bytes]) -> None:
    """Write a zip, whole or not at all. It holds no dates, so one model always gives one file."""
    if sum(map(len, members.values())) > MAX_MODEL_BYTES:
        raise InputError(f"{path}: the model is over the limit of {MAX_MODEL_BYTES // MB} MB")
    with replacing(Path(path)) as partial, zipfile.ZipFile(partial, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def read_zip(path: str | Path) -> dict[str, bytes]:
    """Inside :func:`loading`, the members that :func:`write_zip` wrote."""
    content = read_bytes(path, limit=MAX_MODEL_BYTES)
    require(content.startswith(ZIP))
    with open_zip(content, path, limit=MAX_MODEL_BYTES) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write_arrays(path: str | Path, arrays: Mapping[str, Any]) -> None:
    """Write NumPy's npz, whole or not at all."""
    with replacing(Path(path)) as partial, partial.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


def read_arrays(path: str | Path) -> dict[str, Array]:
    """Inside :func:`loading`, the arrays that :func:`write_arrays` wrote."""
    return {
        name.removesuffix(".npy"): np.lib.format.read_array(BytesIO(content), allow_pickle=False)
        for name, content in read_zip(path).items()
    }
