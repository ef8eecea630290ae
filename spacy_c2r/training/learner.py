"""One step of training an encoder together with its heads."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.util import load_model_from_config
from thinc.api import Config
from torch import nn
from torch.nn.utils import clip_grad_norm_

from ..discourse import Document
from ..encoder import learned
from ..encoder.frozen import FrozenEncoder
from ..encoder.model import Encoder
from ..encoder.passage import Passage
from ..kernels.packed import fastest_dtype
from ..networks.units import Units
from ..pipeline.architectures.encoder import encoders_before, set_word_vectors
from ..pipeline.base import HeadPipe
from ..pipeline.parser import RstParser
from ..pipeline.words import Words, passage
from .callbacks import use_cache
from .corpus import make_example
from .evaluation import evaluate, headline
from .recipe import Recipe


class Lesson(NamedTuple):
    """A document's text, and for each head that it teaches, units with no vectors and a target."""

    passage: Passage
    pairs: dict[str, tuple[Units, Any]]


class Learner:
    """A pipeline whose heads read a copy of its encoder that can learn, if any layer is to."""

    def __init__(self, config: Config, recipe: Recipe, gold: Sequence[Document]):
        self.recipe = recipe
        self.nlp = nlp = load_model_from_config(config, auto_fill=True)
        if recipe.n_layers == 0:
            use_cache(nlp, None)
        examples = [make_example(nlp, document, ["tokens"]) for document in gold]
        nlp.initialize(lambda: examples)
        self.heads = {name: pipe for name, pipe in nlp.pipeline if isinstance(pipe, HeadPipe)}
        [self.model] = encoders_before(nlp)
        frozen = self.model.attrs["encoder"]
        self.device = frozen.device
        self.encoder = _unfrozen(frozen, recipe) if recipe.n_layers != 0 else None

        networks = [self.encoder or nn.Identity()]
        networks += [pipe.head.network for pipe in self.heads.values()]
        self.parts = [[w for w in each.parameters() if w.requires_grad] for each in networks]
        # A whole matrix moves in proportion to its size, which in T5 varies a hundredfold.
        groups: list[dict[str, Any]] = [
            {"params": [weight], "peak": recipe.encoder_rate * _size(weight), "weight_decay": 0.0}
            for weight in self.parts[0]
        ]
        if recipe.rank:
            groups = [{"params": self.parts[0], "peak": recipe.encoder_rate}]
        groups += [{"params": part, "peak": recipe.head_rate} for part in self.parts[1:]]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.05, fused=True)
        self._losses: dict[str, float] = {}

    def lesson(self, document: Document) -> Lesson:
        example = make_example(self.nlp, document, ["tokens"])
        doc = example.predicted
        words, pairs = Words.of(doc), {}
        # A component finds its units by way of frozen vectors, which are swapped at each step.
        placeholder: Any = np.empty((len(words.tokens), 0, 0), np.float16)
        for name, pipe in self.heads.items():
            set_word_vectors(doc, pipe.cfg["encoder"], placeholder)
            if len(placeholder) and (pair := pipe.training_pair(example, words)):
                pairs[name] = pair
        return Lesson(passage(doc), pairs)

    def update(
        self, lessons: Sequence[Lesson], rate: float, threads: ThreadPoolExecutor
    ) -> Mapping[str, float]:
        """One step, at this share of the peak learning rates. Gives running means of the losses."""
        for pipe in self.heads.values():
            pipe.head.network.train()
        self._share_content()
        longest_first = sorted(lessons, key=lambda lesson: -len(lesson.passage.text))
        shares = [[each] for each in longest_first] if self.device.type == "cpu" else [lessons]
        for losses in threads.map(self._backpropagate, shares):
            for name, loss in losses.items():
                self._losses[name] = 0.99 * self._losses.get(name, loss) + 0.01 * loss
        for part in filter(None, self.parts):
            clip_grad_norm_(part, len(lessons), foreach=True)
        for group in self.optimizer.param_groups:
            group["lr"] = rate * group["peak"]
        self.optimizer.step()
        self.optimizer.zero_grad()
        return self._losses

    def scores(self, dev: Sequence[Sequence[Document]]) -> str:
        """Put what was learned, rounded as it ships, into the pipeline, and score that."""
        if self.encoder:
            self.model.from_bytes(learned.dumps(self.encoder))
        signature = self.model.attrs["encoder"].signature
        self._share_content()
        for pipe in self.heads.values():
            pipe.head.network.eval()
            pipe.cfg |= {key: signature for key in pipe.cfg if key.endswith("encoder")}
        return ", ".join(headline(evaluate(self.nlp, documents)) for documents in dev)

    def _share_content(self) -> None:
        """The parser's content branch follows the profiler's, and does not learn from trees."""
        for pipe in self.heads.values():
            if isinstance(pipe, RstParser):
                pipe.after_build(self.nlp)

    def _backpropagate(self, lessons: Sequence[Lesson]) -> dict[str, float]:
        encode = self.encoder or self.model.attrs["encoder"].encode
        encoded = [each.to(self.device) for each in encode([lesson.passage for lesson in lessons])]
        losses, terms = {}, []
        for name, pipe in self.heads.items():
            pairs = [
                (replace(pair[0], vectors=vectors, content_vectors=None), pair[1])
                for lesson, vectors in zip(lessons, encoded, strict=True)
                if (pair := lesson.pairs.get(name))
            ]
            if pairs:
                losses[name] = pipe.head.network.loss(*zip(*pairs, strict=True))
                terms.append(self.recipe.loss_weights[name] * len(pairs) * losses[name])
        if terms:
            torch.stack(terms).sum().backward()
        return {name: loss.item() for name, loss in losses.items()}


def _unfrozen(frozen: FrozenEncoder, recipe: Recipe) -> Encoder:
    encoder = learned.load_encoder(frozen.settings).to(frozen.device)
    if fastest_dtype(frozen.device) == torch.bfloat16 and frozen.settings.precision != "float32":
        encoder.dtype = torch.bfloat16
    encoder.unfreeze(recipe.n_layers, recipe.rank, recipe.dropout)
    return encoder.train()


def _size(weight: torch.Tensor) -> float:
    return max(0.01, float(weight.detach().square().mean().sqrt()))
