"""Linear layers for inference, with their weights laid out once for the processor."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from . import onednn

ACTIVATIONS = {
    "none": lambda values: values,
    "relu": functional.relu_,
    # The exact GELU is four times as fast as the tanh form, and nearer to it than bfloat16 is.
    "gelu": functional.gelu,
}


def fastest_dtype(device: torch.device) -> torch.dtype:
    if device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        return torch.bfloat16
    features = torch.cpu.get_capabilities() if device.type == "cpu" else {}
    if features.get("avx512_bf16"):
        return torch.bfloat16
    return (
        torch.int8
        if features.get("avx2") and onednn.supports(torch.int8, device)
        else torch.float32
    )


def packed_linear(
    weight: Tensor, bias: Tensor | None, dtype: torch.dtype, activation: str = "none"
) -> nn.Module:
    if dtype == torch.int8:
        return Int8Linear(weight, bias, activation)
    return FloatLinear(weight, bias, dtype, activation)


class FloatLinear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None, dtype: torch.dtype, activation: str):
        super().__init__()
        self.dtype, self.activation = dtype, activation
        self.weight = weight.detach().to(dtype)
        self.bias = None if bias is None else bias.detach().to(dtype, copy=True)
        if onednn.supports(dtype, weight.device):
            self.weight = onednn.pack(self.weight)

    def forward(self, inputs: Tensor) -> Tensor:
        inputs = inputs.to(self.dtype)
        if self.weight.is_mkldnn:
            return onednn.linear(inputs, self.weight, self.bias, self.activation)
        return ACTIVATIONS[self.activation](functional.linear(inputs, self.weight, self.bias))


class Int8Linear(nn.Module):
    """Each wordpiece is rounded on a scale of its own.

    One scale for the whole batch would be set by T5's few huge activations and erase the rest, and
    would make a text's vectors depend on its neighbours.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None, activation: str):
        super().__init__()
        # AVX2 adds the products of two neighbours in 16 bits, so their sum too must fit a byte.
        weight = weight.detach().float()
        pairs = weight[:, :-1:2] + weight[:, 1::2]
        scales = torch.maximum(_row_scales(weight, 126), _row_scales(pairs, 126))
        self.packed = onednn.pack_int8((weight / scales).round_().char(), scales[:, 0])
        self.bias = None if bias is None else bias.detach().clone()
        self.activation = ACTIVATIONS[activation]

    def forward(self, inputs: Tensor) -> Tensor:
        scales = _row_scales(inputs, 127)
        # The cast truncates, so the extra half rounds. Straight to bytes it is not vectorised.
        rounded = (inputs * scales.reciprocal()).add_(128.5).short().byte()
        outputs = onednn.linear_int8(rounded, self.packed).mul_(scales)
        return self.activation(outputs if self.bias is None else outputs.add_(self.bias))


class SparseLinear(nn.Module):
    """ReLU and then a linear layer, as a sum over the units that fire.

    In t5-large about one unit in fifty does, so this beats any dense product on a processor
    without bfloat16 instructions.
    """

    def __init__(self, weight: Tensor, dtype: torch.dtype):
        super().__init__()
        # The time goes on fetching rows, so it falls with their size.
        stored = torch.bfloat16 if dtype == torch.int8 else dtype
        self.rows = weight.detach().T.to(stored).contiguous()

    def forward(self, inputs: Tensor) -> Tensor:
        values, width = inputs.numpy().ravel(), len(self.rows)
        # NumPy skips runs of zeros, and torch does not.
        firing = np.flatnonzero(values > 0)
        offsets = firing.searchsorted(np.arange(0, len(values), width))
        outputs = functional.embedding_bag(
            torch.from_numpy(firing % width),
            self.rows,
            torch.from_numpy(offsets),
            mode="sum",
            per_sample_weights=torch.from_numpy(values[firing]).to(self.rows.dtype),
        )
        return outputs.unflatten(0, inputs.shape[:-1])


def _row_scales(rows: Tensor, levels: int) -> Tensor:
    largest = torch.maximum(rows.amax(dim=-1, keepdim=True), -rows.amin(dim=-1, keepdim=True))
    return largest.clamp_(min=1e-12) / levels
