"""Training an encoder together with its heads, after which it is frozen.

With a rank this adapts a large encoder. Without, it trains a small one whole, as in distilling.
"""

import hashlib
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from spacy.util import load_model_from_config
from thinc.api import Config, fix_random_seed
from torch.nn.utils import clip_grad_norm_
from tqdm import tqdm

from ..discourse import Document
from ..encoder import learned
from ..kernels.packed import fastest_dtype
from ..pipeline.architectures.encoder import encoders_before, set_word_vectors
from ..pipeline.base import HeadPipe
from ..pipeline.parser import RstParser
from ..pipeline.words import Words, passage
from .callbacks import make_resumable
from .corpus import make_example, read_documents
from .damage import damaged
from .evaluation import evaluate, headline
from .recipe import Recipe
from .snapshot import Snapshot

_SECONDS_BETWEEN_SNAPSHOTS = 120
_WARM_UP = 0.04


def train_jointly(config: Config, output: Path) -> None:
    """Write the pipeline to `output`/model-last, continuing an unfinished run there."""
    settings = config.interpolate().pop("joint")
    recipe = Recipe(**settings)
    paths = {**recipe.gold, **recipe.labelled}
    corpora = {name: read_documents(path) for name, path in paths.items() if path}
    dev = [read_documents(path) for path in recipe.dev.values() if path]
    held_out = {document.text for documents in dev for document in documents}
    for name in recipe.labelled.keys() & corpora.keys():
        corpora[name] = [document for document in corpora[name] if document.text not in held_out]
    batches = recipe.batches({name: len(documents) for name, documents in corpora.items()})
    fix_random_seed(recipe.seed)
    gold = [document for name in recipe.gold for document in corpora.get(name, ())]
    learner = Learner(config, recipe, gold)

    # A run may be made longer or shorter while it is unfinished.
    run = [config["components"], settings | {"phases": None, "eval_frequency": None}]
    run += [(d.text, d.tree.edus, d.tree.branches) for each in corpora.values() for d in each]
    digest = hashlib.sha256(repr(run).encode()).hexdigest()
    snapshot = Snapshot(output / "unfinished.safetensors", digest, learner.optimizer)
    done, saved = snapshot.restore(), time.monotonic()
    progress = tqdm(batches[done:], initial=done, total=len(batches), mininterval=2, unit="step")
    with _threads(learner.device) as threads:
        for step, draws in enumerate(progress, done + 1):
            documents = [
                damaged(corpora[name][number], Random(number)) if damage else corpora[name][number]
                for name, number, damage in draws
            ]
            share = (step - 0.5) / len(batches)
            losses = learner.update(documents, min(share / _WARM_UP, 1 - share), threads)
            progress.set_postfix(losses, refresh=False)
            if time.monotonic() - saved > _SECONDS_BETWEEN_SNAPSHOTS:
                snapshot.save(step)
                saved = time.monotonic()
            if step % recipe.eval_frequency == 0 and step < len(batches):
                progress.write(f"step {step}: {learner.scores(dev)}")
    print(f"finished: {learner.scores(dev)}")
    output.mkdir(parents=True, exist_ok=True)
    make_resumable(learner.nlp)
    learner.nlp.to_disk(output / "model-last")
    snapshot.path.unlink(missing_ok=True)


class Learner:
    """A pipeline whose heads read a copy of its encoder that can learn."""

    def __init__(self, config: Config, recipe: Recipe, gold: Sequence[Document]):
        self.recipe = recipe
        self.nlp = nlp = load_model_from_config(config, auto_fill=True)
        nlp.initialize(lambda: (make_example(nlp, document, ["tokens"]) for document in gold))
        self.heads = {name: pipe for name, pipe in nlp.pipeline if isinstance(pipe, HeadPipe)}
        [self.model] = encoders_before(nlp)
        frozen = self.model.attrs["encoder"]
        self.device = frozen.device
        self.encoder = learned.load_encoder(frozen.settings).to(self.device)
        if fastest_dtype(self.device) == torch.bfloat16 and frozen.settings.precision != "float32":
            self.encoder.dtype = torch.bfloat16
        self.encoder.unfreeze(recipe.n_layers, recipe.rank, recipe.dropout)
        self.encoder.train()

        networks = [self.encoder, *(pipe.head.network for pipe in self.heads.values())]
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

    def update(
        self, documents: Sequence[Document], rate: float, threads: ThreadPoolExecutor
    ) -> Mapping[str, float]:
        """One step, at this share of the peak learning rates. Gives running means of the losses."""
        for pipe in self.heads.values():
            pipe.head.network.train()
        self._share_content()
        longest_first = sorted(documents, key=lambda document: -len(document.text))
        for losses in threads.map(self._backpropagate, longest_first):
            for name, loss in losses.items():
                self._losses[name] = 0.99 * self._losses.get(name, loss) + 0.01 * loss
        for part in self.parts:
            clip_grad_norm_(part, len(documents), foreach=True)
        for group in self.optimizer.param_groups:
            group["lr"] = rate * group["peak"]
        self.optimizer.step()
        self.optimizer.zero_grad()
        return self._losses

    def scores(self, dev: Sequence[Sequence[Document]]) -> str:
        """Put what was learned, rounded as it ships, into the pipeline, and score that."""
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

    def _backpropagate(self, document: Document) -> dict[str, float]:
        example = make_example(self.nlp, document, ["tokens"])
        doc = example.predicted
        words, losses = Words.of(doc), {}
        [vectors] = self.encoder([passage(doc)])
        # A component finds its units by way of frozen vectors, which are then swapped.
        placeholder: Any = np.empty((len(vectors), 0, 0), np.float16)
        for name, pipe in self.heads.items():
            set_word_vectors(doc, pipe.cfg["encoder"], placeholder)
            if len(vectors) and (pair := pipe.training_pair(example, words)):
                units = replace(pair[0], vectors=vectors, content_vectors=None)
                losses[name] = pipe.head.network.loss([units], [pair[1]])
        if losses:
            weights = self.recipe.loss_weights
            torch.stack([weights[name] * loss for name, loss in losses.items()]).sum().backward()
        return {name: loss.item() for name, loss in losses.items()}


def _size(weight: torch.Tensor) -> float:
    return max(0.01, float(weight.detach().square().mean().sqrt()))


@contextmanager
def _threads(device: torch.device) -> Iterator[ThreadPoolExecutor]:
    """A document a core, which keeps them busier than sharing out each small product."""

    def prepare() -> None:
        torch.set_num_threads(1)
        # Without this, the backward pass of bfloat16 attention is twenty times slower.
        torch.set_flush_denormal(True)

    n_threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with ThreadPoolExecutor(n_threads if device.type == "cpu" else 1, "", prepare) as threads:
            yield threads
    finally:
        torch.set_num_threads(n_threads)
