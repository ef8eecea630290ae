"""Training an encoder together with its heads, after which it is frozen.

With a rank this adapts a large encoder. Without, it trains a small one whole, as in distilling.
"""

import hashlib
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from random import Random

import torch
from thinc.api import Config, fix_random_seed
from tqdm import tqdm

from .callbacks import make_resumable
from .corpus import read_documents
from .damage import damaged
from .learner import Learner, Lesson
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

    @cache
    def lesson(name: str, number: int, damage: bool) -> Lesson:
        document = corpora[name][number]
        return learner.lesson(damaged(document, Random(number)) if damage else document)

    # A run may be made longer or shorter while it is unfinished.
    run = [config["components"], settings | {"phases": None, "eval_frequency": None}]
    run += [(d.text, d.tree.edus, d.tree.branches) for each in corpora.values() for d in each]
    digest = hashlib.sha256(repr(run).encode()).hexdigest()
    snapshot = Snapshot(output / "unfinished.safetensors", digest, learner.optimizer)
    done, saved = snapshot.restore(), time.monotonic()
    progress = tqdm(batches[done:], initial=done, total=len(batches), mininterval=2, unit="step")
    with _threads(learner.device) as threads:
        for step, draws in enumerate(progress, done + 1):
            lessons = [lesson(*draw) for draw in draws]
            share = (step - 0.5) / len(batches)
            losses = learner.update(lessons, min(share / _WARM_UP, 1 - share), threads)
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
