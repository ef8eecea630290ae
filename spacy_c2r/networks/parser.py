"""The top-down RST parser. Its sublayers are chosen in the config."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from . import decoding, oracle
from .content import ContentInput
from .decoding import Decision, Span
from .layers import LayerMix, average
from .oracle import NO_LABEL, GoldNode
from .spans import Spans
from .units import SENTENCE, Batch, Units, hide_paragraphs

Builder = Callable[..., Any]
_MAX_CROP = 30
_MAX_CANDIDATES = 8192


@dataclass(frozen=True)
class Objective:
    """How the parser trains; docs/training.md describes each setting."""

    length_penalty: float | None
    oracle_rate: float
    oracle_from_epoch: int
    label_smoothing: float
    paragraph_dropout: float
    subtrees: int


@dataclass
class PartlyParsed(Units):
    """EDUs of which some runs, `subtrees`, are joined already."""

    subtrees: Sequence[Span] = ()


class Parser(nn.Module):
    """An ensemble of `members` over one layer mix and one content branch."""

    def __init__(
        self,
        *,
        n_layers: int,
        in_width: int,
        n_labels: int,
        profiler: dict[str, Any] | None,
        pooling: Builder,
        content: Builder | None,
        context: Builder,
        splitter: Builder,
        objective: Objective,
        members: int,
        threshold: float,
        temperature: float,
        role_weight: float,
        nuclearities: Sequence[int] = (),  # each label's, as in NUCLEARITY_ONLY
    ):
        super().__init__()
        self.nuclearities = nuclearities
        self.objective, self.threshold, self.epoch = objective, threshold, 0
        self.temperature, self.role_weight = temperature, role_weight
        self.mix = LayerMix(n_layers, in_width)
        self.content: ContentInput | None = content(profiler) if content else None
        content_width = self.content.width if self.content else 0
        poolings = [pooling(in_width) for _ in range(members)]
        self.poolings: Any = nn.ModuleList(poolings)
        self.contexts: Any = nn.ModuleList(context(p.width + content_width) for p in poolings)
        self.splitters: Any = nn.ModuleList(splitter(c.width, n_labels) for c in self.contexts)
        self.set_epoch(0)

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch
        if self.content:
            self.content.set_epoch(epoch)

    def forward(self, batch: Batch) -> list[Any]:
        """What each member's splitter needs to score any span of the batch."""
        words = self.poolings[0].gather(self.mix(batch.vectors), batch)
        content = [self.content(batch)] if self.content else []
        prepared = []
        for pool, context, splitter in zip(
            self.poolings, self.contexts, self.splitters, strict=True
        ):
            edus = torch.cat([pool(words, batch), *content], dim=1)
            prepared.append(splitter.prepare(context(edus, batch), batch))
        return prepared

    def loss(self, documents: Sequence[Units], trees: Sequence[Sequence[GoldNode]]) -> Tensor:
        objective = self.objective
        documents, trees = _with_subtrees(documents, trees, objective.subtrees)
        batch = Batch(hide_paragraphs(documents, objective.paragraph_dropout, SENTENCE))
        prepared = self(batch)
        offsets = batch.units.offsets.tolist()
        nodes = [node.shifted(by) for tree, by in zip(trees, offsets, strict=True) for node in tree]
        if objective.oracle_rate and self.epoch >= objective.oracle_from_epoch:
            own_splits = partial(self._own_splits, batch, prepared, random.randrange(len(prepared)))
            nodes = oracle.explore(nodes, own_splits, objective.oracle_rate)

        starts, splits, ends, labels = batch.starts.new_tensor(nodes).T
        spans = Spans(batch, starts, ends)
        gold = spans.candidates.offsets + splits - starts - 1
        penalty = objective.length_penalty
        weights = 1.0 if penalty is None else 1 + (ends - starts) ** penalty
        total = torch.zeros((), device=starts.device)
        for splitter, states in zip(self.splitters, prepared, strict=True):
            read = splitter.read(states, spans)
            split_losses = splitter.split_losses(splitter.split_logits(read, spans), spans, gold)
            label_logits = splitter.label_logits(read, spans, splits)
            total = total + (weights * split_losses).mean()
            total = total + self._label_loss(label_logits, labels)
        return total

    def _label_loss(self, logits: Tensor, labels: Tensor) -> Tensor:
        total = functional.cross_entropy(
            logits,
            labels.clamp(min=NO_LABEL),
            ignore_index=NO_LABEL,
            reduction="sum",
            label_smoothing=self.objective.label_smoothing,
        )
        if self.nuclearities:
            is_wrong = labels[:, None] != labels.new_tensor(self.nuclearities)
            right = logits.masked_fill(is_wrong & (labels[:, None] < NO_LABEL), -torch.inf)
            total = total + (logits.logsumexp(dim=1) - right.logsumexp(dim=1)).sum()
        return total / (labels != NO_LABEL).sum()

    def decode(
        self, documents: Sequence[Units], roles: Sequence[Sequence[int]]
    ) -> list[list[Decision]]:
        """Each document's nodes, less those inside its given subtrees."""
        if all(len(units.starts) == 1 for units in documents):
            return [[] for _ in documents]
        batch = Batch(documents)
        members, leaves = list(zip(self.splitters, self(batch), strict=True)), _Leaves(batch)
        trees = decoding.decode(
            leaves.roots,
            partial(self._split_logits, leaves, members),
            partial(self._label_probabilities, leaves, members),
            roles,
            self.threshold,
            self.role_weight,
        )
        edus, offsets = leaves.edges.tolist(), batch.units.offsets.tolist()
        return [
            [
                Decision(edus[d.start] - by, edus[d.split] - by, edus[d.end] - by, *d[3:])
                for d in tree
            ]
            for tree, by in zip(trees, offsets, strict=True)
        ]

    @torch.no_grad()
    def _own_splits(
        self, batch: Batch, prepared: list[Any], member: int, extents: list[Span]
    ) -> list[int]:
        spans = Spans(batch, *batch.starts.new_tensor(extents).T)
        splitter = self.splitters[member]
        logits = splitter.split_logits(splitter.read(prepared[member], spans), spans)
        return (spans.starts + 1 + spans.candidates.argmax(logits)).tolist()

    def _split_logits(self, leaves: _Leaves, members: list[Any], extents: np.ndarray) -> np.ndarray:
        extents = leaves.edges[extents]
        # Scoring in portions keeps the candidates' hidden layer in the processor's cache.
        portions = (extents[:, 1] - extents[:, 0]).cumsum() // _MAX_CANDIDATES
        results = []
        for portion in np.split(extents, np.flatnonzero(np.diff(portions)) + 1):
            spans = Spans(leaves.batch, *leaves.columns(portion))
            logits = average(
                splitter.split_logits(splitter.read(states, spans), spans)
                for splitter, states in members
            )
            results.append(logits[leaves.opens[spans.candidates.rows]])
        return torch.cat(results).numpy(force=True) / self.temperature

    def _label_probabilities(
        self, leaves: _Leaves, members: list[Any], edges: np.ndarray
    ) -> np.ndarray:
        results = []
        for first in range(0, len(edges), _MAX_CANDIDATES):
            starts, splits, ends = leaves.columns(
                leaves.edges[edges[first : first + _MAX_CANDIDATES]]
            )
            spans = Spans(leaves.batch, starts, ends)
            logits = average(
                splitter.label_logits(splitter.read(states, spans), spans, splits)
                for splitter, states in members
            )
            results.append(logits.softmax(dim=1))
        return torch.cat(results).numpy(force=True)


