"""Layers that the heads share."""

from collections.abc import Iterable, Sequence
from math import prod
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..kernels.onednn import padded_size

_GROUP_STEPS = 8192


def average(members: Iterable[Tensor]) -> Tensor:
    """The mean of an ensemble's outputs, added in order so that batching cannot change it."""
    first, *others = members
    return sum(others, first) / (1 + len(others))


class Noise(nn.Module):
    """Gaussian noise in training, as a share of the values' own spread.

    After the first projection it keeps a head from recognising its training texts by heart.
    """

    def __init__(self, level: float):
        super().__init__()
        self.level = level

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self.level:
            return values
        return values + self.level * values.std() * torch.randn_like(values)


class LayerMix(nn.Module):
    """Word vectors (n_words, n_layers, width) to a learned mix of standardised layers."""

    mean: Tensor
    scale: Tensor

    def __init__(self, n_layers: int, width: int):
        super().__init__()
        self.register_buffer("mean", torch.zeros(n_layers, width))
        self.register_buffer("scale", torch.ones(n_layers, width))
        self.logits = nn.Parameter(torch.zeros(n_layers))

    def fit(self, documents: Sequence[Tensor]) -> None:
        sample = torch.cat(list(documents)).float()
        self.mean.copy_(sample.mean(dim=0))
        self.scale.copy_(1 / (sample.std(dim=0, correction=0) + 1e-3))

    def forward(self, documents: Sequence[Tensor]) -> Tensor:
        # So few numbers would hardly move at the learning rate of the rest.
        weights = (4 * self.logits).softmax(dim=0)[:, None] * self.scale
        offset = (weights * self.mean).sum(dim=0)
        if documents[0].requires_grad:
            return (torch.cat(list(documents)) * weights).sum(dim=1) - offset
        return _WeightedLayers.apply(weights, documents).sub_(offset)


class _WeightedLayers(torch.autograd.Function):
    """For frozen vectors: works in blocks that fit the processor's cache, with no float32 copy."""

    @staticmethod
    def forward(ctx: Any, weights: Tensor, documents: Sequence[Tensor]) -> Tensor:
        rows = 32 if weights.is_cpu else 4096
        ctx.blocks = [block for vectors in documents for block in vectors.split(rows)]
        ctx.sizes = [len(block) for block in ctx.blocks]
        mixed = weights.new_empty(sum(ctx.sizes), weights.shape[1])
        for block, target in zip(ctx.blocks, mixed.split(ctx.sizes), strict=True):
            torch.sum(block * weights, dim=1, out=target)
        return mixed

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Any, None]:
        parts = zip(ctx.blocks, gradient[:, None].split(ctx.sizes), strict=True)
        return sum((block * part).sum(dim=0) for block, part in parts), None


class Packing:
    """Sequences laid end to end, regrouped into padded batches of similar length.

    torch's packed sequences leave its fast CPU kernel, and train several times slower.
    """

    def __init__(self, lengths: Tensor):
        self.is_single = len(lengths) == 1
        if self.is_single:
            return
        sizes = lengths.numpy(force=True)
        starts, order = sizes.cumsum() - sizes, np.argsort(-sizes, kind="stable")
        self.shapes: list[tuple[int, int]] = []  # each group's steps and sequences
        rows = []  # (direction, step, sequence) to read
        results = np.empty((2, sizes.sum()), np.int64)  # where each row's state ends up
        done = 0
        while len(order):
            longest = int(sizes[order[0]])
            similar = int((sizes[order] >= 0.6 * longest - 2).sum())
            count = min(similar, max(4, _GROUP_STEPS // longest))
            n_steps = padded_size(longest, per_octave=2)
            members = np.resize(order[:count], padded_size(count, per_octave=2))
            steps, last = np.arange(n_steps)[:, None], sizes[members] - 1
            real = (steps <= last) & (np.arange(len(members)) < count)
            onward = np.minimum(steps, last)
            read = starts[members] + np.stack([onward, last - onward])
            np.put_along_axis(results, read[:, real], done + np.flatnonzero(real), axis=1)
            self.shapes.append((n_steps, len(members)))
            rows.append(read.reshape(2, -1))
            order, done = order[count:], done + real.size
        self.rows = torch.from_numpy(np.concatenate(rows, axis=1)).to(lengths.device)
        self.results = torch.from_numpy(results).to(lengths.device)


class BiLSTM(nn.Module):
    """Rows (n_rows, in_width) to (n_rows, width), half from each direction."""

    def __init__(self, in_width: int, width: int):
        super().__init__()
        self.directions = nn.ModuleList(nn.LSTM(in_width, width // 2) for _ in range(2))

    def forward(self, rows: Tensor, packing: Packing) -> Tensor:
        if packing.is_single:
            onward, backward = self.directions
            return torch.cat([onward(rows)[0], backward(rows.flip(0))[0].flip(0)], dim=1)
        halves, sizes = [], [prod(shape) for shape in packing.shapes]
        for lstm, read, results in zip(self.directions, packing.rows, packing.results, strict=True):
            groups = zip(rows.index_select(0, read).split(sizes), packing.shapes, strict=True)
            states = [lstm(inputs.view(*shape, -1))[0].flatten(0, 1) for inputs, shape in groups]
            halves.append(torch.cat(states).index_select(0, results))
        return torch.cat(halves, dim=1)
