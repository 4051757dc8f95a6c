"""A tiny random transformer, so that fine-tuning runs on the sample with nothing to download."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from reprolib.cache import result_path
from reprolib.text import words

_SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]


def tiny_model(texts: Iterable[str]) -> str:
    """The folder, in the cache, of an untrained BERT of two layers that knows the ``texts``."""
    vocabulary = _SPECIAL + sorted({word for text in texts for word in words(text)})
    folder = result_path(tiny_model, vocabulary).with_suffix(".model")
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder.parent) as scratch:
            model = _write(vocabulary, Path(scratch))
            with suppress(OSError):  # another process made the same model first
                model.rename(folder)
    return str(folder)


def _write(vocabulary: list[str], scratch: Path) -> Path:
    from sentence_transformers import SentenceTransformer, models
    from transformers import BertConfig, BertModel, BertTokenizerFast

    from reprolib.learning.neural import seeded

    (scratch / "vocab.txt").write_text("\n".join(vocabulary), encoding="utf-8")
    BertTokenizerFast(str(scratch / "vocab.txt"), model_max_length=128).save_pretrained(scratch)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "max_position_embeddings": 128}
    config = BertConfig(len(vocabulary), num_hidden_layers=2, num_attention_heads=2, **sizes)
    with seeded(0):
        BertModel(config).save_pretrained(scratch)
    modules = [models.Transformer(str(scratch)), models.Pooling(64)]
    model = SentenceTransformer(modules=modules, device="cpu")
    model.save(str(scratch / "model"), create_model_card=False)
    return scratch / "model"
