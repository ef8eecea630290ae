"""Weights as safetensors, with a JSON header."""

import json
import warnings
from collections.abc import Mapping
from typing import Any

import safetensors.torch
import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

_SCALE = ":scale"
_SMALLEST_COMPACTED = 8192


class CompactRows(nn.Module):
    """A table that stays in eight bits. Only the rows that are looked up become floats."""

    levels: Tensor
    scale: Tensor

    def __init__(self, levels: Tensor, scale: Tensor):
        super().__init__()
        self.register_buffer("levels", levels, persistent=False)
        self.register_buffer("scale", scale, persistent=False)

    def __getitem__(self, rows: Tensor | slice) -> Tensor:
        return self.levels[rows].to(self.scale.dtype).mul_(self.scale[rows])


class Uninitialised(TorchFunctionMode):
    """Modules that are built inside this get no random weights, since theirs will be loaded."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if getattr(func, "__module__", None) == nn.init.__name__:
            return kwargs["tensor"]
        return func(*args, **kwargs or {})


def dumps(weights: Mapping[str, Tensor], header: Any, compact: bool = False) -> bytes:
    """`compact` rounds large matrices to eight bits, with a scale for each row."""
    tensors = {}
    for name, weight in weights.items():
        # A copy, since safetensors refuses tied weights.
        weight = weight.detach().cpu().contiguous().clone()
        if (
            compact
            and weight.dim() == 2
            and len(weight) > 8
            and weight.numel() >= _SMALLEST_COMPACTED
        ):
            scale = weight.abs().amax(dim=1, keepdim=True).clamp(min=1e-12) / 127
            tensors[name + _SCALE] = scale
            weight = (weight / scale).round().to(torch.int8)
        tensors[name] = weight
    return safetensors.torch.save(tensors, {"spacy_c2r": json.dumps(header)})


def loads(
    content: bytes, newest_format: int, dtype: torch.dtype = torch.float32, table: str = ""
) -> tuple[dict[str, Any], Any]:
    """The compacted matrices come back in `dtype`, but `table` is a view of `content`."""
    tensors: dict[str, Any] = safetensors.torch.load(content)
    # The library gives metadata only for a file; it is in the JSON after the 8-byte length.
    body = 8 + int.from_bytes(content[:8], "little")
    index = json.loads(content[8:body])
    header = json.loads(index["__metadata__"]["spacy_c2r"])
    if header["format"] > newest_format:
        raise ValueError(
            f"This pipeline has format {header['format']}, and this version of spacy_c2r "
            f"reads up to {newest_format}. Upgrade spacy_c2r."
        )
    if table + _SCALE in tensors:
        # torch warns of memory that cannot be written to, which this never is.
        with warnings.catch_warnings(action="ignore"):
            stored = torch.frombuffer(content, dtype=torch.int8, offset=body)
        tensors[table] = stored[slice(*index[table]["data_offsets"])].view_as(tensors[table])
    for name in [name.removesuffix(_SCALE) for name in tensors if name.endswith(_SCALE)]:
        rows = CompactRows(tensors[name], tensors.pop(name + _SCALE).to(dtype))
        tensors[name] = rows if name == table else rows[:]
    return tensors, header