class _Leaves:
    """What the decoder joins, numbered through a batch: the given subtrees and the other EDUs."""

    def __init__(self, batch: Batch):
        opens, self.roots = [], []
        n_leaves = 0
        for units in batch.documents:
            own = [True] * len(units.starts)
            for start, end in units.subtrees if isinstance(units, PartlyParsed) else ():
                own[start + 1 : end] = [False] * (end - start - 1)
            self.roots.append((n_leaves, n_leaves := n_leaves + sum(own)))
            opens += own
        self.batch = batch
        self.opens = torch.tensor(opens, device=batch.starts.device)
        self.edges = np.flatnonzero([*opens, True])  # the EDU at which each leaf starts

    def columns(self, rows: np.ndarray) -> tuple[Tensor, ...]:
        return torch.from_numpy(rows.T.copy()).to(self.opens.device).unbind()


def _with_subtrees(
    documents: Sequence[Units], trees: Sequence[Sequence[GoldNode]], count: int
) -> tuple[list[Units], list[Sequence[GoldNode]]]:
    """Add small subtrees as documents of their own, since users also bring short texts."""
    all_documents, all_trees = list(documents), list(trees)
    for units, tree in zip(documents, trees, strict=True):
        standalone = [*(units.breaks >= SENTENCE).tolist(), True]
        tops = [
            node
            for node in tree
            if node.end - node.start <= _MAX_CROP
            and standalone[node.start]
            and standalone[node.end]
        ]
        for start, _, end, _ in random.sample(tops, min(count, len(tops))):
            all_documents.append(units.crop(start, end))
            all_trees.append([n.shifted(-start) for n in tree if start <= n.start < n.end <= end])
    return all_documents, all_trees
