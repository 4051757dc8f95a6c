import os
import shutil

import numpy as np
import pytest

from reprolib.errors import InputError
from reprolib.fingerprint import fingerprint
from reprolib.text import encoders
from reprolib.text.encoders import SentenceEncoder

TEXTS = ["voting is a duty", "", "fines " * 500, "the queues would be long", "bad \ud800 text"]


@pytest.fixture
def encoded(tiny, tmp_path, monkeypatch):
    """Every text that reaches the model, with an empty cache."""
    monkeypatch.setenv("REPROLIB_RESULTS", str(tmp_path / "results"))
    seen, encode = [], SentenceEncoder._encode
    monkeypatch.setattr(
        SentenceEncoder,
        "_encode",
        lambda own, new, *rest: seen.extend(new) or encode(own, new, *rest),
    )
    return seen


def test_each_text_is_encoded_once(tiny, encoded, tmp_path):
    first = SentenceEncoder(tiny)(TEXTS[:2] * 3)
    second = SentenceEncoder(tiny)(TEXTS)
    assert encoded == TEXTS
    assert np.array_equal(first[:2], second[:2])
    assert np.linalg.norm(second, axis=1) == pytest.approx(1, abs=1e-5)
    assert SentenceEncoder(tiny)([]).shape == (0, 64)
    assert not any(b"voting" in path.read_bytes() for path in (tmp_path / "results").iterdir())


@pytest.mark.parametrize("damage", ["cut short", "no store", "other numbers"])
def test_a_damaged_store_gives_the_same_vectors(tiny, encoded, tmp_path, damage):
    first = SentenceEncoder(tiny)(TEXTS[:1])
    [path] = (tmp_path / "results").iterdir()
    whole = path.read_bytes()
    changed = whole.replace(first.tobytes(), (-first).tobytes())
    path.write_bytes({"cut short": whole[:6000], "no store": b"?" * 999}.get(damage, changed))
    assert np.array_equal(SentenceEncoder(tiny)(TEXTS[:1]), first)
    assert encoded == TEXTS[:1] * 2


def test_a_vector_is_the_librarys_whatever_shares_its_batch(tiny, encoded):
    model = encoders.load_model(encoders.model_path(tiny))
    alone = [model.encode(text, normalize_embeddings=True) for text in TEXTS[:4]]
    assert SentenceEncoder(tiny)(TEXTS)[:4] == pytest.approx(np.array(alone), abs=1e-5)


def test_new_weights_in_the_same_folder_give_new_vectors_and_keys(tiny, encoded, tmp_path):
    from safetensors.numpy import load_file, save_file

    folder = shutil.copytree(tiny, tmp_path / "model")
    encoder, file = SentenceEncoder(str(folder)), folder / "model.safetensors"
    before, key = encoder(TEXTS[:1]), fingerprint(encoder)
    weights = {name: np.roll(values, 1) for name, values in load_file(file).items()}
    file.unlink()
    save_file(weights, file, metadata={"format": "pt"})
    os.utime(file, ns=(1, 1))
    assert not np.allclose(encoder(TEXTS[:1]), before, atol=1e-3)
    assert fingerprint(encoder) != key


def test_a_folder_without_a_model(tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="not a model's folder"):
        SentenceEncoder(str(tmp_path / "empty"))(["text"])
