"""The parser's first sublayer: mixed word vectors to one vector an EDU.

`gather` has no weights, so it runs once for all the members of an ensemble.
"""

import torch
from torch import Tensor, nn

from ..kernels.dropout import Dropout
from .layers import BiLSTM, Noise, Packing
from .linear import Linear
from .units import Batch


class EdgePooling(nn.Module):
    """A projection of the EDU's mean, first and last words."""

    def __init__(self, in_width: int, *, width: int, dropout: float, noise: float):
        super().__init__()
        self.width = width
        self.project = Linear(3 * in_width, width)
        self.dropout, self.noise = Dropout(dropout), Noise(noise)

    def gather(self, words: Tensor, batch: Batch) -> Tensor:
        means = batch.words.mean(words)
        edges = words.index_select(0, torch.stack([batch.starts, batch.ends - 1], dim=1).flatten())
        # The factor brings a mean near the spread of a single word's vector.
        return torch.cat([2 * means, edges.view(len(means), -1)], dim=1)

    def forward(self, gathered: Tensor, batch: Batch) -> Tensor:
        return self.noise(self.project(self.dropout(gathered)))


class LSTMPooling(nn.Module):
    """The paper's: a BiLSTM over the EDU's words, and the mean of its states."""

    def __init__(self, in_width: int, *, width: int, dropout: float):
        super().__init__()
        self.width = width
        self.lstm = BiLSTM(in_width, width)
        self.dropout = Dropout(dropout)

    def gather(self, words: Tensor, batch: Batch) -> Tensor:
        return words.index_select(0, batch.words.rows)

    def forward(self, gathered: Tensor, batch: Batch) -> Tensor:
        runs = batch.words
        states = self.lstm(self.dropout(gathered), Packing(runs.lengths))
        return runs.sum(states) / runs.lengths[:, None]
