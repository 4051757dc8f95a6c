"""Turn texts into unit vectors. Each distinct text is encoded once, and kept on disk."""

import hashlib
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reprolib.cache import CHECKSUM_BYTES, checksum, result_path
from reprolib.errors import InputError
from reprolib.parallel import parallel_stream
from reprolib.pretrained import REVISIONS, model_path
from reprolib.text.tokens import stop_words, words

if TYPE_CHECKING:
    from reprolib.text.transformer import Transformer

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MPNET = "sentence-transformers/all-mpnet-base-v2"

Vectors = NDArray[np.float32]
Encoder = Callable[[Sequence[str]], Vectors]

_TASK_CHARACTERS = 30_000
_WORTH_WORKERS = 60_000  # characters: about four seconds of MiniLM, which repay importing PyTorch


@dataclass(frozen=True)
class SentenceEncoder:
    """A Sentence-BERT model (Reimers and Gurevych, 2019).

    Call it with texts to get a row of length 1 for each. A model reads only the start of a long
    text: 256 word pieces for MiniLM. It is loaded only when a text is new, and the cache holds
    the texts' digests, never the texts.

    Args:
        name: The model's name on Hugging Face, or its folder.
        adapter: A safetensors file's content, with the LoRA matrices that fine-tuning learnt.
    """

    name: str = MINILM
    adapter: bytes = field(default=b"", repr=False)

    def __call__(self, texts: Sequence[str]) -> Vectors:
        return encode_together(texts, self.name, [self.adapter])[0]

    def version(self) -> str:
        """What identifies the weights, so that a model trained again gets vectors of its own."""
        if self.name in REVISIONS and not Path(self.name).is_dir():
            digests = [REVISIONS[self.name].encode()]
        else:
            files = sorted(path for path in model_path(self.name).rglob("*") if path.is_file())
            digests = [_file_digest(path, path.stat().st_mtime_ns) for path in files]
        return hashlib.sha256(b"".join([*digests, self.adapter])).hexdigest()

    def __reduce__(self) -> tuple[Any, ...]:
        # The state puts the weights, and not only their name, into the keys of cached results.
        return SentenceEncoder, (self.name, self.adapter), {"_version": self.version()}


def encode_together(texts: Sequence[str], name: str, adapters: Sequence[bytes]) -> list[Vectors]:
    """The ``texts``' vectors from the model ``name`` with each of some ``adapters`` (b"" for none).

    The layers that no adapter changes are run once, and each ``SentenceEncoder`` finds its
    vectors in the cache afterwards.
    """
    if not len(texts):
        return [vectors[:0] for vectors in encode_together(["."], name, adapters)]
    path = result_path(_encode_task, SentenceEncoder(name).version()).with_suffix(".sqlite")
    try:
        found = _look_up(texts, name, adapters, path)
    except (sqlite3.DatabaseError, UnicodeDecodeError):  # a damaged store is begun again
        path.unlink(missing_ok=True)
        try:
            found = _look_up(texts, name, adapters, path)
        except sqlite3.DatabaseError as error:
            raise InputError(f"{path}: cannot be written ({error})") from None
    joined = (bytearray().join(found[text][n] for text in texts) for n in range(len(adapters)))
    return [np.frombuffer(vectors, np.float32).reshape(len(texts), -1) for vectors in joined]


@dataclass(frozen=True)
class SpellingEncoder:
    """A stand-in that needs no model: hashed runs of four letters. It knows no synonyms.

    Args:
        size: The length of a vector.

    >>> vectors = SpellingEncoder()(["late notices", "the notice is late", "costs"])
    >>> (vectors[1:] @ vectors[0] > 0.5).tolist()
    [True, False]
    """

    size: int = 512

    def __call__(self, texts: Sequence[str]) -> Vectors:
        counts = np.zeros((len(texts), self.size), np.float32)
        for row, text in zip(counts, texts, strict=True):
            for word in words(text):
                weight, marked = 0.3 if word in stop_words() else 1, f" {word} "
                for start in range(max(1, len(marked) - 3)):
                    row[zlib.crc32(marked[start : start + 4].encode()) % self.size] += weight
        return unit(counts)


def unit(vectors: NDArray[Any]) -> Vectors:
    """Scale each row to length 1. A row of zeros stays as it is."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-6), np.float32)


def load_model(folder: Path) -> Any:
    """A fresh ``SentenceTransformer`` on the CPU, from a folder with safetensors weights."""
    with _reading(folder):
        from sentence_transformers import SentenceTransformer

        return SentenceTransformer(str(folder), device="cpu").eval()


def load_transformer(name: str) -> "Transformer | None":
    """The network of a BERT or MPNet model with mean pooling, or None for any other model."""
    from reprolib.text.transformer import Transformer

    folder = model_path(name)
    if not _is_the_studys(name):
        return Transformer.of(load_model(folder))
    with _reading(folder):
        return Transformer.read(folder).in_torch()


def _is_the_studys(name: str) -> bool:
    """Only the library knows all that other models' files may ask for, so it reads those."""
    return name in (MINILM, MPNET) and not Path(name).is_dir()


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    if not (folder / "model.safetensors").is_file():
        raise InputError(f"{folder}: this is not a model's folder (it has no model.safetensors)")

    from safetensors import SafetensorError

    try:
        yield
    except (OSError, ValueError, TypeError, KeyError, SafetensorError) as error:
        raise InputError(f"{folder}: the model is damaged or incomplete ({error})") from error


