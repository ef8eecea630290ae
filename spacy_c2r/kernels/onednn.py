"""The only calls to torch's private oneDNN operators. Ask `supports` before using the others.

torch's default, MKL, repacks the weights at every call and runs at under half the speed on AMD
processors with AVX-512.
"""

from functools import cache

import torch
from torch import Tensor

_TYPICAL_ROWS = 512


def supports(dtype: torch.dtype, device: torch.device) -> bool:
    return device.type == "cpu" and _probe(dtype)


def padded_size(size: int, per_octave: int) -> int:
    """The next of a few sizes, `per_octave` of them from one power of two to the next.

    For each shape, oneDNN builds a kernel in a millisecond or more, and keeps 0.6 MB.
    """
    return size + -size % max(1, 2 ** size.bit_length() // (2 * per_octave))


def pack(weight: Tensor) -> Tensor:
    return torch.ops.mkldnn._reorder_linear_weight(weight, _TYPICAL_ROWS)


def linear(
    rows: Tensor, weight: Tensor, bias: Tensor | None = None, activation: str = "none"
) -> Tensor:
    algorithm = "tanh" if activation == "gelu" else ""
    return torch.ops.mkldnn._linear_pointwise(rows, weight, bias, activation, [], algorithm)


def pack_int8(weight: Tensor, scales: Tensor) -> tuple[Tensor, ...]:
    packed = torch.ops.onednn.qlinear_prepack(weight, [_TYPICAL_ROWS, weight.shape[1]])
    return packed, scales, torch.zeros(len(weight), dtype=torch.int64)


def linear_int8(rows: Tensor, packed: tuple[Tensor, ...]) -> Tensor:
    """`rows` are bytes with 128 for zero, and the result is float32."""
    return torch.ops.onednn.qlinear_pointwise(
        rows, 1.0, 128, *packed, None, 1.0, 0, torch.float32, "none", [], ""
    )


@cache
@torch.no_grad()
def _probe(dtype: torch.dtype) -> bool:
    """Whether this torch and this processor get a tiny product right."""
    if torch.cpu.get_capabilities()["architecture"] != "x86_64":
        return False
    ones = torch.ones(16, 16, device="cpu")
    try:
        if dtype == torch.int8:
            products = [linear_int8((ones + 128).byte(), pack_int8(ones.char(), ones[0]))]
        else:
            ones = ones.to(dtype)
            products = [linear(ones, ones), linear(ones, pack(ones), activation="gelu")]
    except AttributeError, RuntimeError, TypeError:
        return False
    return all(bool((product == 16).all()) for product in products)
