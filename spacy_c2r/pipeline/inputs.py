"""Turning a Doc's annotations into the units that the networks read."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from spacy.tokens import Doc
from torch import Tensor

from ..discourse import Sentence
from ..discourse.offsets import Range
from ..networks.units import PARAGRAPH, SENTENCE, Units
from .storage import sentences_of
from .words import Words


def tensor(array: np.ndarray, device: torch.device) -> Tensor:
    # Arrays from a deserialised Doc are read-only, which torch warns of.
    return torch.from_numpy(np.require(array, requirements="W")).to(device)


def word_breaks(words: Words, sentences: Iterable[Range], paragraphs: Iterable[int]) -> np.ndarray:
    """The kind of break before each word."""
    breaks = np.zeros(len(words.tokens), np.int64)
    breaks[words.containing(sentence.start for sentence in sentences)] = SENTENCE
    breaks[words.containing(paragraphs)] = PARAGRAPH
    return breaks


def make_units(vectors: Tensor, words: Words, breaks: np.ndarray, ranges: Sequence[Range]) -> Units:
    """A word that a range's edge falls inside counts on both sides of it."""
    starts = words.containing(item.start for item in ranges)
    ends = words.containing(item.end - 1 for item in ranges) + 1
    arrays = starts, ends, breaks[starts]
    return Units(vectors, *(tensor(array, vectors.device) for array in arrays))


def require_sentences(doc: Doc, reader: str) -> list[Sentence]:
    if not doc.has_annotation("SENT_START") and len(doc) > 1:
        raise ValueError(
            f"`{reader}` needs sentence boundaries. Enable `edu_segmenter`, or put another "
            "component that sets them, such as `sentencizer`, before it."
        )
    return sentences_of(doc)