def _look_up(
    texts: Sequence[str], name: str, adapters: Sequence[bytes], path: Path
) -> dict[str, list[bytes]]:
    """Each text's vectors, from the store at ``path``, which gains those that it lacks."""
    marks = [hashlib.sha256(adapter).digest() for adapter in adapters]
    keys = {text: [_digest(mark, text) for mark in marks] for text in texts}
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path, timeout=60)) as store:
        store.execute("CREATE TABLE IF NOT EXISTS vectors (text BLOB PRIMARY KEY, vector BLOB)")
        found = {text: [_kept(store, key) for key in own] for text, own in keys.items()}
        new = [text for text in keys if not all(found[text])]
        for task, vectors in _encode(new, name, tuple(adapters)) if new else ():
            with store:
                for text, own in zip(task, vectors, strict=True):
                    found[text] = [vector.tobytes() for vector in own]
                    pairs = zip(keys[text], found[text], strict=True)
                    rows = [(key, checksum(key + vector) + vector) for key, vector in pairs]
                    store.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
    return found


def _encode(
    texts: list[str], name: str, adapters: tuple[bytes, ...]
) -> Iterator[tuple[list[str], Vectors]]:
    texts = sorted(texts, key=lambda text: (len(text), text))
    ends = np.cumsum([len(text) for text in texts])
    tasks: dict[int, list[str]] = {}
    for text, end in zip(texts, ends, strict=True):
        tasks.setdefault(end // _TASK_CHARACTERS, []).append(text)
    large = ends[-1] * (8 if name == MPNET else 1) > _WORTH_WORKERS
    source = _Source(model_path(name), SentenceEncoder(name).version(), _is_the_studys(name), large)
    encode = partial(_encode_task, source=source, adapters=adapters)
    spread = parallel_stream if large else map
    return zip(tasks.values(), spread(encode, tasks.values()), strict=True)


class _Source(NamedTuple):
    folder: Path
    version: str  # so that new weights in the same folder are loaded anew
    is_the_studys: bool
    in_torch: bool


def _encode_task(texts: list[str], *, source: _Source, adapters: tuple[bytes, ...]) -> Vectors:
    """For each text, a vector for each adapter."""
    return unit(_loaded(source, adapters)(texts))


@lru_cache(maxsize=2)
def _loaded(source: _Source, adapters: tuple[bytes, ...]) -> Callable[[list[str]], Vectors]:
    from reprolib.text.transformer import Transformer, encodable

    if source.is_the_studys:
        with _reading(source.folder):
            network = Transformer.read(source.folder)
        loras = [_lora(adapter, network.weights) for adapter in adapters]
        return partial((network.in_torch() if source.in_torch else network).encode, loras=loras)
    models = [load_model(source.folder) for _ in adapters]
    for model, adapter in zip(models, adapters, strict=True):
        weights = model[0].auto_model.state_dict() if adapter else {}
        lora = _lora(adapter, weights)
        for name in {key.rpartition(".")[0] for key in lora}:
            matrix = weights[f"{name}.weight"]
            matrix += matrix.new_tensor(lora[f"{name}.up"] @ lora[f"{name}.down"])
    options = {"prompt": "", "batch_size": 16, "show_progress_bar": False}
    return lambda texts: np.stack(
        [model.encode([*map(encodable, texts)], **options) for model in models], axis=1
    )


def _lora(adapter: bytes, weights: Mapping[str, Any]) -> dict[str, Vectors]:
    """An adapter's pairs of thin matrices, each of which must fit one of the ``weights``."""
    from safetensors import SafetensorError
    from safetensors.numpy import load

    if not adapter:
        return {}
    try:
        lora = load(adapter)
        names = {key.rpartition(".")[0] for key in lora}
        sound = [len(lora) == 2 * len(names) > 0]
        sound += [x.dtype.kind in "iuf" and np.isfinite(x).all() for x in lora.values()]
        for name in names:
            (rows, rank), (inner, columns) = lora[f"{name}.up"].shape, lora[f"{name}.down"].shape
            sound += [rank == inner, weights[f"{name}.weight"].shape == (rows, columns)]
    except (SafetensorError, KeyError, TypeError, ValueError):
        sound = [False]
    if not all(sound):
        raise InputError("the model's adapter is damaged, or belongs to another encoder")
    return {key: matrix.astype(np.float32) for key, matrix in lora.items()}


def _kept(store: sqlite3.Connection, key: bytes) -> bytes:
    """A text's vector, or nothing if it is absent or damaged."""
    query = "SELECT CAST(vector AS BLOB) FROM vectors WHERE text = ? AND vector NOT NULL"
    [entry] = store.execute(query, (key,)).fetchone() or [b""]
    vector: bytes = entry[CHECKSUM_BYTES:]
    return vector if entry.startswith(checksum(key + vector)) else b""


def _digest(mark: bytes, text: str) -> bytes:
    return hashlib.sha256(mark + text.encode(errors="surrogatepass")).digest()


@lru_cache(maxsize=256)
def _file_digest(path: Path, changed: int) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
