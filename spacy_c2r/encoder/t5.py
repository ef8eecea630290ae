"""T5's encoder, in a form that both trains and packs well."""

import re
from collections.abc import Mapping, Sequence
from math import log
from typing import Any

import torch
from torch import Tensor, nn

from ..kernels.attention import attend
from ..kernels.dropout import Dropout
from ..kernels.packed import ACTIVATIONS, SparseLinear, packed_linear
from ..kernels.weights import Uninitialised
from .blocks import Runner
from .windows import Group

_FEED_FORWARDS = {"relu": "relu", "gated-gelu": "gelu"}
_DEFAULTS = {
    "feed_forward_proj": "relu",
    "layer_norm_epsilon": 1e-6,
    "relative_attention_max_distance": 128,
}
_IN_CHECKPOINT = {
    "norms.0": "0.layer_norm",
    "qkv.parts.0": "0.SelfAttention.q",
    "qkv.parts.1": "0.SelfAttention.k",
    "qkv.parts.2": "0.SelfAttention.v",
    "attention_out.parts.0": "0.SelfAttention.o",
    "norms.1": "1.layer_norm",
    "inner.parts.0": "1.DenseReluDense.wi",
    "gate.parts.0": "1.DenseReluDense.wi_1",
    "outer.parts.0": "1.DenseReluDense.wo",
}


def is_t5(config: Mapping[str, Any]) -> bool:
    feed_forward = {**_DEFAULTS, **config}["feed_forward_proj"]
    return config["model_type"] == "t5" and feed_forward in _FEED_FORWARDS


class T5Stack(nn.Module):
    """Groups of windows to the states (n_pieces, width) of `layers`. It starts with no weights.

    Only attention takes a group at a time, so short texts of all lengths share each product.
    The residual stream, whose values exceed 1,000, stays in float32 at any precision.
    """

    def __init__(self, config: Mapping[str, Any], layers: Sequence[int], window: int):
        super().__init__()
        self.config, self.layers, self.window = {**_DEFAULTS, **config}, layers, window
        # Random numbers on the meta device would import sympy, which takes a second.
        with torch.device("meta"), Uninitialised():
            self.embeddings = nn.Parameter(torch.empty(config["vocab_size"], config["d_model"]))
            n_buckets = config["relative_attention_num_buckets"]
            self.distances = nn.Parameter(torch.empty(n_buckets, config["num_heads"]))
            self.blocks = nn.ModuleList(_Block(self.config) for _ in range(max(layers)))
        self._position_bias: Tensor | None = None
        self._run = Runner(layers)

    def checkpoint_names(self) -> dict[str, str]:
        """What transformers calls each of our weights."""
        names = {
            "embeddings": "shared.weight",
            "distances": "encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight",
        }
        for name in self.state_dict():
            if match := re.fullmatch(r"blocks\.(\d+)\.(.+)\.weight", name):
                theirs = _IN_CHECKPOINT[match[2]]
                if theirs.endswith("wi") and self.config["feed_forward_proj"] != "relu":
                    theirs += "_0"
                names[name] = f"encoder.block.{match[1]}.layer.{theirs}.weight"
        return names

    def prepare_training(self, n_fixed: int, dropout: float) -> None:
        self._run = Runner(self.layers, n_fixed)
        for block in self.blocks[n_fixed:]:
            block.dropout = Dropout(dropout)

    def pack(self, dtype: torch.dtype) -> None:
        # Copies, so that the checkpoint's file is no longer mapped into memory.
        for name, weight in self.named_parameters():
            if ".parts." not in name and weight.dtype == torch.float32:
                weight.data = weight.data.clone()
        block: Any
        for block in self.blocks:
            block.pack(dtype)

    def forward(self, groups: Sequence[Group], dtype: torch.dtype) -> list[Tensor]:
        ids, biases = torch.cat([group.ids.flatten() for group in groups]), []
        for _, mask in groups:
            bias = self._bias(dtype)[:, :, : mask.shape[1], : mask.shape[1]]
            biases.append(torch.where(mask[:, None, None, :], bias, -torch.inf))
        return self._run(groups, lambda: self.embeddings[ids].float(), self.blocks, biases)

    def _bias(self, dtype: torch.dtype) -> Tensor:
        """Near distances have a bucket each, and far ones share buckets on a log scale."""
        if self._position_bias is None:
            places = torch.arange(self.window, device=self.distances.device)
            ahead = places - places[:, None]
            half, distance = len(self.distances) // 2, ahead.abs()
            exact, furthest = half // 2, self.config["relative_attention_max_distance"]
            far = exact + ((distance / exact).log() / log(furthest / exact) * (half - exact)).long()
            buckets = torch.where(distance < exact, distance, far.clamp(max=half - 1))
            bias = self.distances.detach()[buckets + half * (ahead > 0)].permute(2, 0, 1)[None]
            self._position_bias = bias.to(dtype if dtype.is_floating_point else None).contiguous()
        return self._position_bias


class _Dense(nn.Module):
    """Linear layers side by side, and an activation. Packing makes one product of them."""

    def __init__(self, in_width: int, *widths: int, activation: str = "none"):
        super().__init__()
        self.parts = nn.ModuleList(nn.Linear(in_width, width, bias=False) for width in widths)
        self.activation = activation

    @property
    def weight(self) -> Tensor:
        return torch.cat([part.get_parameter("weight") for part in self.parts])

    def forward(self, inputs: Tensor) -> Tensor:
        first, *others = (part(inputs) for part in self.parts)
        return ACTIVATIONS[self.activation](torch.cat([first, *others], -1) if others else first)


class _Block(nn.Module):
    def __init__(self, config: Mapping[str, Any]):
        super().__init__()
        width, hidden = config["d_model"], config["d_ff"]
        attended = config["num_heads"] * config["d_kv"]
        activation = _FEED_FORWARDS[config["feed_forward_proj"]]
        self.norms = nn.ModuleList(nn.RMSNorm(width, config["layer_norm_epsilon"]) for _ in "af")
        self.qkv = _Dense(width, attended, attended, attended)
        self.attention_out = _Dense(attended, width)
        self.inner = _Dense(width, hidden, activation=activation)
        self.gate = _Dense(width, hidden) if activation == "gelu" else None
        self.outer: Any = _Dense(hidden, width)
        self.dropout: nn.Module = nn.Identity()

    def pack(self, dtype: torch.dtype) -> None:
        if self.gate is None and self.norms[0].weight.is_cpu and dtype != torch.bfloat16:
            self.inner.activation, self.outer = "none", SparseLinear(self.outer.weight, dtype)
        for name, child in self.named_children():
            if isinstance(child, _Dense):
                setattr(self, name, packed_linear(child.weight, None, dtype, child.activation))

    def forward(self, states: Tensor, biases: Sequence[Tensor]) -> Tensor:
        (attention_norm, feed_forward_norm), dtype = self.norms, biases[0].dtype
        sizes = [len(bias) * bias.shape[2] for bias in biases]
        parts = self.qkv(attention_norm(states).to(dtype)).split(sizes)
        first, *others = map(attend, parts, biases, strict=True)
        attended = torch.cat([first, *others]) if others else first
        states = states + self.dropout(self.attention_out(attended))

        normed = feed_forward_norm(states).to(dtype)
        hidden = self.inner(normed)
        if self.gate is not None:
            hidden = hidden * self.gate(normed)
        return states + self.dropout(self.outer(hidden))
