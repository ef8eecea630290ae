"""Cutting a document's wordpieces into overlapping windows, and aligning them with its words."""

from itertools import compress, pairwise
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor

from .passage import SEAM, Passage


class Window(NamedTuple):
    """The encoder reads `start` to `end`; vectors are kept from `keep_start` to `keep_end`."""

    start: int
    end: int
    keep_start: int
    keep_end: int


class Group(NamedTuple):
    """Windows that are padded to one length. Both are (n_windows, length)."""

    ids: Tensor
    mask: Tensor


class Wordpieces(NamedTuple):
    """Each word is the sum of its pieces over its count; `words` and `pieces` list those pairs."""

    ids: list[int]
    words: NDArray[np.int64]
    pieces: NDArray[np.int64]
    counts: NDArray[np.int64]


def cut_windows(n_pieces: int, size: int, context: int) -> list[Window]:
    """The fewest equal windows whose kept parts tile the pieces, with `context` at inner edges."""
    stretch = n_pieces - 2 * context
    n_windows = max(1, ceil(stretch / (size - 2 * context)))
    cuts = [context + stretch * index // n_windows for index in range(1, n_windows)]
    return [
        Window(max(0, start - context), min(n_pieces, end + context), start, end)
        for start, end in pairwise([0, *cuts, n_pieces])
    ]


def align(tokenizer: Tokenizer, passage: Passage) -> Wordpieces:
    """Give every word the pieces that overlap it, or the nearest if the tokenizer dropped it."""
    encoding = tokenizer.encode(passage.text, add_special_tokens=False)
    if not encoding.ids:
        encoding = tokenizer.encode("?", add_special_tokens=False)
    ids, offsets = encoding.ids, np.array(encoding.offsets)
    if SEAM in passage.text:
        kept = [passage.text[start:end] != SEAM for start, end in encoding.offsets]
        if any(kept):
            ids, offsets = list(compress(ids, kept)), offsets[kept]
    first = np.searchsorted(offsets[:, 1], passage.starts, side="right").clip(max=len(offsets) - 1)
    counts = (np.searchsorted(offsets[:, 0], passage.ends) - first).clip(min=1)
    words = np.repeat(np.arange(len(counts)), counts)
    pieces = first[words] + np.arange(len(words)) - (counts.cumsum() - counts)[words]
    order = pieces.argsort(kind="stable")
    # The letters of one piece would be alike, so those after its first get half its vector.
    inner = np.array(passage.inner, np.int64)
    counts[inner[first[inner] < (first + counts)[inner - 1]]] *= 2
    return Wordpieces(ids, words[order], pieces[order], counts)


def padded_length(n_pieces: int) -> int:
    """A window is padded by its own length alone, so its vectors do not depend on its batch.

    There are few lengths, since oneDNN keeps a kernel for each shape that it meets.
    """
    return n_pieces + -n_pieces % (8 if n_pieces <= 64 else 16)
