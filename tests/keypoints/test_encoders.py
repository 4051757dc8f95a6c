import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from reprolib.errors import InputError
from reprolib.fingerprint import fingerprint
from reprolib.keypoints import KeyPointMatcher
from reprolib.text import encoders
from reprolib.text.encoders import MINILM, MPNET, SentenceEncoder
from reprolib.text.transformer import Transformer

TEXTS = ["voting is a duty", "", "fines " * 500, "the queues would be long", "bad \ud800 text"]
ODD = [" Café  NAÏVE 法院\x1f", "a <pad> b [PAD] <mask> [SEP]</s>", "one two", "two one"]


@pytest.fixture
def encoded(tiny, tmp_path, monkeypatch):
    """Every text that reaches the model, with an empty cache."""
    monkeypatch.setenv("REPROLIB_RESULTS", str(tmp_path / "results"))
    seen, encode = [], encoders._encode
    monkeypatch.setattr(
        encoders, "_encode", lambda new, *rest: seen.extend(new) or encode(new, *rest)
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


@pytest.mark.parametrize("name", [MINILM, MPNET])
def test_our_forward_pass_is_the_librarys_in_numpy_and_in_torch(downloaded, encoded, name):
    texts = [*TEXTS[:2], "the fines are unfair, " * 80, *ODD]
    found = downloaded(name)(texts)
    theirs = encoders.load_model(encoders.model_path(name)).encode(texts, batch_size=1)
    assert found == pytest.approx(theirs, abs=2e-6)
    in_torch = encoders.load_transformer(name).encode(texts, [{}])[:, 0]
    assert encoders.unit(in_torch) == pytest.approx(theirs, abs=2e-6)


@pytest.mark.parametrize("kind", ["bert", "mpnet"])
def test_the_network_that_is_tuned_is_the_librarys(tiny, kind):
    import torch
    from transformers import AutoConfig, AutoModel

    model = encoders.load_model(encoders.model_path(tiny))
    sizes = {"hidden_size": 64, "intermediate_size": 32, "num_attention_heads": 2}
    config = AutoConfig.for_model(
        kind, num_hidden_layers=2, initializer_range=0.2, hidden_act="relu", **sizes
    )
    torch.manual_seed(0)
    model[0].auto_model = AutoModel.from_config(config).eval()
    texts = [*TEXTS[:4], "voting is a duty, " * 40, *ODD]
    theirs = model.encode(texts, batch_size=1)
    assert Transformer.of(model).encode(texts, [{}])[:, 0] == pytest.approx(theirs, abs=2e-5)
    model[1].pooling_mode_max_tokens = True
    assert Transformer.of(model) is None


def test_an_adapter_gives_the_librarys_vectors_and_shares_the_frozen_layers(downloaded, encoded):
    plain, tuned = downloaded(MPNET), KeyPointMatcher.load().encoder
    together = encoders.encode_together(ODD, MPNET, [b"", tuned.adapter])
    assert np.array_equal(together, [plain(ODD), tuned(ODD)])
    assert encoded == ODD
    assert not np.allclose(*together, atol=0.01)
    # A model that is named by its folder is the library's to run.
    folder = str(encoders.model_path(MPNET))
    theirs = encoders.encode_together(ODD, folder, [b"", tuned.adapter])
    assert np.array(together) == pytest.approx(np.array(theirs), abs=2e-6)


def test_a_few_texts_need_no_pytorch(downloaded, encoded):
    downloaded(MINILM)
    code = "from reprolib.text.encoders import *; SentenceEncoder()(['costs']); import sys\n"
    subprocess.run([sys.executable, "-c", code + "assert 'torch' not in sys.modules"], check=True)


@pytest.mark.parametrize("file", ["model.safetensors", "tokenizer.json", "config.json"])
def test_a_damaged_download_is_named(downloaded, encoded, tmp_path, monkeypatch, file):
    encoder, folder = downloaded(MINILM), tmp_path / "copy"
    shutil.copytree(encoders.model_path(MINILM), folder)
    (folder / file).write_bytes((folder / file).read_bytes()[:200])
    monkeypatch.setattr(encoders, "model_path", lambda name: folder)
    with pytest.raises(InputError, match="copy: the model is damaged"):
        encoder(["text"])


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
