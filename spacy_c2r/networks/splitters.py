"""The parser's last sublayer, which scores where a span splits and how its parts relate.

`prepare` runs once for a batch of documents, and `read` once for a set of spans.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..kernels.dropout import Dropout
from .layers import BiLSTM, Packing
from .linear import Linear
from .ragged import Runs
from .spans import N_SHAPES, Spans, Splits
from .units import Batch


class _Table(NamedTuple):
    rows: Tensor  # laid out as `Splits.rows` expects
    salience: Tensor  # prefix sums


class _SplitEncoder(nn.Module):
    """One hidden layer over a split's four edge EDUs, its parts' means and its shape.

    The layer is linear before its activation, so each EDU is projected once, and a split costs
    only a weighted sum of table rows. The means are weighted by a learned salience.
    """

    def __init__(self, in_width: int, width: int):
        super().__init__()
        self.project = Linear(in_width, 6 * width, bias=False)
        self.shapes = nn.Parameter(0.05 * torch.randn(N_SHAPES, width))

    def rows(self, states: Tensor, salience: Tensor, batch: Batch) -> Tensor:
        width = self.shapes.shape[1]
        projected = self.project(0.5 * states)
        sums = _prefix_sums(projected[:, 4 * width :] * salience, batch)
        return torch.cat([self.shapes, projected.reshape(-1, width), sums.view(-1, width)])

    def forward(self, table: _Table, splits: Splits) -> Tensor:
        # Each prefix sum is divided by its part's salience, with a minus sign at the part's start.
        totals = table.salience.take(splits.prefixes)
        means = (totals - table.salience.take(splits.opposites)).reciprocal()
        weights = functional.pad(means, (splits.rows.shape[1] - 4, 0), value=1.0)
        hidden = functional.embedding_bag(
            splits.rows, table.rows, mode="sum", per_sample_weights=weights
        )
        return hidden.relu_()


def _prefix_sums(values: Tensor, batch: Batch) -> Tensor:
    # Each document starts again from zero, so its rounding owes nothing to its neighbours.
    zero = values.new_zeros(1, values.shape[1])
    return torch.cat(
        [rows for part in values.split(batch.sizes) for rows in (zero, part.cumsum(0))]
    )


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
        totals = _prefix_sums(salience, batch)[:, 0]
        return (
            _Table(self.split_encoder.rows(states, salience, batch), totals),
            _Table(self.label_encoder.rows(states, salience, batch), totals),
        )

    def read(self, tables: tuple[_Table, _Table], spans: Spans) -> Any:
        return tables

    def split_logits(self, tables: tuple[_Table, _Table], spans: Spans) -> Tensor:
        return self.split_output(self.split_encoder(tables[0], spans.all_splits))[:, 0]

    def split_losses(self, logits: Tensor, spans: Spans, gold: Tensor) -> Tensor:
        return -spans.candidates.log_softmax(logits)[gold]

    def label_logits(self, tables: tuple[_Table, _Table], spans: Spans, splits: Tensor) -> Tensor:
        return self.label_output(
            self.dropout(self.label_encoder(tables[1], spans.split_at(splits)))
        )


class LSTMSplitter(nn.Module):
    """Koto et al. (2021): a BiLSTM run afresh over each span, and a sigmoid at each position."""

    def __init__(
        self, in_width: int, n_labels: int, *, split_width: int, label_width: int, dropout: float
    ):
        super().__init__()
        self.lstm = BiLSTM(in_width, split_width)
        self.split_output = Linear(split_width, 1)
        self.label_hidden = Linear(2 * split_width, label_width) if label_width else None
        self.label_output = Linear(label_width or 2 * split_width, n_labels)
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
        if self.label_hidden is not None:
            means = self.dropout(self.label_hidden(means).tanh())
        return self.label_output(means)
