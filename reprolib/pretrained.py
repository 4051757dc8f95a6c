"""The pretrained models that the study names, each at a pinned revision."""

import os
from pathlib import Path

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
# The hub also holds the same weights in other formats, which would triple the download.
_NEEDED = ["*.json", "*.txt", "spiece.model", "model.safetensors"]


def mirrored(name: str, mirror: Path) -> Path:
    """A model's folder in a mirror."""
    return mirror / "models" / f"{name.replace('/', '--')}@{REVISIONS.get(name, 'main')}"


def model_path(name: str) -> Path:
    """A model's folder: ``name`` itself, the mirror's copy, or a download from Hugging Face."""
    if Path(name).is_dir():
        return Path(name)
    if (mirror := os.environ.get("REPROLIB_MIRROR")) and mirrored(name, Path(mirror)).is_dir():
        return mirrored(name, Path(mirror))

    from huggingface_hub import snapshot_download, try_to_load_from_cache

    revision = REVISIONS.get(name, "main")
    try:
        # Files arrive one by one, so the largest being there does not show that all are.
        kept = try_to_load_from_cache(name, "model.safetensors", revision=revision)
        if isinstance(kept, str) and _finished(name).exists():
            return Path(kept).parent
        folder = Path(snapshot_download(name, revision=revision, allow_patterns=_NEEDED))
        (folder / "model.safetensors").stat()
    except (OSError, ValueError, RuntimeError) as error:
        raise UnavailableError(
            f"the model {name} could not be downloaded: connect to huggingface.co once, or set "
            "REPROLIB_MIRROR to a folder written by `reprolib data mirror --models`"
        ) from error
    _finished(name).parent.mkdir(parents=True, exist_ok=True)
    _finished(name).touch()
    return folder


def _finished(name: str) -> Path:
    from reprolib.cache import cache_dir

    return mirrored(name, cache_dir())
