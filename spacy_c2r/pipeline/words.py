"""A Doc as the networks see it: its words, which are the tokens that are not white space."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import IDX, IS_SPACE, LENGTH
from spacy.tokens import Doc

from ..discourse.offsets import trim
from ..encoder.passage import Passage, typeset

Indices = NDArray[np.int64]


class Words(NamedTuple):
    tokens: Indices
    starts: Indices
    ends: Indices

    @classmethod
    def of(cls, doc: Doc) -> Words:
        starts, lengths, blank = doc.to_array([IDX, LENGTH, IS_SPACE]).astype(np.int64).T
        tokens = np.flatnonzero(blank == 0)
        return cls(tokens, starts[tokens], (starts + lengths)[tokens])

    def containing(self, offsets: Iterable[int]) -> Indices:
        """The word at each character offset, or the next word for an offset in white space."""
        return np.searchsorted(self.ends, list(offsets), side="right")

    def extents(self, opens: NDArray[np.bool_], text: str) -> list[tuple[int, int]]:
        """The character ranges of the runs of words that start where `opens` is true."""
        closes = np.roll(opens, -1)
        extents = zip(self.starts[opens].tolist(), self.ends[closes].tolist(), strict=True)
        # A merged token may have white space at an edge.
        return [trim(text, *extent) for extent in extents]


def passage(doc: Doc) -> Passage:
    words, text = Words.of(doc), doc.text
    forms = [text[start:end] for start, end in zip(words.starts, words.ends, strict=True)]
    return typeset(forms, [*(words.starts[1:] > words.ends[:-1]).tolist(), False])


def split_tokens(doc: Doc, offsets: Iterable[int]) -> Doc:
    """A Doc of the same text with a token boundary at each character offset."""
    words = Words.of(doc)
    cuts: dict[int, list[int]] = {}
    ordered = sorted(set(offsets))
    for offset, word in zip(ordered, words.containing(ordered), strict=True):
        if word < len(words.tokens) and words.starts[word] < offset:
            cuts.setdefault(words.tokens[word], []).append(offset - words.starts[word])
    if not cuts:
        return doc
    forms, spaces = [], []
    for token in doc:
        edges = cuts.get(token.i, [])
        forms += [token.text[a:b] for a, b in zip([0, *edges], [*edges, None], strict=True)]
        spaces += [False] * len(edges) + [bool(token.whitespace_)]
    return Doc(doc.vocab, words=forms, spaces=spaces)
