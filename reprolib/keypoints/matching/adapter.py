"""Check the file of LoRA matrices that a fine-tuned encoder is saved as."""

from pathlib import Path

from reprolib.errors import InputError
from reprolib.learning.storage import MAX_MODEL_BYTES, finite_array, loading, require
from reprolib.pretrained import model_path
from reprolib.readers.files import read_bytes


def read_adapter(path: Path, *, base: str | None) -> bytes:
    """The file's content: pairs of ``up`` and ``down``, which must fit ``base`` if it is named."""
    from safetensors import SafetensorError
    from safetensors.numpy import load

    with loading(path, "an adapter"):
        content = read_bytes(path, limit=MAX_MODEL_BYTES)
        try:
            matrices = load(content)
        except SafetensorError:
            matrices = {}
        layers = {key.rpartition(".")[0] for key in matrices}
        require(layers and len(matrices) == 2 * len(layers))
        shapes = {}
        for layer in layers:
            up = finite_array(matrices[f"{layer}.up"], None, None)
            down = finite_array(matrices[f"{layer}.down"], up.shape[1], None)
            shapes[f"{layer}.weight"] = [up.shape[0], down.shape[1]]
    if base and not _fits(shapes, model_path(base) / "model.safetensors"):
        raise InputError(f"{path}: this is damaged, or is not an adapter for {base}")
    return content


def _fits(shapes: dict[str, list[int]], weights: Path) -> bool:
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(weights, "numpy") as file:
            # Some models' files put the architecture's name before each layer's.
            own = {
                key.removeprefix("bert.").removeprefix("mpnet."): file.get_slice(key).get_shape()
                for key in file.keys()  # noqa: SIM118 (it is no dict)
            }
    except (OSError, SafetensorError):
        raise InputError(f"{weights}: the model is damaged or incomplete") from None
    return all(own.get(name) == shape for name, shape in shapes.items())
