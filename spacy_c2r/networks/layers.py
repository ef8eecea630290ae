"""Layers that the heads share."""

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from torch import Tensor, nn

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
        starts = lengths.cumsum(0) - lengths
        order = lengths.argsort(descending=True, stable=True)
        descending = lengths[order]
        self.groups: list[Tensor] = []  # (direction, step, sequence) rows to read
        self.results = lengths.new_empty(2, int(lengths.sum()))  # where each row's state ends up
        first = done = 0
        while first < len(order):
            longest = int(descending[first])
            similar = int((descending[first:] >= 0.6 * longest - 2).sum())
            members = order[first : first + min(similar, max(4, _GROUP_STEPS // longest))]
            # oneDNN builds a kernel for each shape, so there are few.
            n_steps = longest + -longest % min(8, 2 ** (longest.bit_length() - 1))
            steps = torch.arange(n_steps, device=lengths.device)[:, None]
            real = steps < lengths[members]
            onward = torch.minimum(steps, lengths[members] - 1)
            rows = starts[members] + torch.stack([onward, lengths[members] - 1 - onward])
            slots = done + real.flatten().nonzero()[:, 0]
            for direction in range(2):
                self.results[direction, rows[direction][real]] = slots
            self.groups.append(rows)
            first, done = first + len(members), done + real.numel()


class BiLSTM(nn.Module):
    """Rows (n_rows, in_width) to (n_rows, width), half from each direction."""

    def __init__(self, in_width: int, width: int):
        super().__init__()
        self.directions = nn.ModuleList(nn.LSTM(in_width, width // 2) for _ in range(2))

    def forward(self, rows: Tensor, packing: Packing) -> Tensor:
        if packing.is_single:
            onward, backward = self.directions
            return torch.cat([onward(rows)[0], backward(rows.flip(0))[0].flip(0)], dim=1)
        halves = []
        for direction, lstm in enumerate(self.directions):
            groups = [group[direction] for group in packing.groups]
            steps = rows.index_select(0, torch.cat([group.flatten() for group in groups]))
            states = [
                lstm(inputs.view(*group.shape, -1))[0].flatten(0, 1)
                for group, inputs in zip(
                    groups, steps.split([g.numel() for g in groups]), strict=True
                )
            ]
            halves.append(torch.cat(states).index_select(0, packing.results[direction]))
        return torch.cat(halves, dim=1)
