"""The encoder: one module, for training and for inference."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from . import adapter
from .bert import BertStack
from .generic import GenericStack
from .passage import Passage
from .t5 import T5Stack
from .windows import Group, Window, Wordpieces, align, cut_windows, padded_length

_BATCH_PIECES = {"cpu": 512, "cuda": 16384}
# AVX2's eight-bit kernel lays out the weights again at every call.
_INT8_PIECES, _TRAINING_PIECES = 768, 2048


class _Job(NamedTuple):
    ids: list[int]
    length: int
    window: Window
    wordpieces: Wordpieces
    first_word: int  # of its passage, among those of all the passages


class Encoder(nn.Module):
    """Gives each word a unit-variance vector from each of the stack's chosen layers.

    `config` is the checkpoint's. `fingerprint` tells apart encoders with other weights, and
    `dtype` is the precision of the matrix products.
    """

    def __init__(
        self,
        stack: T5Stack | BertStack | GenericStack,
        tokenizer: Tokenizer,
        config: dict[str, Any],
        fingerprint: str,
        window: int,
        context: int,
    ):
        super().__init__()
        self.stack = stack.eval().requires_grad_(False)
        self.tokenizer, self.config, self.fingerprint = tokenizer, config, fingerprint
        self.window, self.context, self.dtype = window, context, torch.float32
        self.width: int = config["hidden_size"]
        sample = tokenizer.encode("a")
        inner = [index for index, special in enumerate(sample.special_tokens_mask) if not special]
        self.prefix, self.suffix = sample.ids[: inner[0]], sample.ids[inner[-1] + 1 :]
        self.is_packed = False

    def unfreeze(self, n_layers: int | None, rank: int | None, dropout: float) -> None:
        """Let the top layers learn, or all: through an adapter of this rank, or else whole."""
        blocks = self.stack.blocks
        n_fixed = max(0, len(blocks) - (n_layers or len(blocks)))
        self.stack.prepare_training(n_fixed, dropout)
        if rank:
            adapter.attach(blocks[n_fixed:], rank)
        else:
            blocks[n_fixed:].requires_grad_()

    def pack(self) -> None:
        """Swap the linear layers for faster ones that cannot learn."""
        self.stack.pack(self.dtype)
        self.is_packed = True

    def forward(self, passages: Sequence[Passage]) -> list[Tensor]:
        """Vectors (n_words, n_layers, width) for each passage, in float16 unless they learn."""
        learns, device = torch.is_grad_enabled(), next(self.parameters()).device
        shape, dtype = (len(self.stack.layers), self.width), None if learns else torch.float16
        sizes = [len(passage.starts) for passage in passages]
        *firsts, n_words = accumulate(sizes, initial=0)
        output = torch.zeros(n_words, *shape, dtype=dtype, device=device)
        jobs = (job for pair in zip(passages, firsts, strict=True) for job in self._jobs(*pair))
        limit = _INT8_PIECES if self.dtype == torch.int8 else _BATCH_PIECES.get(device.type, 0)
        limit = max(limit, _TRAINING_PIECES * (not self.is_packed))
        for batch in _batches(sorted(jobs, key=attrgetter("length")), limit):
            _pool(self._states(batch, device), batch, len(self.prefix), output)
        return list(output.split(sizes))

    def _jobs(self, passage: Passage, first_word: int) -> Iterator[_Job]:
        if not passage.starts:
            return
        wordpieces = align(self.tokenizer, passage)
        size = self.window - len(self.prefix) - len(self.suffix)
        for window in cut_windows(len(wordpieces.ids), size, self.context):
            ids = [*self.prefix, *wordpieces.ids[window.start : window.end], *self.suffix]
            length = min(self.window, padded_length(len(ids)))
            yield _Job(ids, length, window, wordpieces, first_word)

    def _states(self, jobs: Sequence[_Job], device: torch.device) -> Tensor:
        padding, groups = [self.config.get("pad_token_id") or 0], []
        for length, members in groupby(jobs, attrgetter("length")):
            windows = [job.ids for job in members]
            ids = torch.tensor([ids + padding * (length - len(ids)) for ids in windows])
            mask = torch.arange(length) < torch.tensor([[len(ids)] for ids in windows])
            groups.append(Group(ids.to(device), mask.to(device)))
        n_rows = sum(job.length for job in jobs)
        if self.is_packed and (missing := padded_length(n_rows) - n_rows):
            # A window of no text, so that the linear layers too meet few shapes.
            ids = torch.tensor([padding * missing], device=device)
            groups.append(Group(ids, torch.ones_like(ids, dtype=torch.bool)))
        is_mixed = self.dtype == torch.bfloat16 and not self.is_packed
        with torch.autocast(device.type, torch.bfloat16, is_mixed):
            layers = self.stack(groups, self.dtype)
        # Raw states would overflow float16.
        return functional.rms_norm(torch.stack(layers, dim=1), (self.width,))


def _pool(states: Tensor, jobs: Sequence[_Job], n_prefixed: int, output: Tensor) -> None:
    """Add each kept piece's share to its word's vector.

    Each window's part of a word is rounded alone, whether or not the next is in the same batch.
    """
    columns, first_row = [], n_prefixed
    for number, (_, length, window, wordpieces, first_word) in enumerate(jobs):
        kept = slice(*np.searchsorted(wordpieces.pieces, [window.keep_start, window.keep_end]))
        words, at = wordpieces.words[kept], wordpieces.pieces[kept] + first_row - window.start
        columns.append([at, wordpieces.counts[words], words + first_word + number * len(output)])
        first_row += length
    table = np.concatenate(columns, axis=1)
    parts, table[2] = np.unique(table[2], return_inverse=True)
    rows, counts, owners = torch.from_numpy(table).to(states.device)
    targets = torch.from_numpy(parts % len(output)).to(states.device)
    shares = states.index_select(0, rows) / counts[:, None, None]
    totals = shares.new_zeros(len(parts), *shares.shape[1:]).index_add_(0, owners, shares)
    output.index_add_(0, targets, totals.to(output.dtype))


def _batches(jobs: Sequence[_Job], max_pieces: int) -> Iterator[list[_Job]]:
    batch: list[_Job] = []
    total = 0
    for job in jobs:
        if batch and total + job.length > max_pieces:
            yield batch
            batch, total = [], 0
        batch.append(job)
        total += job.length
    if batch:
        yield batch
