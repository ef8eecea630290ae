"""The parser's last sublayer, which scores where a span splits and how its parts relate.

`prepare` runs once for a batch of documents, and `read` once for a set of spans.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .layers import BiLSTM, Dropout, Packing
from .linear import Linear
from .ragged import Runs
from .spans import N_SHAPES, Spans, Splits
from .units import Batch


class _Table(NamedTuple):
    rows: Tensor
    salience: Tensor  # prefix sums
    n_edus: int


class _SplitEncoder(nn.Module):
    """One hidden layer over a split's four edge EDUs, its parts' means and its shape.

    The layer is linear before its activation, so each EDU is projected once, and a split costs
    only a weighted sum of table rows. The means are weighted by a learned salience.
    """

    def __init__(self, in_width: int, width: int):
        super().__init__()
        self.project = Linear(in_width, 6 * width, bias=False)
        self.shapes = nn.Parameter(0.05 * torch.randn(N_SHAPES, width))

    def prepare(self, states: Tensor, salience: Tensor, batch: Batch) -> _Table:
        *edges, left, right = (0.5 * self.project(states)).chunk(6, dim=1)
        sums = [_prefix_sums(values * salience, batch) for values in (left, right)]
        rows = torch.cat([self.shapes, *edges, *sums])
        return _Table(rows, _prefix_sums(salience, batch)[:, 0], len(states))

    def forward(self, table: _Table, splits: Splits) -> Tensor:
        n_edus, blocks = table.n_edus, torch.arange(4, device=table.rows.device)
        edges = N_SHAPES + blocks * n_edus + splits.edus
        prefixes = N_SHAPES + 4 * n_edus + blocks // 2 * len(table.salience) + splits.prefixes
        totals = table.salience[splits.prefixes]
        means = (totals[:, 1::2] - totals[:, ::2]).reciprocal().repeat_interleave(2, dim=1)
        rows = torch.cat([splits.shapes, edges, prefixes], dim=1)
        weights = functional.pad(means * (blocks % 2 * 2 - 1), (rows.shape[1] - 4, 0), value=1.0)
        return functional.embedding_bag(rows, table.rows, mode="sum", per_sample_weights=weights)


def _prefix_sums(values: Tensor, batch: Batch) -> Tensor:
    # Each document starts again from zero, so its rounding owes nothing to its neighbours.
    parts = values.split(batch.sizes)
    return torch.cat([functional.pad(part.cumsum(dim=0), (0, 0, 1, 0)) for part in parts])


class TableSplitter(nn.Module):
    """A softmax over each span's candidates, cheap enough to score many spans of a document."""

    def __init__(
        self, in_width: int, n_labels: int, *, split_width: int, label_width: int, dropout: float
    ):
        super().__init__()
        self.salience = Linear(in_width, 1)
        self.split_encoder = _SplitEncoder(in_width, split_width)
        self.label_encoder = _SplitEncoder(in_width, label_width)
        self.split_output = Linear(split_width, 1, bias=False)
        self.label_output = Linear(label_width, n_labels)
        self.dropout = Dropout(dropout)

    def prepare(self, states: Tensor, batch: Batch) -> tuple[_Table, _Table]:
        # Bounded, so that differences of prefix sums stay accurate.
        salience = (2.5 * (self.salience(states) / 2.5).tanh()).exp()
        return (
            self.split_encoder.prepare(states, salience, batch),
            self.label_encoder.prepare(states, salience, batch),
        )

    def read(self, tables: tuple[_Table, _Table], spans: Spans) -> Any:
        return tables

    def split_logits(self, tables: tuple[_Table, _Table], spans: Spans) -> Tensor:
        return self.split_output(self.split_encoder(tables[0], spans.all_splits).relu())[:, 0]

    def split_losses(self, logits: Tensor, spans: Spans, gold: Tensor) -> Tensor:
        return -spans.candidates.log_softmax(logits)[gold]

    def label_logits(self, tables: tuple[_Table, _Table], spans: Spans, splits: Tensor) -> Tensor:
        chosen = Splits(spans.batch, spans.starts, splits, spans.ends)
        return self.label_output(self.dropout(self.label_encoder(tables[1], chosen).relu()))


class LSTMSplitter(nn.Module):
    """Koto et al. (2021): a BiLSTM run afresh over each span, and a sigmoid at each position."""

    def __init__(
        self, in_width: int, n_labels: int, *, split_width: int, label_width: int, dropout: float
    ):
        super().__init__()
        self.lstm = BiLSTM(in_width, split_width)
        self.split_output = Linear(split_width, 1)
        self.label_hidden = Linear(2 * split_width, label_width)
        self.label_output = Linear(label_width, n_labels)
        self.dropout = Dropout(dropout)

    def prepare(self, states: Tensor, batch: Batch) -> Tensor:
        return states

    def read(self, states: Tensor, spans: Spans) -> tuple[Tensor, Runs]:
        edus = Runs(spans.starts, spans.ends)
        read = self.lstm(states.index_select(0, edus.rows), Packing(edus.lengths))
        return self.dropout(read), edus

    def split_logits(self, read: tuple[Tensor, Runs], spans: Spans) -> Tensor:
        states, edus = read
        # A position's score is for splitting after it, which the last one cannot do.
        return self.split_output(states)[edus.positions < edus.lengths[edus.owners] - 1, 0]

    def split_losses(self, logits: Tensor, spans: Spans, gold: Tensor) -> Tensor:
        targets = torch.zeros_like(logits).index_fill(0, gold, 1.0)
        losses = functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
        # Koto et al. average over positions. Averaged over spans, it drowns the label loss.
        return spans.candidates.sum(losses) / (spans.ends - spans.starts).float().mean()

    def label_logits(self, read: tuple[Tensor, Runs], spans: Spans, splits: Tensor) -> Tensor:
        states, edus = read
        middles = edus.offsets + splits - spans.starts
        parts = Runs(edus.offsets, middles), Runs(middles, edus.offsets + edus.lengths)
        means = torch.cat([part.mean(states) for part in parts], dim=1)
        return self.label_output(self.dropout(self.label_hidden(means).tanh()))
