"""Small pretrained models as plain functions of a list of sentences, by name or from a folder."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from reprolib.errors import InputError
from reprolib.pretrained import model_path

MASK = "[MASK]"
_BATCH_SIZE = 48
_MOST_TOKENS = 256
_CANDIDATES = 12


def fill_masks(name: str, sentences: Sequence[str]) -> list[list[str]]:
    """The likeliest whole words for the first ``MASK`` in each sentence."""
    import torch

    tokenizer, model = _load(name, "AutoModelForMaskedLM")
    masked = [sentence.replace(MASK, tokenizer.mask_token) for sentence in sentences]
    found: list[list[str]] = []
    for batch in _batches(tokenizer, masked):
        places = (batch["input_ids"] == tokenizer.mask_token_id).int().argmax(dim=1)
        with torch.inference_mode():
            logits = model(**batch).logits[torch.arange(len(places)), places]
        for row in logits.topk(_CANDIDATES).indices.tolist():
            pieces = (tokenizer.decode([token]).strip().lower() for token in row)
            found.append([piece for piece in pieces if piece.isalpha() and len(piece) > 2])
    return found


def round_trip(name: str, sentences: Sequence[str], *, pivot: str, seed: int) -> list[str]:
    """Translate from English to ``pivot`` and back. Sampling on the way out makes copies differ."""
    there = [f"Translate English to {pivot}: {sentence}" for sentence in sentences]
    there = _generate(name, "AutoModelForSeq2SeqLM", there, seed, do_sample=True, temperature=0.5)
    back = [f"Translate {pivot} to English: {sentence}" for sentence in there]
    return _generate(name, "AutoModelForSeq2SeqLM", back, seed, do_sample=False)


def continue_texts(name: str, prompts: Sequence[str], *, seed: int) -> list[str]:
    """What a language model writes after each prompt."""
    options = {"do_sample": True, "top_k": 20, "max_new_tokens": 30}
    return _generate(name, "AutoModelForCausalLM", prompts, seed, **options)


def _generate(name: str, kind: str, prompts: Sequence[str], seed: int, **options: Any) -> list[str]:
    import torch

    tokenizer, model = _load(name, kind)
    written: list[str] = []
    with torch.inference_mode(), torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        for batch in _batches(tokenizer, prompts):
            length = batch["input_ids"].shape[1]
            settings = {
                "max_new_tokens": length * 3 // 2,
                "no_repeat_ngram_size": 4,
                "pad_token_id": tokenizer.pad_token_id,
            }
            tokens = model.generate(**batch, **settings | options)
            tokens = tokens if model.config.is_encoder_decoder else tokens[:, length:]
            written += tokenizer.batch_decode(tokens, skip_special_tokens=True)
    return written


def _batches(tokenizer: Any, texts: Sequence[str]) -> Iterator[Any]:
    options = {"padding": True, "truncation": True, "max_length": _MOST_TOKENS}
    for start in range(0, len(texts), _BATCH_SIZE):
        yield tokenizer(list(texts[start : start + _BATCH_SIZE]), return_tensors="pt", **options)


@lru_cache(maxsize=1)  # a second model would double the memory
def _load(name: str, kind: str) -> tuple[Any, Any]:
    import transformers

    transformers.logging.set_verbosity_error()
    folder = model_path(name)
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        model = getattr(transformers, kind).from_pretrained(folder).eval()
    except (OSError, ValueError) as error:
        raise InputError(f"{name}: is not a model that transformers' {kind} can load") from error
    if kind == "AutoModelForCausalLM":
        tokenizer.pad_token, tokenizer.padding_side = tokenizer.eos_token, "left"
        tokenizer.truncation_side = "left"
    return tokenizer, model
