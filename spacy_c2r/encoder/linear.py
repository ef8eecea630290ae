"""The encoder's matrix products, which are nearly all of its time."""

import os

import torch
from torch import Tensor, nn
from torch.nn import functional

_ACTIVATIONS = {
    "none": lambda values: values,
    "relu": functional.relu,
    "gelu": lambda values: functional.gelu(values, approximate="tanh"),
}


def has_native_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return _has_onednn(device) and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def limit_kernel_caches() -> None:
    """oneDNN keeps a kernel of half a megabyte for each of the last 1,024 shapes, which on texts
    of all lengths looks like a leak. It reads these variables at its first use."""
    for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache, "32")


def _has_onednn(device: torch.device) -> bool:
    return (
        device.type == "cpu"
        and torch.backends.mkldnn.is_available()
        and torch.cpu.get_capabilities()["architecture"] == "x86_64"
    )


class FrozenLinear(nn.Module):
    """A linear layer and its activation, with the weights laid out once for the device.

    On x86 this calls oneDNN directly: torch's default, MKL, repacks the weights at every call and
    runs at under half the speed on AMD processors.
    """

    def __init__(
        self,
        weight: Tensor,
        bias: Tensor | None,
        dtype: torch.dtype,
        device: torch.device,
        activation: str = "none",
    ):
        super().__init__()
        self.dtype, self.activation = dtype, activation
        self.weight = weight.detach().to(device, dtype)
        self.bias = None if bias is None else bias.detach().to(device, dtype)
        if _has_onednn(device):
            self.weight = torch.ops.mkldnn._reorder_linear_weight(self.weight, 512)

    def forward(self, inputs: Tensor) -> Tensor:
        inputs = inputs.to(self.dtype)
        if not self.weight.is_mkldnn:
            return _ACTIVATIONS[self.activation](functional.linear(inputs, self.weight, self.bias))
        algorithm = "tanh" if self.activation == "gelu" else ""
        return torch.ops.mkldnn._linear_pointwise(
            inputs, self.weight, self.bias, self.activation, [], algorithm
        )
