"""The shared, frozen encoder of a pipeline."""

import os
import threading
from collections.abc import Sequence
from functools import cache, cached_property
from multiprocessing.context import get_spawning_popen
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from ..kernels import onednn
from ..kernels.packed import fastest_dtype
from .alphabet import Alphabet
from .bert import is_bert
from .cache import VectorCache
from .learned import Settings, load_encoder
from .model import Encoder
from .passage import Passage
from .t5 import is_t5

PRECISIONS = ("auto", "float32", "bfloat16", "int8")
_LOADING = threading.RLock()


class FrozenEncoder:
    """An Encoder that loads on first use. `learned` is its adapter or its own weights, if any."""

    def __init__(self, settings: Settings, device: torch.device, learned: bytes = b""):
        if settings.precision not in PRECISIONS:
            raise ValueError(f"precision is {settings.precision!r}, not one of {PRECISIONS}")
        if settings.window % 8 or settings.window <= 2 * settings.context + 4:
            raise ValueError("window must be a multiple of 8, and over twice the context")
        if settings.precision == "int8" and not onednn.supports(torch.int8, device):
            raise ValueError("precision int8 runs only on an x86 processor with oneDNN. Use auto.")
        self.settings, self.device, self.learned = settings, device, learned
        self._loaded: Encoder | None = None
        self._cache: VectorCache | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        # Packed weights cannot be pickled; a spawned process loads its own.
        build = _in_spawned if get_spawning_popen() else FrozenEncoder
        return build, (self.settings, self.device, self.learned)

    @property
    def shape(self) -> tuple[int, int]:
        """The number of layers exposed, and their width."""
        return len(self.settings.layers), self._load().width

    @property
    def dtype(self) -> torch.dtype:
        return self._load().dtype

    @cached_property
    def alphabet(self) -> Alphabet:
        return Alphabet(self._load().tokenizer)

    @property
    def signature(self) -> str:
        """Equal for encoders that give the same vectors, up to rounding."""
        loaded = self._load()
        layers = "+".join(map(str, loaded.stack.layers))
        return f"{loaded.fingerprint}-{layers}-{self.settings.window}-{self.settings.context}"

    def use_cache(self, folder: Path) -> None:
        precision = str(self.dtype).removeprefix("torch.")
        self._cache = VectorCache(folder / f"{self.signature}-{precision}")

    def encode(self, passages: Sequence[Passage]) -> list[Tensor]:
        """Vectors (n_words, n_layers, width) for each passage. Unless cached, on the device."""
        if self._cache is None:
            return self._encode(passages)
        encoded = []
        for passage in passages:
            vectors = self._cache.get(passage, (len(passage.starts), *self.shape))
            if vectors is None:
                vectors = self._encode([passage])[0].numpy(force=True)
                self._cache.put(passage, vectors)
            encoded.append(torch.from_numpy(vectors))
        return encoded

    @torch.inference_mode()
    def _encode(self, passages: Sequence[Passage]) -> list[Tensor]:
        # Packing takes seconds, which a run that finds everything in the cache is spared.
        with _LOADING:
            if not (encoder := self._load()).is_packed:
                encoder.to(self.device).pack()
        return encoder(passages)

    def _load(self) -> Encoder:
        with _LOADING:
            if self._loaded is None:
                _guard_forks()
                encoder = load_encoder(self.settings, self.learned)
                encoder.dtype = _dtype(self.settings.precision, encoder, self.device)
                self._loaded = encoder
            return self._loaded


@cache
def _guard_forks() -> None:
    # OpenMP's threads do not survive a fork, and a child that waits for them hangs.
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def _in_spawned(*arguments: Any) -> FrozenEncoder:
    # As after a fork: otherwise each of `nlp.pipe`'s processes would take every core.
    torch.set_num_threads(1)
    return FrozenEncoder(*arguments)


def _dtype(precision: str, encoder: Encoder, device: torch.device) -> torch.dtype:
    if precision != "auto":
        return getattr(torch, precision)
    dtype = fastest_dtype(device)
    # Only these are known to keep their accuracy in eight bits.
    is_known = is_t5(encoder.config) or is_bert(encoder.config)
    return torch.float32 if dtype == torch.int8 and not is_known else dtype
