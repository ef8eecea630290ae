"""The encoder's matrix products, which are nearly all of its time."""

import os

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

_ACTIVATIONS = {
    "none": lambda values: values,
    "relu": functional.relu_,
    "gelu": lambda values: functional.gelu(values, approximate="tanh"),
}


def fastest_dtype(device: torch.device) -> torch.dtype:
    if device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        return torch.bfloat16
    features = torch.cpu.get_capabilities() if has_onednn(device) else {}
    if features.get("avx512_bf16"):
        return torch.bfloat16
    return torch.int8 if features.get("avx2") else torch.float32


def limit_kernel_caches() -> None:
    """oneDNN keeps a kernel of half a megabyte for each of the last 1,024 shapes, which on texts
    of all lengths looks like a leak. It reads these variables at its first use."""
    for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache, "32")


def has_onednn(device: torch.device) -> bool:
    return (
        device.type == "cpu"
        and torch.backends.mkldnn.is_available()
        and torch.cpu.get_capabilities()["architecture"] == "x86_64"
    )


def frozen_linear(
    weight: Tensor,
    bias: Tensor | None,
    dtype: torch.dtype,
    device: torch.device,
    activation: str = "none",
) -> nn.Module:
    """A linear layer and its activation, with the weights laid out once for the device."""
    if dtype == torch.int8:
        return Int8Linear(weight, bias, activation)
    return FloatLinear(weight, bias, dtype, device, activation)


class FloatLinear(nn.Module):
    """On x86 this calls oneDNN directly: torch's default, MKL, repacks the weights at every call
    and runs at under half the speed on AMD processors with AVX-512.
    """

    def __init__(
        self,
        weight: Tensor,
        bias: Tensor | None,
        dtype: torch.dtype,
        device: torch.device,
        activation: str,
    ):
        super().__init__()
        self.dtype, self.activation = dtype, activation
        self.weight = weight.detach().to(device, dtype)
        self.bias = None if bias is None else bias.detach().to(device, dtype)
        # oneDNN refuses bfloat16 on most processors that lack its instructions.
        if has_onednn(device) and dtype in (torch.float32, fastest_dtype(device)):
            self.weight = torch.ops.mkldnn._reorder_linear_weight(self.weight, 512)

    def forward(self, inputs: Tensor) -> Tensor:
        inputs = inputs.to(self.dtype)
        if not self.weight.is_mkldnn:
            return _ACTIVATIONS[self.activation](functional.linear(inputs, self.weight, self.bias))
        algorithm = "tanh" if self.activation == "gelu" else ""
        return torch.ops.mkldnn._linear_pointwise(
            inputs, self.weight, self.bias, self.activation, [], algorithm
        )


class Int8Linear(nn.Module):
    """Each wordpiece is rounded on a scale of its own.

    One scale for the whole batch would be set by T5's few huge activations and erase the rest, and
    would make a text's vectors depend on its neighbours.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None, activation: str):
        super().__init__()
        # Seven bits: AVX2 adds pairs of products in 16 bits, which eight would overflow.
        self.scales = _row_scales(weight, 63)[:, 0]
        rounded = (weight / self.scales[:, None]).round_().to(torch.int8)
        self.weight = torch.ops.onednn.qlinear_prepack(rounded, [512, weight.shape[1]])
        self.zero_points = torch.zeros(len(weight), dtype=torch.int64)
        self.bias = None if bias is None else bias.detach().clone()
        # torch's exact GELU is four times as fast as its tanh form, and nearer than the rounding.
        self.activation = functional.gelu if activation == "gelu" else _ACTIVATIONS[activation]

    def forward(self, inputs: Tensor) -> Tensor:
        scales = _row_scales(inputs, 127)
        # The cast truncates, so the extra half rounds.
        rounded = (inputs * scales.reciprocal()).add_(128.5).to(torch.uint8)
        operands = rounded, 1.0, 128, self.weight, self.scales, self.zero_points, None
        outputs = torch.ops.onednn.qlinear_pointwise(
            *operands, 1.0, 0, torch.float32, "none", [], ""
        ).mul_(scales)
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
