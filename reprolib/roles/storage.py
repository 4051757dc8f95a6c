"""A role model's file: a zip of one JSON header and plain numbers."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from reprolib.arrays import Array
from reprolib.learning.storage import (
    check_format,
    finite_array,
    number,
    read_zip,
    require,
    typed,
    write_zip,
)

# The features and cue words are part of the format: a change to them needs a new version.
FORMAT, VERSION = "reprolib-roles", 1

_MAX_SETTING = {"networks": 100, "width": 4096, "depth": 100, "balance": 10}


class SavedModel(NamedTuple):
    """What the file holds. ``networks`` has a row of weights for each network."""

    settings: dict[str, Any]
    labels: list[Any]
    vocabulary: list[str]
    frequencies: Array
    idf: Array
    linear: Array
    scaling: Array
    networks: Array


def write(path: str | Path, model: SavedModel) -> None:
    """Write the file, whole or not at all."""
    header = {
        "format": FORMAT,
        "version": VERSION,
        "settings": model.settings,
        "labels": model.labels,
        "vocabulary": model.vocabulary,
    }
    members = {
        "model.json": json.dumps(header, default=_as_json).encode(),
        "frequencies": model.frequencies.astype("<f8").tobytes(),
        "rarity": model.idf.astype("<f2").tobytes(),
        "linear": model.linear.astype("<f2").tobytes(),
        "scaling": model.scaling.astype("<f4").tobytes(),
        "networks": model.networks.astype("<f4").tobytes(),
    }
    write_zip(path, members)


def read(path: str | Path) -> SavedModel:
    """Inside ``learning.storage.loading``, what :func:`write` wrote, with each field checked."""
    members = read_zip(path)
    header = json.loads(members["model.json"])
    require(header["format"] == FORMAT)
    check_format(header["version"], newest=VERSION)
    settings, labels = header["settings"], typed(header["labels"], list)
    vocabulary = [typed(term, str) for term in typed(header["vocabulary"], list)]
    require(all(0 <= number(settings[name]) <= most for name, most in _MAX_SETTING.items()))
    require(1 < len(set(labels)) == len(labels))

    def array(name: str, dtype: str, *shape: int) -> Array:
        values = np.frombuffer(members[name], dtype).reshape(shape)
        return finite_array(values, *values.shape)

    frequencies = array("frequencies", "<f8", len(labels))
    idf = array("rarity", "<f2", len(vocabulary))
    require((frequencies > 0).all() and (idf > 0).all())
    linear = array("linear", "<f2", len(vocabulary) + 1, -1)
    scaling = array("scaling", "<f4", 2, -1)
    networks = array("networks", "<f4", settings["networks"], -1)
    return SavedModel(settings, labels, vocabulary, frequencies, idf, linear, scaling, networks)


def _as_json(value: Any) -> Any:
    """Settings from a grid search are NumPy's numbers, and ``merge`` is any mapping."""
    return value.item() if isinstance(value, np.generic) else dict(value)
