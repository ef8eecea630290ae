"""Any encoder that transformers can load, run by transformers."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from ..kernels.packed import packed_linear
from .windows import Group

# These never read a linear layer's weight except by calling it, so ours can take its place.
_PACKABLE = ("bert", "camembert", "distilbert", "electra", "roberta", "xlm-roberta")


class GenericStack(nn.Module):
    """Groups of windows to the states (n_pieces, width) of `layers`."""

    def __init__(self, model: Any, layers: Sequence[int]):
        super().__init__()
        self.model = model.get_encoder() if hasattr(model, "decoder") else model
        self.layers = layers

    @property
    def blocks(self) -> nn.ModuleList:
        lists = (module for module in self.model.modules() if isinstance(module, nn.ModuleList))
        return next(blocks for blocks in lists if len(blocks) == max(self.layers))

    def prepare_training(self, n_fixed: int, dropout: float) -> None:
        for number, block in enumerate(self.blocks):
            for module in block.modules():
                if isinstance(module, nn.Dropout):
                    module.p = 0.0 if number < n_fixed else dropout

    def pack(self, dtype: torch.dtype) -> None:
        if self.model.config.model_type in _PACKABLE:
            for name, module in list(self.named_modules()):
                if isinstance(module, nn.Linear):
                    self.set_submodule(name, packed_linear(module.weight, module.bias, dtype))

    def forward(self, groups: Sequence[Group], dtype: torch.dtype) -> list[Tensor]:
        with torch.autocast(groups[0].ids.device.type, torch.bfloat16, dtype == torch.bfloat16):
            states = [
                self.model(ids, attention_mask=mask, output_hidden_states=True).hidden_states
                for ids, mask in groups
            ]
        return [
            torch.cat([s[layer].flatten(0, 1) for s in states]).float() for layer in self.layers
        ]
