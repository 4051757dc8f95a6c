"""The pretrained models that the study names, each at a pinned revision."""

import os
import sys
from pathlib import Path

from reprolib.downloads import megabytes, require_answer
from reprolib.errors import UnavailableError

REVISIONS = {
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/all-MiniLM-L12-v2": "a50ef00143b4d5391434df20ae11632588ac25be",
    "sentence-transformers/all-mpnet-base-v2": "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    "google/flan-t5-small": "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab",
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "distilbert/distilgpt2": "2290a62682d06624634c1f46a6ad5be0f47f38aa",
    "distilbert/distilbert-base-uncased": "12040accade4e8a0f71eabdb258fecc2e7e948be",
}
# The bytes of each model's needed files, at its revision.
SIZES = {
    "sentence-transformers/all-MiniLM-L6-v2": 91_567_913,
    "sentence-transformers/all-MiniLM-L12-v2": 134_165_846,
    "sentence-transformers/all-mpnet-base-v2": 438_671_310,
    "google/flan-t5-small": 311_089_056,
    "google/flan-t5-base": 993_567_070,
    "distilbert/distilgpt2": 355_679_200,
    "distilbert/distilbert-base-uncased": 268_652_869,
}
# The hub also holds the same weights in other formats, which would triple the download.
_NEEDED = ["*.json", "*.txt", "spiece.model", "model.safetensors"]
_OTHER_FORMATS = ["onnx/*", "openvino/*", "coreml/*"]


def mirrored(name: str, mirror: Path) -> Path:
    """A model's folder in a mirror."""
    return mirror / "models" / f"{name.replace('/', '--')}@{REVISIONS.get(name, 'main')}"


def is_at_hand(name: str) -> bool:
    """Whether the model's weights are on this machine, or in its mirror."""
    return bool(_own_folder(name) or _cached_folder(name))


def model_path(name: str) -> Path:
    """A model's folder: ``name`` itself, the mirror's copy, or a download from Hugging Face."""
    if folder := _own_folder(name):
        return folder
    # Files arrive one by one, so the largest being there does not show that all are.
    if (cached := _cached_folder(name)) and _finished(name).exists():
        return cached

    from huggingface_hub import constants, snapshot_download

    try:
        if constants.HF_HUB_OFFLINE:
            raise UnavailableError("HF_HUB_OFFLINE is set")
        require_answer(constants.ENDPOINT)  # the hub's client would wait for ever
        if not cached:
            size = f" ({megabytes(SIZES[name])})" if name in SIZES else ""
            print(f"Downloading the model {name}{size}, once", file=sys.stderr)
        revision = REVISIONS.get(name, "main")
        folder = Path(
            snapshot_download(
                name, revision=revision, allow_patterns=_NEEDED, ignore_patterns=_OTHER_FORMATS
            )
        )
        (folder / "model.safetensors").stat()
    except (OSError, ValueError, RuntimeError, UnavailableError) as error:
        if cached and isinstance(error, UnavailableError):
            return cached  # as another program left it, and there is no hub to ask for more
        raise UnavailableError(
            f"the model {name} could not be downloaded: connect to huggingface.co once, or set "
            "REPROLIB_MIRROR to a folder written by `reprolib data mirror --models`"
        ) from error
    _finished(name).parent.mkdir(parents=True, exist_ok=True)
    _finished(name).touch()
    return folder


def _own_folder(name: str) -> Path | None:
    folders = [Path(name)]
    if mirror := os.environ.get("REPROLIB_MIRROR"):
        folders.append(mirrored(name, Path(mirror).expanduser()))
    return next(filter(Path.is_dir, folders), None)


def _cached_folder(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        kept = try_to_load_from_cache(name, "model.safetensors", revision=REVISIONS.get(name))
    except ValueError:  # not a model's name
        return None
    return Path(kept).parent if isinstance(kept, str) else None


def _finished(name: str) -> Path:
    from reprolib.cache import cache_dir

    return mirrored(name, cache_dir())
