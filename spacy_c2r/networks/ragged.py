"""Operations on runs of rows of different lengths, laid end to end."""

import torch
from torch import Tensor
from torch.nn import functional


class Runs:
    """The rows `starts[i]` to `ends[i]` of some table, for each i, listed in one flat index."""

    def __init__(self, starts: Tensor, ends: Tensor):
        self.lengths = ends - starts
        self.offsets = self.lengths.cumsum(0) - self.lengths
        self.owners = torch.repeat_interleave(self.lengths)
        self.positions = torch.arange(len(self.owners), device=starts.device)
        self.positions -= self.offsets[self.owners]
        self.rows = starts[self.owners] + self.positions

    @classmethod
    def consecutive(cls, lengths: Tensor) -> Runs:
        return cls(lengths.cumsum(0) - lengths, lengths.cumsum(0))

    def sum(self, values: Tensor) -> Tensor:
        """Add up `values`, which has a row for each listed row, within each run."""
        totals = values.new_zeros(len(self.lengths), *values.shape[1:])
        return totals.index_add(0, self.owners, values)

    def max(self, values: Tensor) -> Tensor:
        lowest = values.new_full(self.lengths.shape, -torch.inf)
        return lowest.scatter_reduce(0, self.owners, values, "amax")

    def log_softmax(self, scores: Tensor) -> Tensor:
        shifted = scores - self.max(scores.detach())[self.owners]
        return shifted - self.sum(shifted.exp()).log()[self.owners]

    def argmax(self, scores: Tensor) -> Tensor:
        """The position in each run of its first highest score."""
        best = scores == self.max(scores)[self.owners]
        return (-self.max(torch.where(best, -self.positions.float(), -torch.inf))).long()

    def mean(self, table: Tensor) -> Tensor:
        return functional.embedding_bag(self.rows, table, self.offsets, mode="mean")


def log_bucket(counts: Tensor, n_buckets: int) -> Tensor:
    """Counts up to 4 have a bucket each; larger ones share ever wider buckets."""
    edges = counts.new_tensor([1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 45, 70, 110][: n_buckets - 1])
    return torch.bucketize(counts, edges, right=True)
