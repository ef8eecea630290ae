"""LoRA: a low-rank update to each matrix of an encoder's upper layers."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional


class AdaptedLinear(nn.Module):
    """On a CPU it stays unmerged while it learns, so that no whole matrix needs a gradient."""

    def __init__(self, linear: nn.Linear, rank: int):
        super().__init__()
        self.linear, weight = linear, linear.weight.detach()
        self.down = nn.Parameter(0.1 * torch.randn_like(weight[:1].expand(rank, -1)).contiguous())
        self.up = nn.Parameter(weight.new_zeros(len(weight), rank))
        # T5's matrices differ greatly in scale, so each update is relative to its own.
        self.scale = 10 * float(weight.square().mean().sqrt()) / rank**0.5

    @property
    def weight(self) -> Tensor:
        return self.linear.weight

    def forward(self, inputs: Tensor) -> Tensor:
        if inputs.is_cuda:
            # A GPU multiplies matrices sooner than it passes over their outputs again.
            merged = self.weight.addmm(self.up, self.down, alpha=self.scale)
            return functional.linear(inputs, merged, self.linear.bias)
        update = functional.linear(self.scale * functional.linear(inputs, self.down), self.up)
        return self.linear(inputs) + update


def attach(blocks: nn.Module, rank: int) -> None:
    for name, module in list(blocks.named_modules()):
        if isinstance(module, nn.Linear):
            blocks.set_submodule(name, AdaptedLinear(module, rank))


def factors(stack: nn.Module) -> dict[str, Tensor]:
    """The two factors of each update, with its scale folded in."""
    return {
        f"{name}:{role}": factor.detach()
        for name, module in stack.named_modules()
        if isinstance(module, AdaptedLinear)
        for role, factor in (("down", module.down), ("up", module.scale * module.up.T))
    }


def merge(stack: nn.Module, updates: Mapping[str, Tensor]) -> None:
    for name in {key.rpartition(":")[0] for key in updates}:
        weight = stack.get_parameter(f"{name}.weight")
        up, down = (updates[f"{name}:{role}"].float() for role in ("up", "down"))
        # In place, the copy is made in the file's private map, which packing frees whole.
        weight.data.addmm_(up.T, down)
