"""Dropout that is cheap on the CPU."""

import torch
from torch import Tensor, nn


class Dropout(nn.Dropout):
    """Spends one random byte on each value. torch's own took a fifth of a training step."""

    def forward(self, input: Tensor) -> Tensor:
        dropped = round(256 * self.p)
        if not self.training or not dropped:
            return input
        if input.is_cuda:
            return super().forward(input)
        words = torch.empty(-(-input.numel() // 8), dtype=torch.int64, device=input.device)
        draws = words.random_(-(2**63), None).view(torch.uint8)[: input.numel()].view(input.shape)
        return input * (draws >= dropped).to(input.dtype).mul_(256 / (256 - dropped))
