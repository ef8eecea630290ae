"""What the heads read: documents cut into units, which are words, EDUs or sentences."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import torch
from torch import Tensor

from .layers import Packing
from .ragged import Runs

NO_BREAK, SENTENCE, PARAGRAPH, EDGE = range(4)
N_BREAKS = 4


@dataclass
class Units:
    """One document. Unit i covers words `starts[i]` to `ends[i]`, and follows `breaks[i]`."""

    vectors: Tensor  # (n_words, n_layers, width)
    starts: Tensor
    ends: Tensor
    breaks: Tensor
    content_vectors: Tensor | None = None  # where the content branch has an encoder of its own

    def crop(self, start: int, end: int) -> Units:
        first, last = int(self.starts[start]), int(self.ends[end - 1])
        return Units(
            self.vectors[first:last],
            self.starts[start:end] - first,
            self.ends[start:end] - first,
            self.breaks[start:end],
            None if self.content_vectors is None else self.content_vectors[first:last],
        )


class Batch:
    """Documents laid end to end, with words and units numbered through all of them."""

    def __init__(self, documents: Sequence[Units]):
        self.documents = documents
        self.vectors = [units.vectors for units in documents]
        starts, ends, n_words = [], [], 0
        for units in documents:
            starts.append(units.starts + n_words)
            ends.append(units.ends + n_words)
            n_words += len(units.vectors)
        self.starts, self.ends = torch.cat(starts), torch.cat(ends)
        self.sizes = [len(units.starts) for units in documents]
        self.units = Runs.consecutive(self.starts.new_tensor(self.sizes))
        self.break_before = torch.cat([units.breaks for units in documents])
        self.break_before[self.units.offsets] = EDGE
        self.break_after = self.break_before.roll(-1)

    @cached_property
    def words(self) -> Runs:
        return Runs(self.starts, self.ends)

    @cached_property
    def packing(self) -> Packing:
        return Packing(self.units.lengths)


def hide_paragraphs(documents: Sequence[Units], rate: float, level: int) -> list[Units]:
    """Lower some documents' paragraph breaks to `level`, since users' text may have none."""
    return [
        replace(units, breaks=units.breaks.clamp(max=level)) if random.random() < rate else units
        for units in documents
    ]
