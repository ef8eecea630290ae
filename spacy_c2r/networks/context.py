"""The parser's document encoders: EDU vectors to EDU states that know their surroundings."""

import torch
from torch import Tensor, nn

from ..kernels.dropout import Dropout
from .layers import BiLSTM
from .linear import Linear
from .units import N_BREAKS, NO_BREAK, PARAGRAPH, Batch


class BreakContext(nn.Module):
    """Two residual BiLSTMs over the EDUs and the breaks on either side of each."""

    def __init__(self, in_width: int, *, width: int, dropout: float):
        super().__init__()
        self.width = width
        self.project = Linear(in_width, width)
        self.breaks = nn.Embedding(N_BREAKS**2, width)
        nn.init.normal_(self.breaks.weight, std=0.3)
        self.layers = nn.ModuleList([_OverEdus(width), _OverEdus(width)])
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(len(self.layers) + 1))
        self.dropout = Dropout(dropout)

    def forward(self, edus: Tensor, batch: Batch) -> Tensor:
        breaks = self.breaks(batch.break_before * N_BREAKS + batch.break_after)
        states = self.project(edus.relu()) + breaks
        for norm, layer in zip(self.norms, self.layers, strict=False):
            states = states + 2 * layer(self.dropout(norm(states)), batch)
        return self.dropout(self.norms[-1](states))


class _OverEdus(nn.Module):
    def __init__(self, width: int):
        super().__init__()
        self.lstm = BiLSTM(width, width)

    def forward(self, states: Tensor, batch: Batch) -> Tensor:
        return self.lstm(states, batch.packing)


class ParagraphContext(nn.Module):
    """The paper's: one BiLSTM, then an embedding of whether the EDU's sentence ends a paragraph."""

    def __init__(self, in_width: int, *, width: int, paragraph_width: int, dropout: float):
        super().__init__()
        self.width = width + paragraph_width
        self.lstm = BiLSTM(in_width, width)
        self.paragraph = nn.Embedding(2, paragraph_width)
        nn.init.normal_(self.paragraph.weight, std=0.1)
        self.dropout = Dropout(dropout)

    def forward(self, edus: Tensor, batch: Batch) -> Tensor:
        sentence = (batch.break_before != NO_BREAK).cumsum(0) - 1
        ends_paragraph = batch.break_after[batch.break_after != NO_BREAK] >= PARAGRAPH
        states = self.dropout(self.lstm(self.dropout(edus), batch.packing))
        return torch.cat([states, self.paragraph(ends_paragraph[sentence].long())], dim=1)
