"""Fine-tune a sentence encoder on a CPU, to tell one topic's key points apart.

Three things keep it cheap. The lower layers are frozen, so their output is computed once. The top
layers learn only a low-rank update to each matrix (LoRA; Hu et al., 2022). And a batch comes from
one topic and stance, so its few key points are encoded once for all its arguments.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from reprolib.arrays import Array
from reprolib.cache import cached
from reprolib.errors import InputError
from reprolib.keypoints.matching.groups import groups_of
from reprolib.parallel import cached_map, jobs
from reprolib.text.encoders import MPNET, SentenceEncoder, load_transformer

if TYPE_CHECKING:
    from reprolib.text.transformer import Transformer

RANK = 8
_LONGEST = 64  # word pieces
_BATCH, _BATCHES_A_STEP = 16, 2
_SCALE, _NO_MATCH = 10, 0.35  # "no match" competes as if it had this cosine
_PARTS = 2  # the frozen layers' work is shared out in this many tasks


class _Batch(NamedTuple):
    """Arguments of one topic and stance, with a row of labels each and a column a key point."""

    arguments: list[str]
    key_points_and_topic: list[str]
    labels: Array


def fine_tune(
    split: tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame],
    *,
    base: str = MPNET,
    layers: int = 3,
    epochs: int = 1,
    learning_rate: float = 2e-3,
    random_state: int = 0,
) -> SentenceEncoder:
    """An encoder tuned to match arguments to key points. The result is cached.

    Sums are in float32 on every processor, so that all machines learn much the same weights.

    Args:
        split: The arguments, key points and labels. They must have topics.
        base: The name or folder of a BERT or MPNet sentence model with mean pooling.
        layers: How many of its top layers learn.
        epochs: Passes over the arguments.
        learning_rate: AdamW's rate at the end of the warm-up.
        random_state: Seeds the LoRA matrices and the batches.
    """
    arguments, key_points, labels = split
    groups = [
        _Batch(
            group.arguments["argument"].tolist(),
            [*group.key_points["key_point"], group.topic],
            group.label_matrix(labels),
        )
        for group in groups_of(arguments, key_points)
    ]
    if not all(group.key_points_and_topic[-1] for group in groups):
        raise InputError("fine-tuning needs a topic column")
    if min(layers, epochs) < 1:
        raise InputError("fine-tuning needs at least one layer and one epoch")
    adapter = _train(groups, SentenceEncoder(base), layers, epochs, learning_rate, random_state)
    return SentenceEncoder(base, adapter)


def matching_loss(cosines: Any, labels: Any) -> Any:
    """A softmax over each argument's key points and "no match", plus a loss for each pair alone.

    The first teaches which key point is best, and the second puts all arguments on one scale.
    An undecided pair (NaN) is never a rival, and may stand in for "no match".
    """
    import torch

    scores = _SCALE * (cosines - _NO_MATCH)
    unmatched = ~(labels == 1).any(dim=1, keepdim=True)
    right = torch.cat([(labels == 1) | (labels.isnan() & unmatched), unmatched], dim=1)
    rivals = torch.cat([labels == 0, ~unmatched], dim=1)
    choices = torch.nn.functional.pad(scores, (0, 1))  # the last column is "no match"
    # Cross-entropy with several right answers: minus the log of their share of the softmax.
    log_total = choices.masked_fill(~(right | rivals), -99).logsumexp(1)
    log_right = choices.masked_fill(~right, -99).logsumexp(1)
    alone = torch.nn.functional.binary_cross_entropy_with_logits(
        scores, labels.nan_to_num(0.5), reduction="none"
    )
    return (log_total - log_right + alone.sum(dim=1) / 2).mean()


@cached
def _train(
    groups: list[_Batch], base: SentenceEncoder, layers: int, epochs: int, rate: float, seed: int
) -> bytes:
    import torch
    from safetensors.torch import save
    from torch.nn.functional import normalize

    from reprolib.learning.neural import seeded

    network = _network(base.name)
    texts = sorted({text for g in groups for text in g.arguments + g.key_points_and_topic})
    parts = [texts[part::_PARTS] for part in range(min(_PARTS, len(texts)))]
    outputs = cached_map(_lower_layers, parts, base=base, layers=layers)
    frozen = {text: states for output in outputs for text, states in output.items()}
    upper, lora = network.layers[-layers:], {}
    with seeded(seed):
        for name in (name for layer in upper for name in network.matrices(layer)):
            rows, columns = network.weights[f"{name}.weight"].shape
            lora[f"{name}.down"] = (torch.randn(RANK, columns) / columns**0.5).requires_grad_()
            lora[f"{name}.up"] = torch.zeros(rows, RANK, requires_grad=True)  # no change at first
    network, learning = network.with_lora(lora), list(lora.values())

    def gradients(batch: _Batch) -> Any:
        states = [frozen[text] for text in batch.arguments + batch.key_points_and_topic]
        hidden, lengths = torch.from_numpy(np.concatenate(states)).float(), list(map(len, states))
        vectors = normalize(network.pool(network.run(hidden, lengths, upper), lengths))
        vectors = _without(vectors[:-1], vectors[-1])  # the last row is the topic
        cosines = vectors[: len(batch.arguments)] @ vectors[len(batch.arguments) :].T
        loss = matching_loss(cosines, torch.tensor(batch.labels).float())
        return torch.autograd.grad(loss, learning)

    steps, optimiser = _steps(groups, frozen, epochs, seed), torch.optim.AdamW(learning, lr=rate)
    # A step's batches take a thread each and are summed in order, so cores change no number.
    threads = ThreadPoolExecutor(jobs(), initializer=torch.set_num_threads, initargs=(1,))
    with seeded(seed), threads:
        for done, step in enumerate(steps):
            # Linear warm-up for the first tenth of the steps, then linear decay.
            warm_up, decay = (done + 1) / 0.1, (len(steps) - done) / 0.9
            optimiser.param_groups[0]["lr"] = rate * min(1, min(warm_up, decay) / len(steps))
            for matrix, *parts in zip(learning, *threads.map(gradients, step), strict=True):
                matrix.grad = torch.stack(parts).sum(dim=0)
            torch.nn.utils.clip_grad_norm_(learning, 1)
            optimiser.step()
    return bytes(save({name: matrix.detach().half() for name, matrix in lora.items()}))


def _steps(
    groups: list[_Batch], frozen: dict[str, Array], epochs: int, seed: int
) -> list[list[_Batch]]:
    """The batches of each optimiser step, shuffled anew in each epoch."""
    generator, batches = np.random.default_rng(seed), []
    for _ in range(epochs):
        epoch = []
        for arguments, points, labels in groups:
            # Arguments of like length share a batch, so that little time goes on padding.
            order = np.argsort([len(frozen[text]) + 2 * generator.normal() for text in arguments])
            for rows in np.array_split(order, max(1, round(len(order) / _BATCH))):
                epoch.append(_Batch([arguments[row] for row in rows], points, labels[rows]))
        batches += [epoch[index] for index in generator.permutation(len(epoch))]
    return [batches[n : n + _BATCHES_A_STEP] for n in range(0, len(batches), _BATCHES_A_STEP)]


def _without(vectors: Any, topic: Any) -> Any:
    """``features.without_direction``, for tensors."""
    rest = vectors - (vectors @ topic).outer(topic)
    return rest / rest.norm(dim=1, keepdim=True).clamp(min=1e-6)


def _network(name: str) -> "Transformer":
    if (network := load_transformer(name)) is None:
        raise InputError(f"{name}: only BERT and MPNet models with mean pooling can be tuned")
    return replace(network, longest=min(network.longest, _LONGEST))


def _lower_layers(texts: list[str], *, base: SentenceEncoder, layers: int) -> dict[str, Array]:
    """What the frozen layers make of each text: a row for each token."""
    network = _network(base.name)
    states: dict[str, Array] = {}
    for rows, hidden, lengths in network.batches(texts):
        outputs = network.run(hidden, lengths, network.layers[:-layers]).half().split(lengths)
        states |= {texts[row]: own.numpy() for row, own in zip(rows, outputs, strict=True)}
    return states
