"""A tiny random transformer, so that fine-tuning runs on the sample with nothing to download."""

import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from reprolib.cache import result_path
from reprolib.text import words

_SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]


def tiny_model(texts: Iterable[str], *, random_state: int = 0) -> str:
    """The folder, in the cache, of an untrained BERT of two layers that knows these words."""
    vocabulary = _SPECIAL + sorted({word for text in texts for word in words(text)})
    folder = result_path(tiny_model, vocabulary, random_state).with_suffix(".model")
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        partial = Path(tempfile.mkdtemp(dir=folder.parent))
        _write(vocabulary, partial, random_state)
        try:
            partial.rename(folder)
        except OSError:  # another process made the same model first
            shutil.rmtree(partial)
    return str(folder)


def _write(vocabulary: list[str], folder: Path, random_state: int) -> None:
    from sentence_transformers import SentenceTransformer, models
    from transformers import BertConfig, BertModel, BertTokenizerFast

    from reprolib.learning.neural import seeded

    (folder / "vocab.txt").write_text("\n".join(vocabulary), encoding="utf-8")
    BertTokenizerFast(str(folder / "vocab.txt"), model_max_length=128).save_pretrained(folder)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "max_position_embeddings": 128}
    config = BertConfig(len(vocabulary), num_hidden_layers=2, num_attention_heads=2, **sizes)
    with seeded(random_state):
        BertModel(config).save_pretrained(folder / "bare")
    options = {"tokenizer_name_or_path": str(folder)}
    modules = [models.Transformer(str(folder / "bare"), **options), models.Pooling(64)]
    SentenceTransformer(modules=modules, device="cpu").save(str(folder), create_model_card=False)
    shutil.rmtree(folder / "bare")
