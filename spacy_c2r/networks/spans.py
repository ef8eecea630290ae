"""Spans of EDUs, and the places where they can split."""

from functools import cache, cached_property
from itertools import accumulate

import torch
from torch import Tensor

from .ragged import Runs, log_bucket
from .units import N_BREAKS, PARAGRAPH, SENTENCE, Batch

_N_LENGTHS, _N_COUNTS = 14, 7
_SHAPE_SIZES = [_N_LENGTHS] * 2 + [_N_COUNTS**2] * 2 + [N_BREAKS**3 * 9]
*_SHAPE_OFFSETS, N_SHAPES = accumulate(_SHAPE_SIZES, initial=0)


class Spans:
    """Spans of two or more EDUs, numbered through a batch. Each inner boundary is a candidate."""

    def __init__(self, batch: Batch, starts: Tensor, ends: Tensor):
        self.batch, self.starts, self.ends = batch, starts, ends
        # Cached, as each member of an ensemble asks for the same.
        self.split_at = cache(lambda splits: Splits(batch, starts, splits, ends))

    @cached_property
    def candidates(self) -> Runs:
        return Runs(self.starts + 1, self.ends)

    @cached_property
    def all_splits(self) -> Splits:
        owners = self.candidates.owners
        starts, ends = self.starts.take(owners), self.ends.take(owners)
        return Splits(self.batch, starts, self.candidates.rows, ends)


class Splits:
    """Triples of a start, a split and an end, with all that needs no weights.

    `rows` (n_splits, 13) are what each adds up from a table. That has the shapes, then six rows for
    each EDU, then two for each prefix sum: one for left parts, and one for right parts.
    """

    def __init__(self, batch: Batch, starts: Tensor, splits: Tensor, ends: Tensor):
        edus = torch.stack([starts, splits - 1, splits, ends - 1])
        # Each document has one prefix sum more than it has EDUs.
        prefixes = torch.stack([starts, splits, splits, ends]) + batch.units.owners.take(starts)
        self.prefixes = prefixes.T.contiguous()
        self.opposites = prefixes[[1, 0, 3, 2]].T.contiguous()  # the same part's other edge

        def inner_breaks(level: int) -> Tensor:
            totals = (batch.break_before >= level).cumsum(0).take(edus)
            return log_bucket(totals[1::2] - totals[::2], _N_COUNTS)

        sentences, paragraphs = inner_breaks(SENTENCE), inner_breaks(PARAGRAPH)
        left, right = sentences.sign() + paragraphs.sign()
        before, _, between, _ = batch.break_before.take(edus)
        edges = (before * N_BREAKS + batch.break_after.take(edus[3])) * N_BREAKS + between
        rows = [
            log_bucket(prefixes[1::2] - prefixes[::2], _N_LENGTHS),
            sentences * _N_COUNTS + paragraphs,
            ((edges * 3 + left) * 3 + right)[None],
            6 * edus,
            2 * prefixes,
        ]
        sums = N_SHAPES + 6 * len(batch.starts)
        offsets = [*_SHAPE_OFFSETS, *range(N_SHAPES, N_SHAPES + 4), sums, sums, sums + 1, sums + 1]
        self.rows = (torch.cat(rows).T + starts.new_tensor(offsets)).contiguous()
