"""The parser's first sublayer: mixed word vectors to one vector an EDU.

`gather` has no weights, so it runs once for all the members of an ensemble.
"""

import torch
from torch import Tensor, nn

from .cohesion import N_FEATURES, cohesion
from .layers import BiLSTM, Dropout, Noise, Packing
from .linear import Linear
from .units import Batch

Gathered = tuple[Tensor, Tensor | None]


class EdgePooling(nn.Module):
    """A projection of the EDU's mean, first and last words, and of its lexical cohesion."""

    def __init__(self, in_width: int, *, width: int, cohesion: bool, dropout: float, noise: float):
        super().__init__()
        self.width = width
        self.project = Linear(3 * in_width, width)
        self.cohesion = Linear(N_FEATURES, width) if cohesion else None
        self.dropout, self.noise = Dropout(dropout), Noise(noise)

    def gather(self, words: Tensor, batch: Batch) -> Gathered:
        means = batch.words.mean(words)
        edges = words.index_select(0, torch.stack([batch.starts, batch.ends - 1], dim=1).flatten())
        # The factors bring means and cosines near the spread of a single word's vector.
        pooled = torch.cat([2 * means, edges.view(len(means), -1)], dim=1)
        if self.cohesion is None:
            return pooled, None
        return pooled, 5 * torch.cat([cohesion(edus) for edus in means.split(batch.sizes)])

    def forward(self, gathered: Gathered, batch: Batch) -> Tensor:
        pooled, cosines = gathered
        edus = self.noise(self.project(self.dropout(pooled)))
        return edus if self.cohesion is None else edus + self.cohesion(cosines)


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
