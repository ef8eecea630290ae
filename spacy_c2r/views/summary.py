"""Extractive summaries: the most salient units that fit a budget and do not repeat each other."""

import heapq
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from math import log
from statistics import fmean
from typing import Literal, NamedTuple

from ..discourse import Document, Tree
from ..discourse.dependencies import dependencies
from .excerpts import UNSPACED, Excerpt, check_budget
from .salience import salience
from .sentences import sentence_ranges

UnitName = Literal["sentence", "edu"]
MAX_WORDS = 60

_WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
# Length stands in for a list of stop words, and needs no language.
_TERM = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]{{4,}}")
# Without "she denies", what she denies would read as a fact.
_INSEPARABLE = re.compile(r"same.?unit|attribution-negative", re.IGNORECASE)
_NOVELTY, _FLOOR = 1.5, 0.5
_FRAGMENT_WORDS = 3


class _Unit(NamedTuple):
    """Pieces of text that are taken together or not at all."""

    pieces: list[Excerpt]
    n_words: int
    terms: tuple[str, ...]
    salience: float


def summary(document: Document, max_words: int, unit: UnitName = "sentence") -> list[Excerpt]:
    """Whole sentences or EDUs in text order; none if none is short enough."""
    check_budget("max_words", max_words)
    if unit not in ("sentence", "edu"):
        raise ValueError(f"unit must be 'sentence' or 'edu', not {unit!r}")
    chosen = _select(list(_units(document, unit)), max_words)
    return sorted(piece for each in chosen for piece in each.pieces)


def _units(document: Document, unit: UnitName) -> Iterator[_Unit]:
    tree, scores = document.tree, salience(document)
    singles = [(index, index + 1) for index in range(len(tree.edus))]
    for group in _rejoin(tree, singles if unit == "edu" else sentence_ranges(document)):
        offsets = [(tree.edus[start].start, tree.edus[end - 1].end) for start, end in group]
        pieces = [Excerpt(start, end, tree.text[start:end]) for start, end in offsets]
        text = " ".join(piece.text for piece in pieces)
        terms = tuple(dict.fromkeys(_TERM.findall(text.casefold())))
        score = fmean(score for start, end in group for score in scores[start:end])
        yield _Unit(pieces, len(_WORD.findall(text)), terms, score)


def _rejoin(tree: Tree, ranges: list[tuple[int, int]]) -> list[list[tuple[int, int]]]:
    """Group the ranges of EDUs that an inseparable relation links."""
    group_of = [group for extent in ranges for group in [[extent]] * (extent[1] - extent[0])]
    for index, link in enumerate(dependencies(tree)):
        if link.head is None or not _INSEPARABLE.fullmatch(link.relation or ""):
            continue
        small, large = sorted((group_of[index], group_of[link.head]), key=len)
        if small is not large:
            large += small
            for start, end in small:
                group_of[start:end] = [large] * (end - start)
    return list({id(group): group for group in group_of}.values())


def _select(units: Sequence[_Unit], budget: int) -> Iterator[_Unit]:
    """Greedily, by salience and by how densely a unit has recurring terms not yet covered."""
    uncovered = Counter(term for unit in units for term in unit.terms)

    def entry(index: int) -> tuple[float, int]:
        unit = units[index]
        density = sum(uncovered[term] for term in unit.terms) / (unit.n_words + 3)
        return -unit.salience - _NOVELTY * log(_FLOOR + density), index

    # Scores only fall, so the best unit is found by rescoring the top of the queue alone.
    queue = sorted(map(entry, range(len(units))))
    left, is_filling = budget, False
    while queue:
        _, index = heapq.heappop(queue)
        n_words = units[index].n_words
        # Once better units no longer fit, the spare words must not go to "Yes." or "Photo: AP".
        if n_words > left or (is_filling and n_words <= _FRAGMENT_WORDS):
            is_filling = left < budget
            continue
        current = entry(index)
        if queue and current > queue[0]:
            heapq.heappush(queue, current)
            continue
        left -= n_words
        for term in units[index].terms:
            del uncovered[term]
        yield units[index]
