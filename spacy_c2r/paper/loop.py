"""Training one head on inputs that are prepared once, so that an epoch costs only its network."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from pathlib import Path
from time import monotonic
from typing import Any

import torch
from torch import Tensor

from ..networks.parser import Parser
from ..networks.units import Units
from ..training.snapshot import Snapshot

_SECONDS_BETWEEN_SNAPSHOTS = 15
# Settings of `spacy train` that this loop lacks.
_ABSENT = (
    "training.max_steps",
    "training.patience",
    "training.optimizer.L2",
    "training.optimizer.grad_clip",
    "training.optimizer.use_averages",
    "training.optimizer.learn_rate.@schedules",
    "training.batcher.size.@schedules",
)


@dataclass(frozen=True)
class Stopping:
    """When a run ends ahead of its schedule, which these leave as it is."""

    stop_after: float = inf
    time_limit: float = inf
    patience: float = inf
    min_epochs: int = 0

    def is_due(self, curve: Sequence[float], seconds: float) -> bool:
        if not curve:
            return False
        is_flat = len(curve) >= self.min_epochs and len(curve) - best_epoch(curve) >= self.patience
        return is_flat or len(curve) >= self.stop_after or seconds >= self.time_limit


def best_epoch(curve: Sequence[float]) -> int:
    """Counted from 1. Of equals, the last."""
    return len(curve) - list(reversed(curve)).index(max(curve))


def check_settings(settings: Mapping[str, Any]) -> None:
    if absent := [key for key in _ABSENT if settings.get(key)]:
        raise ValueError(
            f"the experiment trains with plain Adam for whole epochs, so it cannot follow "
            f"{', '.join(absent)}. Leave that out, or train the config with `spacy train`."
        )
    for key in ("training.max_epochs", "training.batcher.size"):
        if settings[key] < 1:
            raise ValueError(f"{key} must be 1 or more, not {settings[key]}")


def fit(
    network: Any,
    pairs: Sequence[tuple[Units, Any]],
    score: Callable[[], float],
    settings: Mapping[str, Any],
    path: Path,
    is_due: Callable[[Sequence[float]], bool],
) -> list[float]:
    """Leave `network` with its best epoch's weights, and give each epoch's dev score.

    It continues from the snapshot at `path`, and leaves one there.
    """
    n_epochs, weights = settings["training.max_epochs"], list(network.parameters())
    rate, *betas, eps = (
        settings[f"training.optimizer.{name}"] for name in ("learn_rate", "beta1", "beta2", "eps")
    )
    optimizer = torch.optim.Adam(weights, rate, (betas[0], betas[1]), eps, fused=True)
    best = [weight.detach().clone() for weight in weights]
    scores = torch.zeros(n_epochs, dtype=torch.float64)
    snapshot = Snapshot(path, repr(sorted(settings.items())), optimizer)
    snapshot.weights += [*best, scores]
    curve, saved = scores[: snapshot.restore()].tolist(), monotonic()
    while (epoch := len(curve)) < n_epochs and not is_due(curve):
        started = monotonic()
        if isinstance(network, Parser):
            network.set_epoch(epoch)
        # Seeded afresh, so that a run that continues draws what an unbroken one would.
        random.seed(f"{settings['training.seed']} {epoch}")
        torch.manual_seed(random.getrandbits(63))
        loss = _train_epoch(network, pairs, settings["training.batcher.size"], optimizer)
        with torch.no_grad():
            curve.append(score())
        scores[epoch] = curve[-1]
        if best_epoch(curve) == len(curve):
            _copy(weights, best)
        progress = f"epoch {len(curve)}/{n_epochs}, loss {loss:.3f}, dev {100 * curve[-1]:.1f}"
        print(f"{path.parent.name}: {progress}, {monotonic() - started:.1f} s", flush=True)
        if monotonic() - saved >= _SECONDS_BETWEEN_SNAPSHOTS:
            snapshot.save(len(curve))
            saved = monotonic()
    snapshot.save(len(curve))
    _copy(best, weights)
    return curve


def _train_epoch(
    network: Any, pairs: Sequence[tuple[Units, Any]], size: int, optimizer: torch.optim.Optimizer
) -> float:
    """The mean loss, which is read from the device only at the end."""
    network.train()
    shuffled, losses = random.sample(pairs, len(pairs)), []
    for first in range(0, len(shuffled), size):
        loss = network.loss(*zip(*shuffled[first : first + size], strict=True))
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.detach())
    network.eval()
    return torch.stack(losses).mean().item()


def _copy(sources: Sequence[Tensor], targets: Sequence[Tensor]) -> None:
    for source, target in zip(sources, targets, strict=True):
        target.detach().copy_(source.detach())
