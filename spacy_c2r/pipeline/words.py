"""A Doc as the networks see it: its words, which are the tokens that show something."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import IDX, IS_SPACE, LENGTH, ORTH
from spacy.tokens import Doc

from ..discourse.blocks import Block, find_blocks
from ..discourse.filler import without_filler
from ..discourse.layout import find_lines
from ..discourse.offsets import trim
from ..encoder.passage import Passage, typeset
from .run_ons import RunOn, find_run_ons
from .typesetting import typeset_any_script

Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Words:
    """Each word's token number and character offsets. All components share them: change none."""

    text: str
    tokens: Indices
    starts: Indices
    ends: Indices

    @classmethod
    def of(cls, doc: Doc) -> Words:
        """Found once, and again if the Doc's tokens change."""
        columns = doc.to_array([IDX, LENGTH, IS_SPACE, ORTH]).astype(np.int64)
        known = _found.get(doc)
        if known and np.array_equal(known[0], columns):
            return known[1]
        text, (starts, lengths, blank, _) = doc.text, columns.T
        ends = starts + lengths
        if (visible := without_filler(text)) != text:
            extents = zip(starts.tolist(), ends.tolist(), strict=True)
            blank = np.array([visible[start:end].isspace() for start, end in extents])
        tokens = np.flatnonzero(blank == 0)
        words = cls(text, tokens, starts[tokens], ends[tokens])
        _found[doc] = columns, words
        return words

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        return find_blocks(self.text)

    @cached_property
    def run_ons(self) -> list[RunOn]:
        return list(find_run_ons(self.text))

    def containing(self, offsets: Iterable[int]) -> Indices:
        """The word at each character offset, or the next word for an offset between words."""
        return np.searchsorted(self.ends, list(offsets), side="right")

    def mask(self, offsets: Iterable[int]) -> Mask:
        """True for the words that `containing` gives. An offset past the last word gives none."""
        mask = np.zeros(len(self.tokens) + 1, bool)
        mask[self.containing(offsets)] = True
        return mask[:-1]

    def extents(self, opens: Mask) -> list[tuple[int, int]]:
        """The character ranges of the runs of words that start where `opens` is true."""
        closes = np.roll(opens, -1)
        extents = zip(self.starts[opens].tolist(), self.ends[closes].tolist(), strict=True)
        # A merged token may have white space at an edge.
        return [trim(self.text, *extent) for extent in extents]


_found: WeakKeyDictionary[Doc, tuple[Indices, Words]] = WeakKeyDictionary()


def passage(doc: Doc) -> Passage:
    words = Words.of(doc)
    extents = zip(words.starts.tolist(), words.ends.tolist(), strict=True)
    spaces = words.starts[1:] > words.ends[:-1]
    if missing := [run_on.start for run_on in words.run_ons if run_on.is_plain]:
        spaces |= np.isin(words.starts[1:], missing)
    forms = [words.text[start:end] for start, end in extents]
    if doc.lang_ == "en" or words.text.isascii() or not forms:
        return typeset(forms, [*spaces.tolist(), False])
    gaps = [" " * space for space in (*spaces.tolist(), False)]
    for breaks, gap in ((find_lines(words.text), "\n"), (words.blocks, "\n\n")):
        for index in np.flatnonzero(words.mask(item.start for item in breaks)[1:]):
            gaps[index] = gap
    return typeset_any_script(forms, gaps)


def split_tokens(doc: Doc, offsets: Iterable[int]) -> Doc:
    """A Doc of the same text with a token boundary at each character offset."""
    starts, lengths = doc.to_array([IDX, LENGTH]).astype(np.int64).T
    ordered = sorted(set(offsets))
    tokens = np.searchsorted(starts + lengths, ordered, side="right").tolist()
    cuts: dict[int, list[int]] = {}
    for offset, number in zip(ordered, tokens, strict=True):
        if number < len(doc) and starts[number] < offset:
            cuts.setdefault(number, []).append(offset - starts[number])
    if not cuts:
        return doc
    forms, spaces = [], []
    for token in doc:
        edges = cuts.get(token.i, [])
        forms += [token.text[a:b] for a, b in zip([0, *edges], [*edges, None], strict=True)]
        spaces += [False] * len(edges) + [bool(token.whitespace_)]
    return Doc(doc.vocab, words=forms, spaces=spaces)
