"""The shared, frozen encoder."""

import os
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from multiprocessing.context import get_spawning_popen
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .cache import VectorCache, Vectors
from .checkpoint import Checkpoint, load_checkpoint
from .linear import fastest_dtype, has_onednn, limit_kernel_caches
from .passage import Passage
from .stacks import Stack, build_stack
from .windows import Window, Wordpieces, align, cut_windows

PRECISIONS = ("auto", "float32", "bfloat16", "int8")
# A window is padded by its own length alone, so its vectors do not depend on its batch.
_PAD_TO = 8
_BATCH_PIECES = {"cpu": 640, "cuda": 16384}
_LOADING = threading.RLock()

if hasattr(os, "register_at_fork"):
    # OpenMP's threads do not survive a fork, and a child that waits for them hangs.
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


class Settings(NamedTuple):
    name: str
    revision: str
    layers: tuple[int, ...]
    window: int
    context: int
    precision: str


class FrozenEncoder:
    """Gives each word a unit-variance vector from each chosen layer. Loads on first use."""

    def __init__(self, settings: Settings, device: torch.device):
        if settings.precision not in PRECISIONS:
            raise ValueError(f"precision is {settings.precision!r}, not one of {PRECISIONS}")
        if settings.window % _PAD_TO or settings.window <= 2 * settings.context + 4:
            raise ValueError(f"window must be a multiple of {_PAD_TO}, and over twice the context")
        if settings.precision == "int8" and not has_onednn(device):
            raise ValueError("precision int8 runs only on an x86 processor. Use auto.")
        self.settings, self.device = settings, device
        self._loaded: _LoadedEncoder | None = None
        self._cache: VectorCache | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        # Packed weights cannot be pickled; a spawned process loads its own.
        return _in_spawned if get_spawning_popen() else FrozenEncoder, (self.settings, self.device)

    @property
    def shape(self) -> tuple[int, int]:
        """The number of layers exposed, and their width."""
        return len(self.settings.layers), self._load().width

    @property
    def dtype(self) -> torch.dtype:
        return self._load().dtype

    @property
    def signature(self) -> str:
        """Equal for encoders that give the same vectors, up to rounding."""
        loaded = self._load()
        layers = "+".join(map(str, loaded.layers))
        return f"{loaded.fingerprint}-{layers}-{self.settings.window}-{self.settings.context}"

    def use_cache(self, folder: Path) -> None:
        precision = str(self.dtype).removeprefix("torch.")
        self._cache = VectorCache(folder / f"{self.signature}-{precision}")

    def encode(self, passages: Sequence[Passage]) -> list[Vectors]:
        """An array (n_words, n_layers, width) for each passage."""
        if self._cache is None:
            limit_kernel_caches()
            return self._load().encode(passages)
        encoded = []
        for passage in passages:
            vectors = self._cache.get(passage, (len(passage.starts), *self.shape))
            if vectors is None:
                [vectors] = self._load().encode([passage])
                self._cache.put(passage, vectors)
            encoded.append(vectors)
        return encoded

    def _load(self) -> _LoadedEncoder:
        with _LOADING:
            if self._loaded is None:
                self._loaded = _LoadedEncoder(self.settings, self.device)
            return self._loaded


def _in_spawned(settings: Settings, device: torch.device) -> FrozenEncoder:
    # As after a fork: otherwise each of `nlp.pipe`'s processes would take every core.
    torch.set_num_threads(1)
    return FrozenEncoder(settings, device)


def _dtype(precision: str, family: str, device: torch.device) -> torch.dtype:
    if precision != "auto":
        return getattr(torch, precision)
    dtype = fastest_dtype(device)
    # Only T5 is known to keep its accuracy in eight bits.
    return torch.float32 if dtype == torch.int8 and family != "t5" else dtype


class _Job(NamedTuple):
    ids: list[int]
    window: Window
    wordpieces: Wordpieces
    output: Tensor


class _LoadedEncoder:
    def __init__(self, settings: Settings, device: torch.device):
        checkpoint = load_checkpoint(settings.name, settings.revision, settings.layers)
        config = checkpoint.model.config
        self.settings, self.device = settings, device
        self.dtype = _dtype(settings.precision, config.model_type, device)
        self.tokenizer, self.layers = checkpoint.tokenizer, checkpoint.layers
        self.fingerprint = checkpoint.fingerprint()
        self.width: int = config.hidden_size
        self.pad_id: int = config.pad_token_id or 0
        if settings.window > getattr(config, "max_position_embeddings", settings.window):
            raise ValueError(f"{settings.name} cannot read a window of {settings.window} pieces")
        sample = self.tokenizer.encode("a")
        inner = [index for index, special in enumerate(sample.special_tokens_mask) if not special]
        self.prefix, self.suffix = sample.ids[: inner[0]], sample.ids[inner[-1] + 1 :]
        self._model: Checkpoint | Stack = checkpoint

    @torch.inference_mode()
    def encode(self, passages: Sequence[Passage]) -> list[Vectors]:
        outputs = [
            np.zeros((len(passage.starts), len(self.layers), self.width), np.float16)
            for passage in passages
        ]
        by_length = defaultdict(list)
        for passage, output in zip(passages, outputs, strict=True):
            for job in self._jobs(passage, torch.from_numpy(output)):
                by_length[len(job.ids) + -len(job.ids) % _PAD_TO].append(job)
        for length, jobs in by_length.items():
            size = max(1, _BATCH_PIECES.get(self.device.type, length) // length)
            for start in range(0, len(jobs), size):
                self._run(jobs[start : start + size], length)
        return outputs

    def _jobs(self, passage: Passage, output: Tensor) -> Iterator[_Job]:
        if not passage.starts:
            return
        wordpieces = align(self.tokenizer, passage)
        size = self.settings.window - len(self.prefix) - len(self.suffix)
        for window in cut_windows(len(wordpieces.ids), size, self.settings.context):
            ids = [*self.prefix, *wordpieces.ids[window.start : window.end], *self.suffix]
            yield _Job(ids, window, wordpieces, output)

    def _run(self, jobs: Sequence[_Job], length: int) -> None:
        ids = torch.tensor([job.ids + [self.pad_id] * (length - len(job.ids)) for job in jobs])
        mask = torch.arange(length) < torch.tensor([[len(job.ids)] for job in jobs])
        layers = self._stack()(ids.to(self.device), mask.to(self.device))
        # Raw states would overflow float16.
        states = functional.rms_norm(torch.stack(layers, dim=2), (self.width,)).cpu()
        for (_, window, wordpieces, output), rows in zip(jobs, states, strict=True):
            kept = slice(*np.searchsorted(wordpieces.pieces, [window.keep_start, window.keep_end]))
            words = wordpieces.words[kept]
            if len(words):
                pieces = rows[wordpieces.pieces[kept] - window.start + len(self.prefix)]
                pieces /= torch.from_numpy(wordpieces.counts[words])[:, None, None]
                target = output[words.min() : words.max() + 1]
                sums = target.float().index_add_(0, torch.from_numpy(words - words.min()), pieces)
                target.copy_(sums)

    def _stack(self) -> Stack:
        # Packing takes seconds, which a run that finds everything in the cache is spared.
        with _LOADING:
            if isinstance(self._model, Checkpoint):
                window = self.settings.window
                self._model = build_stack(self._model, window, self.dtype, self.device)
            return self._model
