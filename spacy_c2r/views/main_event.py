"""What happened: the one sentence that reports a story's main event."""

import re
from math import log1p
from typing import NamedTuple

from ..discourse import Document, Sentence
from ..discourse.scripts import STOPS, count_words
from .clauses import Clauses, Extent
from .excerpts import Excerpt
from .furniture import story_sentences
from .salience import satellite_depths
from .sentences import edu_sentences

# What a later place and a lower one in the tree cost, chosen on NewsDiscourse's dev set.
_LATE, _SATELLITE = 0.1, 0.3
_FRAGMENT_WORDS = 3
# Quotation marks, emoji and the marks of notes may follow a sentence's stop.
_CLOSED = re.compile(rf"[{STOPS}](?:[\W_⁰¹²³⁴-⁹]|(?<=\[)[\w ,–-]+\])*$")


class MainEvent[Piece](NamedTuple):
    """`confidence` is the probability that the sentence's content type is `main_event`."""

    main_event: Piece
    confidence: float


def main_events(document: Document) -> list[MainEvent[Excerpt]]:
    """One row, or none for a blank text."""
    clauses = Clauses(document)
    story = story_sentences(clauses) or clauses.sentences
    candidates = [extent for extent in story if not _is_headline(clauses, extent)] or story
    sentences, depths = edu_sentences(document), satellite_depths(document.tree)

    def score(place: int) -> float:
        start, end = candidates[place]
        cost = _LATE * log1p(place) + _SATELLITE * log1p(min(depths[start:end]))
        return _probability(sentences[start]) - cost

    if not candidates:
        return []
    start, end = candidates[max(range(len(candidates)), key=score)]
    return [MainEvent(clauses.excerpt(start, end), round(_probability(sentences[start]), 3))]


def _is_headline(clauses: Clauses, extent: Extent) -> bool:
    """Or a byline or fragment. A headline says what happened, but not who, when or where."""
    text = clauses.excerpt(*extent).text
    is_open = not _CLOSED.search(text[-60:])
    return is_open or text.startswith("#") or count_words(text) < _FRAGMENT_WORDS


def _probability(sentence: Sentence | None) -> float:
    """A record keeps only the likeliest type, so another type leaves the main event a share."""
    if sentence is None or sentence.ndp is None:
        return 0.0
    confidence = 1.0 if sentence.confidence is None else sentence.confidence
    return confidence if sentence.ndp == "main_event" else min(1 - confidence, confidence) / 2
