"""News discourse profiling: local and global attention, then a classifier."""

import random
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..kernels.dropout import Dropout
from . import chain
from .layers import BiLSTM, LayerMix, Noise, average
from .linear import Linear
from .ragged import log_bucket
from .units import N_BREAKS, SENTENCE, Batch, Units, hide_paragraphs

_ATTENTION_WIDTH = 64
_N_POSITIONS = 12
# Global attention is quadratic, so a longer document attends within blocks of this many units.
_MAX_ATTENDED = 512


class Profiler(nn.Module):
    """An ensemble over one layer mix."""

    def __init__(
        self,
        *,
        n_layers: int,
        in_width: int,
        n_labels: int,
        width: int,
        sentence_lstm: bool,
        members: int,
        dropout: float,
        noise: float,
        paragraph_dropout: float,
        headline_dropout: float,
        transition_weight: float = 0.0,  # a stored parser's copy of these settings may lack it
    ):
        super().__init__()
        self.width, self.n_labels = width, n_labels
        self.paragraph_dropout, self.headline_dropout = paragraph_dropout, headline_dropout
        self.transition_weight = transition_weight
        self.mix = LayerMix(n_layers, in_width)
        self.dropout = Dropout(dropout)
        self.branches = nn.ModuleList(
            ContentBranch(in_width, width, dropout, noise) for _ in range(members)
        )
        self.classifiers = nn.ModuleList(
            _Classifier(width, n_labels, sentence_lstm, dropout) for _ in range(members)
        )

    def embed(self, vectors: Sequence[Tensor], batch: Batch) -> list[Tensor]:
        """Each member's mixed embeddings (n_units, width)."""
        words = self.dropout(self.mix(vectors))
        return [branch(words, batch) for branch in self.branches]

    def forward(self, vectors: Sequence[Tensor], batch: Batch) -> list[Tensor]:
        embeddings = self.embed(vectors, batch)
        return [
            classify(e, batch) for classify, e in zip(self.classifiers, embeddings, strict=True)
        ]

    def loss(self, documents: Sequence[Units], targets: Sequence[Tensor]) -> Tensor:
        """A target is each sentence's label, with -1 where it has none."""
        documents, targets = list(documents), list(targets)
        for index, labels in enumerate(targets):
            # Otherwise a text with no headline would have its lead taken for one.
            if self.headline_dropout and labels[0] < 0 and random.random() < self.headline_dropout:
                documents[index], targets[index] = documents[index].crop(1, len(labels)), labels[1:]
        batch = Batch(hide_paragraphs(documents, self.paragraph_dropout, SENTENCE))
        gold = torch.cat(targets)
        losses = [
            functional.cross_entropy(logits, gold, ignore_index=-1, reduction="sum")
            for logits in self(batch.vectors, batch)
        ]
        return torch.stack(losses).sum() / len(gold)

    def decode(
        self, documents: Sequence[Units], transitions: Sequence[Sequence[int]] = ()
    ) -> list[tuple[Tensor, Tensor]]:
        """Each document's labels and their probabilities.

        `transitions` counts how often each label (row) came before each other in training.
        """
        batch = Batch(documents)
        probabilities = average(self(batch.vectors, batch)).softmax(dim=1).cpu().double()
        parts: Iterable[Tensor] = probabilities.split(batch.sizes)
        if transitions and self.transition_weight:
            potentials = (
                chain.affinities(probabilities.new_tensor(transitions)) ** self.transition_weight
            )
            parts = (chain.marginals(part, potentials) for part in parts)
        return [(part.argmax(dim=1), part.amax(dim=1)) for part in parts]


class ContentBranch(nn.Module):
    """Attention over each unit's words, plus attention over the document's units."""

    def __init__(self, in_width: int, width: int, dropout: float, noise: float):
        super().__init__()
        self.project = Linear(in_width, width)
        self.local_hidden = Linear(width, _ATTENTION_WIDTH)
        self.local_score = Linear(_ATTENTION_WIDTH, 1, bias=False)
        self.noise = Noise(noise)
        self.norm = nn.LayerNorm(width)
        self.global_heads = Linear(width, 2 * _ATTENTION_WIDTH + width)
        self.dropout = Dropout(dropout)

    def forward(self, words: Tensor, batch: Batch) -> Tensor:
        states = self.project(words).relu().index_select(0, batch.words.rows)
        scores = self.local_score(self.local_hidden(states).tanh())[:, 0]
        local = self.norm(batch.words.sum(batch.words.log_softmax(scores).exp()[:, None] * states))
        local = self.noise(local)
        heads = self.global_heads(self.dropout(local))
        attended = [
            _attend(block)
            for document in heads.split(batch.sizes)
            for block in document.chunk(-(-len(document) // _MAX_ATTENDED))
        ]
        return local + torch.cat(attended)


def _attend(heads: Tensor) -> Tensor:
    queries, keys, values = heads.tensor_split([_ATTENTION_WIDTH, 2 * _ATTENTION_WIDTH], dim=1)
    return (queries @ keys.T / _ATTENTION_WIDTH**0.5).softmax(dim=1) @ values


class _Classifier(nn.Module):
    def __init__(self, width: int, n_labels: int, sentence_lstm: bool, dropout: float):
        super().__init__()
        self.context = _SentenceContext(width) if sentence_lstm else None
        self.output = Linear(width, n_labels)
        self.dropout = Dropout(dropout)

    def forward(self, embeddings: Tensor, batch: Batch) -> Tensor:
        if self.context is not None:
            embeddings = self.context(self.dropout(embeddings), batch)
        return self.output(self.dropout(embeddings))


class _SentenceContext(nn.Module):
    def __init__(self, width: int):
        super().__init__()
        self.places = nn.EmbeddingBag(2 * _N_POSITIONS + N_BREAKS, width, mode="sum")
        nn.init.normal_(self.places.weight, std=0.1)
        self.lstm = BiLSTM(width, width)

    def forward(self, embeddings: Tensor, batch: Batch) -> Tensor:
        units = batch.units
        remaining = units.lengths[units.owners] - 1 - units.positions
        places = [
            log_bucket(units.positions, _N_POSITIONS),
            log_bucket(remaining, _N_POSITIONS) + _N_POSITIONS,
            batch.break_before + 2 * _N_POSITIONS,
        ]
        inputs = embeddings + self.places(torch.stack(places, dim=1))
        return inputs + 2 * self.lstm(inputs, batch.packing)
