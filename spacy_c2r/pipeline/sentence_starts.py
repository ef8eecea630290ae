"""Reading and setting a Doc's sentence boundaries, by its words."""

from typing import cast

import numpy as np
from spacy.attrs import SENT_START
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc
from thinc.types import Ints2d

from ..discourse import Sentence
from .words import Indices, Mask, Words


def sentence_marks(doc: Doc, words: Words) -> Indices:
    """For each word: 1 if it starts a sentence, -1 if it does not, 0 if that is undecided."""
    tokens = doc.to_array(SENT_START).astype(np.int64)
    marks = np.append(tokens[words.tokens], 0)
    # A sentence that starts on white space starts, for us, at the next word.
    marks[np.searchsorted(words.tokens, np.flatnonzero(tokens == 1))] = 1
    marks[0] = 1
    return marks[:-1]


def set_sentence_starts(doc: Doc, words: Words, starts: Mask) -> None:
    """Decide the tokens that are undecided; `starts` says which words start a sentence."""
    tokens = doc.to_array(SENT_START).astype(np.int64)
    if (tokens == 0).any():
        tokens[words.tokens[starts & (sentence_marks(doc, words) == 0)]] = 1
        tokens[tokens == 0] = -1
        _store(doc, tokens)


def clear_sentence_starts(doc: Doc) -> None:
    tokens = np.zeros(len(doc), np.int64)
    tokens[:1] = 1
    _store(doc, tokens)


def is_split_by_punctuation(doc: Doc) -> bool:
    """Whether the sentences are exactly those of `sentencizer`, which sees no layout."""
    if doc.has_annotation("DEP"):
        return False
    [starts] = Sentencizer().predict([doc])
    return np.array_equal(doc.to_array(SENT_START).astype(np.int64), np.where(starts, 1, -1))


def sentences_of(doc: Doc) -> list[Sentence]:
    """The Doc's own sentences, trimmed, with no content types."""
    words = Words.of(doc)
    return [Sentence(*extent) for extent in words.extents(sentence_marks(doc, words) == 1)]


def _store(doc: Doc, tokens: Indices) -> None:
    doc.from_array([SENT_START], cast(Ints2d, tokens.astype(np.uint64)[:, None]))
