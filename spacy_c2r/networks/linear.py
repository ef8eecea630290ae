"""The heads' linear layer."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..kernels import onednn

_BLOCK, _TRAINING_BLOCK = 512, 8192


class Linear(nn.Linear):
    """Rows (n_rows, in_features) through oneDNN, where there is one.

    It is twice as fast as MKL on AMD processors. And a row's result is the same to the last bit
    whatever other rows come with it, so batching changes no confidence.
    """

    def forward(self, input: Tensor) -> Tensor:
        if self.out_features == 1:
            scores = (input * self.weight).sum(dim=1, keepdim=True)
            return scores if self.bias is None else scores + self.bias
        if not onednn.supports(torch.float32, input.device):
            return super().forward(input)
        learns, n_rows = torch.is_grad_enabled(), input.shape[0]
        if n_rows > (block := _TRAINING_BLOCK if learns else _BLOCK):
            # In blocks, so that there are few shapes and only the last block is padded.
            return torch.cat([self.forward(rows) for rows in input.split(block)])
        if learns:
            return _Product.apply(input, self.weight, self.bias)
        return onednn.linear(_padded(input, per_octave=1), self.weight, self.bias)[:n_rows]


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        padded = _padded(rows)
        ctx.save_for_backward(padded, weight)
        return onednn.linear(padded, weight, bias)[: len(rows)]

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        (rows, weight), padded = ctx.saved_tensors, _padded(gradient)
        return (
            onednn.linear(padded, weight.T)[: len(gradient)] if ctx.needs_input_grad[0] else None,
            onednn.linear(padded.T, rows.T),
            gradient.sum(dim=0) if ctx.needs_input_grad[2] else None,
        )


def _padded(rows: Tensor, per_octave: int = 4) -> Tensor:
    n_rows = rows.shape[0]
    missing = onednn.padded_size(n_rows + -n_rows % 16, per_octave) - n_rows
    return functional.pad(rows, (0, 0, 0, missing)) if missing else rows.contiguous()
