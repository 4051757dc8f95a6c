"""Turn texts into unit vectors. Each distinct text is encoded once, and kept on disk."""

import hashlib
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reprolib.cache import CHECKSUM_BYTES, checksum, result_path
from reprolib.errors import InputError
from reprolib.parallel import parallel_stream
from reprolib.pretrained import REVISIONS, model_path
from reprolib.text.tokens import stop_words, words

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MPNET = "sentence-transformers/all-mpnet-base-v2"

Vectors = NDArray[np.float32]
Encoder = Callable[[Sequence[str]], Vectors]

_TASK_CHARACTERS = 30_000
_BATCH_TOKENS = 512  # enough to keep a core busy; larger batches only add padding
_WORTH_WORKERS = 150_000  # characters: about ten seconds of MiniLM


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
        if not len(texts):
            return np.zeros((0, self(["."]).shape[1]), np.float32)
        version = self.version()
        path = result_path(_encode_task, version).with_suffix(".sqlite")
        try:
            found = self._look_up(texts, version, path)
        except (sqlite3.DatabaseError, UnicodeDecodeError):  # a damaged store is begun again
            path.unlink(missing_ok=True)
            try:
                found = self._look_up(texts, version, path)
            except sqlite3.DatabaseError as error:
                raise InputError(f"{path}: cannot be written ({error})") from None
        joined = bytearray().join(found[text] for text in texts)
        return np.frombuffer(joined, np.float32).reshape(len(texts), -1)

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

    def _look_up(self, texts: Sequence[str], version: str, path: Path) -> dict[str, bytes]:
        """Each text's vector, from the store at ``path``, which gains those that it lacks."""
        keys = {text: _digest(text) for text in texts}
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=60)) as store:
            store.execute("CREATE TABLE IF NOT EXISTS vectors (text BLOB PRIMARY KEY, vector BLOB)")
            found = {text: vector for text, key in keys.items() if (vector := _kept(store, key))}
            new = [text for text in keys if text not in found]
            for task, vectors in self._encode(new, version) if new else ():
                found.update(zip(task, map(np.ndarray.tobytes, vectors), strict=True))
                rows = [(keys[t], checksum(keys[t] + found[t]) + found[t]) for t in task]
                with store:
                    store.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
        return found

    def _encode(self, texts: list[str], version: str) -> Iterator[tuple[list[str], Vectors]]:
        texts = sorted(texts, key=lambda text: (len(text), text))
        ends = np.cumsum([len(text) for text in texts])
        tasks: dict[int, list[str]] = {}
        for text, end in zip(texts, ends, strict=True):
            tasks.setdefault(end // _TASK_CHARACTERS, []).append(text)
        encode = partial(_encode_task, source=(model_path(self.name), self.adapter, version))
        work = ends[-1] * (8 if self.name == MPNET else 1)
        spread = parallel_stream if work > _WORTH_WORKERS else map
        return zip(tasks.values(), spread(encode, tasks.values()), strict=True)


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


def load_model(folder: Path, **options: Any) -> Any:
    """A fresh ``SentenceTransformer`` on the CPU, from a folder with safetensors weights."""
    if not (folder / "model.safetensors").is_file():
        raise InputError(f"{folder}: this is not a model's folder (it has no model.safetensors)")

    from safetensors import SafetensorError
    from sentence_transformers import SentenceTransformer

    try:
        model = SentenceTransformer(str(folder), device="cpu", model_kwargs=options)
    except (OSError, ValueError, TypeError, KeyError, SafetensorError) as error:
        raise InputError(f"{folder}: the model is damaged or incomplete ({error})") from error
    return model.eval()


@lru_cache(maxsize=2)
def _loaded(folder: Path, adapter: bytes, version: str) -> Any:
    from safetensors import SafetensorError
    from safetensors.torch import load

    model = load_model(folder).requires_grad_(False)
    try:
        thin = load(adapter) if adapter else {}
        for name in (key.removesuffix(".up") for key in thin if key.endswith(".up")):
            change = thin[f"{name}.up"].float() @ thin[f"{name}.down"].float()
            model[0].auto_model.get_submodule(name).weight.add_(change)
    except (SafetensorError, AttributeError, KeyError, RuntimeError) as error:
        raise InputError("the model's adapter is damaged, or belongs to another encoder") from error
    return model


def _encode_task(texts: list[str], *, source: tuple[Path, bytes, str]) -> Vectors:
    import torch

    model = _loaded(*source)
    texts = [text.encode(errors="replace").decode() for text in texts]  # a tokeniser's limit
    pieces = model.tokenizer(texts, truncation=True, max_length=model.max_seq_length)["input_ids"]
    batches: list[list[int]] = [[]]
    for index in np.argsort([len(ids) for ids in pieces], kind="stable"):
        if len(batches[-1]) * len(pieces[index]) >= _BATCH_TOKENS:
            batches.append([])
        batches[-1].append(index)
    inputs = (model.tokenize([texts[index] for index in batch]) for batch in batches)
    with torch.inference_mode():
        vectors = (
            torch.cat([model(batch)["sentence_embedding"] for batch in inputs]).float().numpy()
        )
    return unit(vectors[np.argsort(np.concatenate(batches))])


def _kept(store: sqlite3.Connection, key: bytes) -> bytes:
    """A text's vector, or nothing if it is absent or damaged."""
    query = "SELECT CAST(vector AS BLOB) FROM vectors WHERE text = ? AND vector NOT NULL"
    [entry] = store.execute(query, (key,)).fetchone() or [b""]
    vector: bytes = entry[CHECKSUM_BYTES:]
    return vector if entry.startswith(checksum(key + vector)) else b""


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()


@lru_cache(maxsize=256)
def _file_digest(path: Path, changed: int) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
