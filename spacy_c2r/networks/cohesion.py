"""Lexical cohesion: how alike each EDU and its surroundings are. It needs no weights."""

import torch
from torch import Tensor
from torch.nn import functional

_WINDOWS = (1, 2, 4, 8, 16)
_DISTANCES = ((2, 4), (5, 12), (13, 256))
N_FEATURES = 2 * (len(_WINDOWS) + len(_DISTANCES))
# Similarities are quadratic, so a long document is taken in overlapping blocks.
_BLOCK, _MARGIN = 256, 32


@torch.no_grad()
def cohesion(edus: Tensor) -> Tensor:
    """One document's EDU vectors (n_edus, width) to features (n_edus, N_FEATURES).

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
