"""The `[joint]` section of a config: what an encoder learns from, in which order, and how fast."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

Draw = tuple[str, int, bool]  # a corpus, one of its documents, and whether to damage it


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """docs/training.md describes each setting."""

    gold: Mapping[str, str]
    labelled: Mapping[str, str]
    dev: Mapping[str, str]
    phases: Sequence[Mapping[str, Any]]
    loss_weights: Mapping[str, float]
    rank: int | None
    n_layers: int | None
    dropout: float
    damage: float
    encoder_rate: float
    head_rate: float
    batch_size: int
    eval_frequency: int
    seed: int

    def batches(self, sizes: Mapping[str, int]) -> list[list[Draw]]:
        """Every step's documents. Each corpus is used up before any of it comes again."""
        rng = Random(self.seed)
        streams = {name: _epochs(size, Random(rng.random())) for name, size in sizes.items()}
        batches = []
        for phase in self.phases:
            shares = {name: share for name, share in phase["mix"].items() if share}
            if empty := [name for name in shares if not sizes.get(name)]:
                raise ValueError(
                    f"a phase draws on the corpus {empty[0]!r}, which has no documents"
                )
            for _ in range(phase["steps"]):
                names = rng.choices([*shares], [*shares.values()], k=self.batch_size)
                batches.append([(n, next(streams[n]), rng.random() < self.damage) for n in names])
        return batches


def _epochs(size: int, rng: Random) -> Iterator[int]:
    while True:
        yield from rng.sample(range(size), size)
