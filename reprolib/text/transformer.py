"""BERT and MPNet with mean pooling, as one forward pass that encodes and fine-tunes.

It runs on NumPy's arrays, which spares a short command the seconds that PyTorch and transformers
take to import, and on PyTorch's, which are quicker and give gradients. It needs no padding: a
batch is its texts' tokens end to end, and only attention looks at where each text stops.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import ndtr, softmax

from reprolib.arrays import Array

# A layer's query, key, value, attention output and attention norm, as each model names them.
_ATTENTION = {
    "bert": ("self.query", "self.key", "self.value", "output.dense", "output.LayerNorm"),
    "mpnet": ("attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"),
}
# MPNet sorts the distances between tokens, in each direction, into 16 buckets that start here.
_BUCKETS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 23, 32, 46, 64, 91]
_BATCH_TOKENS = 1024  # enough to keep a core busy, and few enough for its cache


class _Kernels(NamedTuple):
    """The steps that NumPy and PyTorch spell differently. Here they are NumPy's."""

    array: Callable[..., Any] = np.asarray
    join: Callable[..., Any] = np.concatenate
    split: Callable[..., Any] = lambda rows, sizes: np.split(rows, np.cumsum(sizes)[:-1])
    activation: Callable[..., Any] = lambda x: x * ndtr(x)  # GELU
    attention: Callable[..., Any] = lambda query, key, value, bias: (
        softmax(query @ key.mT / key.shape[-1] ** 0.5 + bias, axis=-1) @ value
    )
    layer_norm: Callable[..., Any] = lambda x, shape, scale, shift, epsilon: (
        (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + epsilon) * scale + shift
    )


