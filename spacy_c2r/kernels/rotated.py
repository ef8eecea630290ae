"""An eight-bit linear layer for inputs with outliers, such as those of BERT's family."""

from math import gcd

import torch
from torch import Tensor, nn

from .packed import FloatLinear, Int8Linear

_BLOCK = 32


class RotatedLinear(nn.Module):
    """Rounds its inputs and weights in a basis where no few channels set the scale for the rest.

    Turning both by the same orthogonal matrix leaves their product as it was. Channels that are
    always large are first centred, by `sample`, some typical inputs (n_rows, in_width).
    """

    def __init__(self, weight: Tensor, bias: Tensor, sample: Tensor | None):
        super().__init__()
        self.centre = None if sample is None else sample.median(dim=0).values
        if self.centre is not None:
            bias = bias + weight @ self.centre
        self.size = gcd(weight.shape[1], _BLOCK)
        self.rotation = FloatLinear(_hadamard(self.size), None, torch.float32, "none")
        self.linear = Int8Linear(self._rotate(weight), bias, "none")

    def forward(self, inputs: Tensor) -> Tensor:
        return self.linear(self._rotate(inputs if self.centre is None else inputs - self.centre))

    def _rotate(self, rows: Tensor) -> Tensor:
        return self.rotation(rows.reshape(-1, self.size)).view(rows.shape)


def _hadamard(size: int) -> Tensor:
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / 2**0.5, _hadamard(size // 2))
