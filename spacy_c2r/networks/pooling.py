"""The parser's first sublayer: mixed word vectors to one vector an EDU."""

import torch
from torch import Tensor, nn

from .layers import BiLSTM, Dropout, Packing
from .linear import Linear
from .units import Batch


class EdgePooling(nn.Module):
    """A projection of the EDU's mean, first and last words."""

    def __init__(self, in_width: int, *, width: int, dropout: float):
        super().__init__()
        self.width = width
        self.project = Linear(3 * in_width, width)
        self.dropout = Dropout(dropout)

    def forward(self, words: Tensor, batch: Batch) -> Tensor:
        edges = words.index_select(0, torch.stack([batch.starts, batch.ends - 1], dim=1).flatten())
        pooled = torch.cat([2 * batch.words.mean(words), edges.view(len(batch.starts), -1)], dim=1)
        return self.project(self.dropout(pooled))


class LSTMPooling(nn.Module):
    """The paper's: a BiLSTM over the EDU's words, and the mean of its states."""

    def __init__(self, in_width: int, *, width: int, dropout: float):
        super().__init__()
        self.width = width
        self.lstm = BiLSTM(in_width, width)
        self.dropout = Dropout(dropout)

    def forward(self, words: Tensor, batch: Batch) -> Tensor:
        runs = batch.words
        states = self.lstm(self.dropout(words.index_select(0, runs.rows)), Packing(runs.lengths))
        return runs.sum(states) / runs.lengths[:, None]