@dataclass(frozen=True)
class Transformer:
    """A model's ``config``, ``weights`` and ``tokenizer``, in Hugging Face's terms.

    A matrix ``name.weight`` gains the LoRA update ``name.up @ name.down``, if the weights have one.
    """

    config: Mapping[str, Any]
    weights: Mapping[str, Any]
    tokenizer: Any
    longest: int  # word pieces
    kernels: _Kernels = field(default_factory=_Kernels)

    @classmethod
    def read(cls, folder: Path) -> Self:
        """One of the study's own encoders, whose files are known to hold no other setting."""
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        config, settings = (
            json.loads((folder / name).read_bytes())
            for name in ("config.json", "sentence_bert_config.json")
        )
        tokenizer = Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes())
        weights = load_file(folder / "model.safetensors")
        return cls(config, weights, tokenizer, settings["max_seq_length"])

    @classmethod
    def of(cls, model: Any) -> Self | None:
        """A ``SentenceTransformer``'s network in PyTorch, or None if it is of another kind."""
        inner = model[0].auto_model.float()
        config = inner.config.to_dict()
        if (
            config["model_type"] not in _ATTENTION
            or config.get("position_embedding_type", "absolute") != "absolute"
            or [module.get_pooling_mode_str() for module in list(model)[1:2]] != ["mean"]
            or not model.tokenizer.is_fast
        ):
            return None
        tokenizer = model.tokenizer.backend_tokenizer
        network = cls(config, inner.state_dict(), tokenizer, model.max_seq_length)
        return network.in_torch(inner.encoder.layer[0].intermediate.intermediate_act_fn)

    def in_torch(self, activation: Callable[..., Any] | None = None) -> Self:
        """The same network in PyTorch, with GELU unless it has another ``activation``."""
        import torch
        from torch.nn.functional import gelu, layer_norm, scaled_dot_product_attention

        steps = activation or gelu, scaled_dot_product_attention, layer_norm
        kernels = _Kernels(torch.as_tensor, torch.cat, torch.split, *steps)
        weights = {name: torch.as_tensor(array) for name, array in self.weights.items()}
        return replace(self, weights=weights, kernels=kernels)

    def with_lora(self, lora: Mapping[str, Any]) -> Self:
        """This network with the updates in ``lora``. The two share their other weights."""
        thin = {name: self.kernels.array(matrix) for name, matrix in lora.items()}
        return replace(self, weights={**self.weights, **thin})

    @property
    def layers(self) -> range:
        """The layers' numbers, from the bottom up."""
        return range(self.config["num_hidden_layers"])

    def matrices(self, layer: int) -> list[str]:
        """The names of a layer's six matrices, in the order of their use."""
        attention = [f"attention.{name}" for name in _ATTENTION[self.config["model_type"]][:4]]
        names = [*attention, "intermediate.dense", "output.dense"]
        return [f"encoder.layer.{layer}.{name}" for name in names]

    def encode(self, texts: Sequence[str], loras: Sequence[Mapping[str, Any]]) -> Array:
        """For each of the ``texts``, a vector for each of the ``loras``."""
        changed = {key.rpartition(".")[0] for lora in loras for key in lora}
        lowest = next((n for n in self.layers if changed.intersection(self.matrices(n))), 0)
        vectors = np.empty((len(texts), len(loras), self.config["hidden_size"]), np.float32)
        for rows, hidden, lengths in self.batches(texts):
            hidden = self.run(hidden, lengths, self.layers[:lowest])
            for column, network in enumerate(map(self.with_lora, loras)):
                top = network.run(hidden, lengths, self.layers[lowest:])
                vectors[rows, column] = self.pool(top, lengths).tolist()
        return vectors

    def batches(self, texts: Sequence[str]) -> Iterator[tuple[list[int], Any, list[int]]]:
        """Batches of like length: their texts' indices, tokens' embeddings and lengths."""
        pieces = self.tokenize(texts)
        batches: list[list[int]] = [[]]
        for index in sorted(range(len(texts)), key=lambda index: len(pieces[index])):
            if len(batches[-1]) * len(pieces[index]) >= _BATCH_TOKENS:
                batches.append([])
            batches[-1].append(index)
        for batch in batches:
            ids = [pieces[index] for index in batch]
            yield batch, self.embed(ids), [len(row) for row in ids]

    def tokenize(self, texts: Sequence[str]) -> list[Array]:
        """The numbers of each text's word pieces."""
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(self.longest)
        return [np.array(self.tokenizer.encode(encodable(text)).ids) for text in texts]

    def embed(self, texts: list[Array]) -> Any:
        """The first layer's input: a row for each token of the tokenised ``texts``."""
        hidden = self.weights["embeddings.word_embeddings.weight"][np.concatenate(texts)]
        if self.config["model_type"] == "bert":
            hidden += self.weights["embeddings.token_type_embeddings.weight"][0]
            positions = [np.arange(len(ids)) for ids in texts]
        else:  # MPNet counts from 2, and gives position 1 to "<pad>", its token number 1
            positions = [(ids != 1).cumsum() * (ids != 1) + 1 for ids in texts]
        hidden += self.weights["embeddings.position_embeddings.weight"][np.concatenate(positions)]
        return self._norm("embeddings.LayerNorm", hidden)

    def run(self, hidden: Any, lengths: list[int], layers: range) -> Any:
        """Pass ``hidden``, a row a token of texts of these ``lengths``, through ``layers``."""
        bias = self._position_bias(max(lengths))
        norm = _ATTENTION[self.config["model_type"]][-1]
        for layer in layers:
            *inputs, mix, widen, narrow = self.matrices(layer)
            attended = self._attend([self._linear(name, hidden) for name in inputs], lengths, bias)
            hidden = hidden + self._linear(mix, attended)
            hidden = self._norm(f"encoder.layer.{layer}.attention.{norm}", hidden)
            wide = self.kernels.activation(self._linear(widen, hidden))
            hidden = hidden + self._linear(narrow, wide)
            hidden = self._norm(f"encoder.layer.{layer}.output.LayerNorm", hidden)
        return hidden

    def pool(self, hidden: Any, lengths: list[int]) -> Any:
        """Each text's vector: the mean of its rows of ``hidden``."""
        return self.kernels.join([own.mean(0)[None] for own in self.kernels.split(hidden, lengths)])

    def _attend(self, inputs: list[Any], lengths: list[int], bias: Any) -> Any:
        """Attention within each text. Neighbouring texts of one length, a run, go together."""
        runs = [(len(list(same)), length) for length, same in groupby(lengths)]
        parts = (self.kernels.split(x, [count * length for count, length in runs]) for x in inputs)
        heads, outputs = self.config["num_attention_heads"], []
        for (count, length), *own in zip(runs, *parts, strict=True):
            query, key, value = (x.reshape(count, length, heads, -1).swapaxes(1, 2) for x in own)
            mixed = self.kernels.attention(query, key, value, bias[..., :length, :length])
            outputs.append(mixed.swapaxes(1, 2).reshape(count * length, -1))
        return self.kernels.join(outputs)

    def _position_bias(self, length: int) -> Any:
        """What MPNet adds to each head's attention for the distance between two tokens."""
        if self.config["model_type"] == "bert":
            return self.kernels.array(np.zeros((1, 1, length, length), np.float32))
        ahead = np.arange(length) - np.arange(length)[:, None]
        buckets = np.digitize(abs(ahead), _BUCKETS) - 1 + len(_BUCKETS) * (ahead > 0)
        return self.weights["encoder.relative_attention_bias.weight"].T[:, buckets][None]

    def _linear(self, name: str, inputs: Any) -> Any:
        outputs = inputs @ self.weights[f"{name}.weight"].T
        outputs += self.weights[f"{name}.bias"]
        if f"{name}.up" in self.weights:
            outputs += inputs @ self.weights[f"{name}.down"].T @ self.weights[f"{name}.up"].T
        return outputs

    def _norm(self, name: str, hidden: Any) -> Any:
        scale, shift = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        epsilon = self.config["layer_norm_eps"]
        return self.kernels.layer_norm(hidden, scale.shape, scale, shift, epsilon)


def encodable(text: str) -> str:
    """The ``text`` without lone surrogates, which a tokeniser refuses."""
    return text.encode(errors="replace").decode()
