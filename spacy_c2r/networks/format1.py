"""Trained layers that a parser stored in format 1 may have, and would parse differently without.

No current config builds them, as they gave no gain.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from .context import BreakContext
from .layers import BiLSTM, Packing
from .linear import Linear
from .pooling import EdgePooling
from .ragged import Runs
from .units import PARAGRAPH, SENTENCE, Batch

_WINDOWS = (1, 2, 4, 8, 16)
_DISTANCES = ((2, 4), (5, 12), (13, 256))
_N_FEATURES = 2 * (len(_WINDOWS) + len(_DISTANCES))
# Similarities are quadratic, so a long document is taken in overlapping blocks.
_BLOCK, _MARGIN = 256, 32


class CohesionPooling(EdgePooling):
    def __init__(self, in_width: int, **settings: Any):
        super().__init__(in_width, **settings)
        self.cohesion = Linear(_N_FEATURES, self.width)

    def forward(self, gathered: Tensor, batch: Batch) -> Tensor:
        means = gathered.chunk(3, dim=1)[0].split(batch.sizes)
        cosines = 5 * torch.cat([_cohesion(edus) for edus in means])
        return super().forward(gathered, batch) + self.cohesion(cosines)


class OutlineContext(BreakContext):
    def __init__(self, in_width: int, *, outline_width: int, **settings: Any):
        super().__init__(in_width, **settings)
        self.layers.insert(1, _Outline(self.width, outline_width))
        self.norms.append(nn.LayerNorm(self.width))


class _Outline(nn.Module):
    """BiLSTMs over the sentences and over the paragraphs."""

    def __init__(self, in_width: int, width: int):
        super().__init__()
        self.lstms = nn.ModuleList(BiLSTM(in_width, width) for _ in range(2))
        self.project = Linear(2 * width, in_width)

    def forward(self, states: Tensor, batch: Batch) -> Tensor:
        levels = []
        for lstm, level in zip(self.lstms, (SENTENCE, PARAGRAPH), strict=True):
            opens, closes = batch.break_before >= level, batch.break_after >= level
            groups = Runs(opens.nonzero()[:, 0], closes.nonzero()[:, 0] + 1)
            packing = Packing(batch.units.sum(opens.long()))
            levels.append(lstm(groups.mean(states), packing)[groups.owners])
        return self.project(torch.cat(levels, dim=1))


@torch.no_grad()
def _cohesion(edus: Tensor) -> Tensor:
    """One document's EDU vectors (n_edus, width) to features (n_edus, _N_FEATURES).

    They are the cosines between the windows on either side of the EDU's two boundaries, and its
    highest cosine with any EDU in each band of distance, back and ahead.
    """
    blocks = []
    for start in range(0, len(edus), _BLOCK):
        first = max(0, start - _MARGIN)
        blocks.append(_features(edus[first : start + _BLOCK + _MARGIN])[start - first :][:_BLOCK])
    return torch.cat(blocks)


def _features(edus: Tensor) -> Tensor:
    edus = functional.normalize(edus - edus.mean(dim=0), dim=1)
    cosines = edus @ edus.T
    totals = functional.pad(cosines.cumsum(dim=0).cumsum(dim=1), (1, 0, 1, 0))

    def product(rows: tuple[Tensor, Tensor], columns: tuple[Tensor, Tensor]) -> Tensor:
        (top, bottom), (left, right) = rows, columns
        return totals[bottom, right] - totals[top, right] - totals[bottom, left] + totals[top, left]

    boundaries = torch.arange(len(edus) + 1, device=edus.device)[:, None]
    windows = boundaries.new_tensor(_WINDOWS)
    before = (boundaries - windows).clamp(min=0), boundaries
    after = boundaries, (boundaries + windows).clamp(max=len(edus))
    norms = (product(before, before) * product(after, after)).clamp(min=1e-3).sqrt()
    across = product(before, after) / norms
    bands = [cosines.triu(near).tril(far) for near, far in _DISTANCES]
    closest = torch.stack([band.amax(dim=side) for side in (0, 1) for band in bands], dim=1)
    return torch.cat([across[:-1], across[1:], closest], dim=1)
