"""Word vectors on disk, one file a document, so that training encodes each document once."""

import hashlib
import os
import tempfile
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .passage import Passage

Vectors = NDArray[np.float16]


class VectorCache:
    """A file is the vectors' bytes and their checksum, and appears whole or not at all."""

    def __init__(self, folder: Path):
        self.folder = folder
        self._verified: set[Path] = set()

    def get(self, passage: Passage, shape: tuple[int, ...]) -> Vectors | None:
        path = self._path(passage)
        if not path.is_file() or path.stat().st_size != 2 * np.prod(shape) + 4:
            return None
        content = np.asarray(np.memmap(path, np.uint8, mode="c"))
        if path not in self._verified:
            if _checksum(content[:-4]) != content[-4:].tobytes():
                return None
            self._verified.add(path)
        return content[:-4].view(np.float16).reshape(shape)

    def put(self, passage: Passage, vectors: Vectors) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            draft = Path(scratch, "vectors")
            draft.write_bytes(vectors.tobytes() + _checksum(vectors))
            draft.replace(self._path(passage))

    def _path(self, passage: Passage) -> Path:
        return self.folder / hashlib.sha256(repr(passage[:3]).encode()).hexdigest()


def _checksum(content: np.ndarray) -> bytes:
    return zlib.crc32(content.data).to_bytes(4)


def default_folder() -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(home, "spacy_c2r", "vectors")
