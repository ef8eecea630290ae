"""Forward passes from wordpiece ids (n_windows, length) to the states of the chosen layers."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from .checkpoint import Checkpoint
from .linear import SparseLinear, frozen_linear

Stack = Callable[[Tensor, Tensor], list[Tensor]]
_T5_ACTIVATIONS = {"relu": "relu", "gelu_new": "gelu"}


def build_stack(
    checkpoint: Checkpoint, window: int, dtype: torch.dtype, device: torch.device
) -> Stack:
    if checkpoint.model.config.model_type == "t5":
        return T5Stack(checkpoint, window, dtype, device)
    return BertStack(checkpoint, dtype, device)


class BertStack:
    """The BERT and RoBERTa families, as transformers runs them but with our linear layers."""

    def __init__(self, checkpoint: Checkpoint, dtype: torch.dtype, device: torch.device):
        self.model, self.layers, self.dtype = checkpoint.model.to(device), checkpoint.layers, dtype
        for module in list(self.model.modules()):
            for name, child in module.named_children():
                if isinstance(child, nn.Linear):
                    setattr(module, name, frozen_linear(child.weight, child.bias, dtype, device))

    def __call__(self, ids: Tensor, mask: Tensor) -> list[Tensor]:
        with torch.autocast(ids.device.type, torch.bfloat16, self.dtype == torch.bfloat16):
            output = self.model(input_ids=ids, attention_mask=mask, output_hidden_states=True)
        return [output.hidden_states[layer].float() for layer in self.layers]


class T5Stack:
    """T5's encoder with fused projections and activations, and its position bias computed once.

    The residual stream, whose values exceed 1,000, stays in float32 at any precision.
    """

    def __init__(
        self, checkpoint: Checkpoint, window: int, dtype: torch.dtype, device: torch.device
    ):
        encoder = checkpoint.model.encoder
        self.layers = checkpoint.layers
        # Copies, so that the checkpoint's file is no longer mapped into memory.
        self.embeddings = encoder.embed_tokens.weight.to(device, copy=True)
        self.blocks = [T5Block(block, encoder.config, dtype, device) for block in encoder.block]
        bias = encoder.block[0].layer[0].SelfAttention.compute_bias(window, window)
        self.position_bias = bias.to(
            device, dtype if dtype.is_floating_point else None
        ).contiguous()

    def __call__(self, ids: Tensor, mask: Tensor) -> list[Tensor]:
        length = ids.shape[1]
        bias = torch.where(
            mask[:, None, None, :], self.position_bias[:, :, :length, :length], -torch.inf
        )
        states, kept = functional.embedding(ids, self.embeddings), {}
        for layer, block in enumerate(self.blocks, 1):
            states = block(states, bias)
            if layer in self.layers:
                kept[layer] = states
        return [kept[layer] for layer in self.layers]


class T5Block:
    def __init__(self, block: Any, config: Any, dtype: torch.dtype, device: torch.device):
        attention, dense = block.layer[0].SelfAttention, block.layer[1].DenseReluDense
        linear = partial(frozen_linear, bias=None, dtype=dtype, device=device)
        self.n_heads, self.epsilon = config.num_heads, config.layer_norm_epsilon
        self.scales = [layer.layer_norm.weight.to(device, copy=True) for layer in block.layer]
        self.qkv = linear(torch.cat([attention.q.weight, attention.k.weight, attention.v.weight]))
        self.attention_out = linear(attention.o.weight)
        activation = _T5_ACTIVATIONS[config.dense_act_fn]
        self.gate = linear(dense.wi_1.weight) if config.is_gated_act else None
        inner = dense.wi_0 if config.is_gated_act else dense.wi
        if config.feed_forward_proj == "relu" and device.type == "cpu" and dtype != torch.bfloat16:
            self.inner = linear(inner.weight)
            self.outer: nn.Module = SparseLinear(dense.wo.weight, dtype)
        else:
            self.inner = linear(inner.weight, activation=activation)
            self.outer = linear(dense.wo.weight)

    def __call__(self, states: Tensor, bias: Tensor) -> Tensor:
        n_windows, length, width = states.shape
        normed = functional.rms_norm(states, (width,), self.scales[0], self.epsilon)
        heads = self.qkv(normed).view(n_windows, length, 3, self.n_heads, -1)
        queries, keys, values = heads.permute(2, 0, 3, 1, 4)
        attended = _attend(queries, keys, values, bias).transpose(1, 2).flatten(2)
        states = states + self.attention_out(attended)

        normed = functional.rms_norm(states, (width,), self.scales[1], self.epsilon)
        normed = normed.to(bias.dtype)
        hidden = self.inner(normed)
        if self.gate is not None:
            hidden *= self.gate(normed)
        return states.add_(self.outer(hidden))


def _attend(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
    if queries.is_cpu and queries.dtype == torch.bfloat16:
        # Twice the speed of torch's fused kernel, which does not use bfloat16 instructions.
        return (queries @ keys.mT).add_(bias).softmax(dim=-1) @ values
    return functional.scaled_dot_product_attention(queries, keys, values, bias, scale=1.0)
