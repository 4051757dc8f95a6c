"""A model's file: a zip of one JSON header and plain numbers, so that loading it runs no code."""

import json
import zipfile
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from reprolib.arrays import Array
from reprolib.atomic import replacing
from reprolib.errors import InputError
from reprolib.readers.files import MB, ZIP, open_zip, read_bytes
from reprolib.roles.context import MOST_LABELS, ContextModel
from reprolib.text import Document

# The features and cue words are part of the format: a change to them needs a new version.
FORMAT, VERSION = "reprolib-roles", 1
MAX_MODEL_BYTES = 50 * MB
SHIPPED = Path(__file__).with_name("default.model")

_HEADER = "model.json"
_MAX_SETTING = {"networks": 100, "width": 4096, "depth": 100}
_FAULTS = (KeyError, TypeError, ValueError, AttributeError, OverflowError, RecursionError)


def save_model(model: ContextModel, path: str | Path) -> None:
    """Write a fitted model, whole or not at all. The same model gives the same bytes."""
    header = {
        "format": FORMAT,
        "version": VERSION,
        "settings": model.get_params(),
        "labels": model.labels_,
        "vocabulary": model.vocabulary_,
    }
    members = {
        _HEADER: json.dumps(header, default=_as_json).encode(),
        "frequencies": model.frequencies_.astype("<f8").tobytes(),
        "rarity": model.rarity_.astype("<f2").tobytes(),
        "linear": model.linear_.astype("<f2").tobytes(),
        "scaling": model.scaling_.astype("<f4").tobytes(),
        "networks": np.array([net.weights for net in model.networks_], dtype="<f4").tobytes(),
    }
    if sum(map(len, members.values())) > MAX_MODEL_BYTES:
        raise InputError(f"{path}: the model is over the limit of {MAX_MODEL_BYTES // MB} MB")
    with replacing(Path(path)) as partial, zipfile.ZipFile(partial, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def load_model(path: str | Path) -> ContextModel:
    """Read a model that :meth:`ContextModel.save` wrote."""
    data = read_bytes(path, limit=MAX_MODEL_BYTES)
    foreign = InputError(f"{path}: this is not a role model saved by reprolib")
    if not data.startswith(ZIP):
        raise foreign
    with open_zip(data, path, limit=MAX_MODEL_BYTES) as archive:
        if _HEADER not in archive.namelist():
            raise foreign
        try:
            header = json.loads(archive.read(_HEADER))
            if header.get("format") != FORMAT:
                raise foreign
            if header["version"] > VERSION:
                raise InputError(
                    f"{path}: the model has format {header['version']:g}, and this release reads "
                    f"up to {VERSION}: upgrade reprolib"
                )
            return _restore(header, archive)
        except InputError:
            raise
        except _FAULTS:
            raise InputError(f"{path}: the model is damaged; train and save it again") from None


@cache
def default_model() -> ContextModel:
    """The model that ships in the package. Every caller shares it: clone it to fit it again.

    >>> default_model().classes_.tolist()
    ['conclusion', 'issue', 'other', 'reason']
    """
    return load_model(SHIPPED)


def _restore(header: dict[str, Any], archive: zipfile.ZipFile) -> ContextModel:
    def numbers(name: str, kind: str, *shape: int) -> Array:
        values = np.frombuffer(archive.read(name), kind).reshape(shape)
        _require(np.isfinite(values).all())
        return values

    settings, labels, terms = header["settings"], header["labels"], header["vocabulary"]
    _require(all(0 < settings[name] <= most for name, most in _MAX_SETTING.items()))
    _require(isinstance(labels, list) and 1 < len(set(labels)) == len(labels) <= MOST_LABELS)
    _require(isinstance(terms, list) and all(isinstance(term, str) for term in terms))
    model = ContextModel(**settings)
    model.labels_, model.vocabulary_ = labels, terms
    model.frequencies_ = numbers("frequencies", "<f8", len(labels))
    model.rarity_ = numbers("rarity", "<f2", len(terms))
    model.linear_ = numbers("linear", "<f2", len(terms) + 1, -1)
    model.scaling_ = numbers("scaling", "<f4", 2, -1)
    _require((model.frequencies_ > 0).all() and (model.rarity_ > 0).all())
    model.networks_ = []
    for weights in numbers("networks", "<f4", model.networks, -1):
        network = model.new_network()
        network.weights = weights.reshape(network.size)
        model.networks_.append(network)
    # Parts that do not fit one another fail here, and not later on a user's decision.
    with np.errstate(all="ignore"):
        [trial] = model.predict_proba([Document.from_sentences(["The appeal is allowed."])])
        _require(np.isfinite(trial).all() and 0 <= model.balance <= 10)
        model.decide(trial)
    return model


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _as_json(value: Any) -> Any:
    """Settings from a grid search are NumPy's numbers, and ``merge`` is any mapping."""
    return value.item() if isinstance(value, np.generic) else dict(value)
