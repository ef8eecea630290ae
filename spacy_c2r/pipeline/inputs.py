"""Turning a Doc's annotations into the units that the networks read."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from thinc.api import xp2torch
from torch import Tensor

from ..discourse import Sentence
from ..discourse.offsets import Range
from ..networks.units import PARAGRAPH, SENTENCE, Units
from ..views.sentences import guess_sentences
from .sentence_starts import sentences_of
from .storage import read
from .words import Words


def tensor(array: Any, device: torch.device) -> Tensor:
    """From NumPy, or from CuPy without leaving the GPU."""
    if not isinstance(array, np.ndarray):
        return xp2torch(array, device=device)
    # Arrays from a deserialised Doc are read-only, which torch warns of.
    return torch.from_numpy(np.require(array, requirements="W")).to(device)


def word_breaks(words: Words, sentences: Iterable[Range], paragraphs: Iterable[int]) -> np.ndarray:
    """The kind of break before each word."""
    breaks = np.zeros(len(words.tokens), np.int64)
    breaks[words.mask(sentence.start for sentence in sentences)] = SENTENCE
    breaks[words.mask(paragraphs)] = PARAGRAPH
    return breaks


def make_units(vectors: Tensor, words: Words, breaks: np.ndarray, ranges: Sequence[Range]) -> Units:
    """A word that a range's edge falls inside counts on both sides of it.

    A given range of mere filler borrows the next word, or the last.
    """
    starts = words.containing(item.start for item in ranges).clip(max=len(breaks) - 1)
    ends = np.searchsorted(words.starts, [item.end for item in ranges]).clip(min=starts + 1)
    arrays = starts, ends, breaks[starts]
    return Units(vectors, *(tensor(array, vectors.device) for array in arrays))


def require_sentences(doc: Doc, reader: str) -> list[Sentence]:
    if not doc.has_annotation("SENT_START") and len(doc) > 1:
        raise ValueError(
            f"`{reader}` needs sentence boundaries. Enable `edu_segmenter`, or put another "
            "component that sets them, such as `sentencizer`, before it."
        )
    return sentences_of(doc)


def gold_sentences(reference: Doc) -> Sequence[Sentence]:
    """A treebank marks no sentences, so there they are guessed."""
    if reference.has_annotation("SENT_START"):
        return sentences_of(reference)
    return guess_sentences(read(reference))
