"""Spans of EDUs, and the places where they can split."""

from functools import cached_property

import torch
from torch import Tensor

from .ragged import Runs, log_bucket
from .units import N_BREAKS, PARAGRAPH, SENTENCE, Batch

_N_LENGTHS, _N_COUNTS = 14, 7
_SHAPE_SIZES = [_N_LENGTHS] * 2 + [_N_COUNTS**2] * 2 + [N_BREAKS**3 * 9]
N_SHAPES = sum(_SHAPE_SIZES)


class Spans:
    """Spans of two or more EDUs, numbered through a batch. Each inner boundary is a candidate."""

    def __init__(self, batch: Batch, starts: Tensor, ends: Tensor):
        self.batch, self.starts, self.ends = batch, starts, ends

    @cached_property
    def candidates(self) -> Runs:
        return Runs(self.starts + 1, self.ends)

    @cached_property
    def all_splits(self) -> Splits:
        owners = self.candidates.owners
        return Splits(self.batch, self.starts[owners], self.candidates.rows, self.ends[owners])


class Splits:
    """Triples of a start, a split and an end, with the features that need no weights."""

    def __init__(self, batch: Batch, starts: Tensor, splits: Tensor, ends: Tensor):
        self.edus = torch.stack([starts, splits - 1, splits, ends - 1], dim=1)
        # Rows in a table of prefix sums, which has one more row for each document.
        parts = torch.stack([starts, splits, splits, ends], dim=1)
        self.prefixes = parts + batch.units.owners[starts, None]
        self.lengths = parts[:, 1::2] - parts[:, ::2]

        def inner_breaks(level: int) -> Tensor:
            totals = (batch.break_before >= level).cumsum(0)[self.edus]
            return log_bucket(totals[:, 1::2] - totals[:, ::2], _N_COUNTS)

        sentences, paragraphs = inner_breaks(SENTENCE), inner_breaks(PARAGRAPH)
        strongest = sentences.sign() + paragraphs.sign()
        edges = batch.break_before[starts] * N_BREAKS + batch.break_after[ends - 1]
        frame = ((edges * N_BREAKS + batch.break_before[splits]) * 3 + strongest[:, 0]) * 3
        shapes = [
            log_bucket(self.lengths, _N_LENGTHS),
            sentences * _N_COUNTS + paragraphs,
            (frame + strongest[:, 1])[:, None],
        ]
        sizes = starts.new_tensor(_SHAPE_SIZES)
        self.shapes = torch.cat(shapes, dim=1) + sizes.cumsum(0) - sizes
