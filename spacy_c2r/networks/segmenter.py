"""Classifies each word as inside an EDU, starting an EDU, or starting a sentence."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..kernels.dropout import Dropout
from .layers import BiLSTM, LayerMix, Noise, Packing, average
from .linear import Linear
from .ragged import Runs
from .units import N_BREAKS, NO_BREAK, Batch, Units, hide_paragraphs

INSIDE, EDU_START, SENTENCE_START = range(3)
# The BiLSTM reads short, overlapping stretches, which run side by side.
_STRETCH, _CONTEXT = 96, 12
BLOCK = 80 * _STRETCH


class Segmenter(nn.Module):
    """`n_tags` gives the number of classes of each auxiliary target, such as a word's syntax."""

    def __init__(
        self,
        *,
        n_layers: int,
        in_width: int,
        n_tags: Sequence[int],
        width: int,
        depth: int,
        members: int,
        dropout: float,
        input_dropout: float | None,
        noise: float,
        paragraph_dropout: float,
        tag_weight: float,
    ):
        super().__init__()
        self.n_classes = [3, *n_tags]
        self.paragraph_dropout, self.tag_weight = paragraph_dropout, tag_weight
        self.mix = LayerMix(n_layers, in_width)
        self.dropout = Dropout(dropout if input_dropout is None else input_dropout)
        self.members = nn.ModuleList(
            _Member(in_width, width, depth, sum(self.n_classes), dropout, noise)
            for _ in range(members)
        )

    def forward(self, documents: Sequence[Units]) -> list[Tensor]:
        batch = Batch(documents)
        words, stretches = self.dropout(self.mix(batch.vectors)), _Stretches(batch)
        return [member(words, batch, stretches) for member in self.members]

    def loss(self, documents: Sequence[Units], targets: Sequence[Tensor]) -> Tensor:
        """A target is (n_words, 1 + number of auxiliary targets), with -1 where one is unknown."""
        gold = torch.cat(list(targets)).T
        weights = [1.0] + [self.tag_weight] * (len(self.n_classes) - 1)
        losses = [
            weight * functional.cross_entropy(part, classes, ignore_index=-1, reduction="sum")
            for logits in self(hide_paragraphs(documents, self.paragraph_dropout, NO_BREAK))
            for part, classes, weight in zip(
                logits.split(self.n_classes, dim=1), gold, weights, strict=True
            )
        ]
        return torch.stack(losses).sum() / gold.shape[1]

    def decode(self, documents: Sequence[Units]) -> list[Tensor]:
        """Each document's probabilities (n_words, 3)."""
        sizes = [len(units.starts) for units in documents]
        if max(sizes) > BLOCK + 2 * _STRETCH:
            return [self._decode_in_blocks(units) for units in documents]
        logits = average(logits[:, :3] for logits in self(documents))
        return list(logits.softmax(dim=1).split(sizes))

    def _decode_in_blocks(self, units: Units) -> Tensor:
        """Bounds the memory. A whole stretch of margin on each side keeps the result the same."""
        blocks, size = [], len(units.starts)
        for start in range(0, size, BLOCK):
            first = max(0, start - _STRETCH)
            [block] = self.decode([units.crop(first, min(size, start + BLOCK + _STRETCH))])
            blocks.append(block[start - first :][:BLOCK])
        return torch.cat(blocks)


class _Stretches:
    def __init__(self, batch: Batch):
        opening = (batch.units.positions % _STRETCH == 0).nonzero()[:, 0]
        document = batch.units.owners[opening]
        first = batch.units.offsets[document]
        last = first + batch.units.lengths[document]
        runs = Runs(
            torch.maximum(opening - _CONTEXT, first),
            torch.minimum(opening + _STRETCH + _CONTEXT, last),
        )
        position = runs.rows - opening[runs.owners]
        self.rows, self.packing = runs.rows, Packing(runs.lengths)
        self.kept = ((position >= 0) & (position < _STRETCH)).nonzero()[:, 0]


class _Member(nn.Module):
    def __init__(
        self, in_width: int, width: int, depth: int, n_outputs: int, dropout: float, noise: float
    ):
        super().__init__()
        self.project = Linear(in_width, width)
        self.breaks = nn.Embedding(N_BREAKS, width)
        nn.init.normal_(self.breaks.weight, std=0.3)
        self.lstm = BiLSTM(width, width)
        self.upper = nn.ModuleList(BiLSTM(width, width) for _ in range(depth - 1))
        self.hidden = Linear(2 * width, width)
        self.output = Linear(width, n_outputs)
        self.dropout, self.noise = Dropout(dropout), Noise(noise)

    def forward(self, words: Tensor, batch: Batch, stretches: _Stretches) -> Tensor:
        inputs = (self.noise(self.project(words)) + self.breaks(batch.break_before)).relu()
        rows = inputs.index_select(0, stretches.rows)
        states = self.lstm(rows, stretches.packing)
        for lstm in self.upper:
            states = states + lstm(self.dropout(2 * states) + rows, stretches.packing)
        both = torch.cat([inputs, states.index_select(0, stretches.kept)], dim=1)
        return self.output(self.dropout(self.hidden(both).relu()))
