"""Extractive summaries: the units that hold the most salient words within a budget."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from math import log, log1p
from typing import Literal

from ..discourse import Document
from ..discourse.scripts import count_words
from .clauses import Clauses
from .excerpts import Excerpt, check_budget
from .furniture import dateline_edus, is_furniture, story_sentences
from .salience import salience, satellite_depths
from .sentences import edu_sentences
from .units import units

UnitName = Literal["sentence", "edu"]
Salience = Callable[[Clauses], dict[str, float]]
MAX_WORDS = 60

_FRAGMENT_WORDS, _MOST_REPEATS = 3, 3
# Word counts say little in a text with fewer sentences than any in GUM, so there the
# tree and the main event count.
_SHORT_TEXT, _SATELLITE, _MAIN_EVENT = 20, 4.0, 0.1


def summary(
    document: Document, max_words: int, unit: UnitName = "sentence", rate: Salience = salience
) -> list[Excerpt]:
    """Whole sentences or EDUs in text order; none if none is short enough."""
    check_budget("max_words", max_words)
    if unit not in ("sentence", "edu"):
        raise ValueError(f"unit must be 'sentence' or 'edu', not {unit!r}")
    clauses = Clauses(document)
    chosen = sorted(_Selection(clauses, unit, rate(clauses)).fill(max_words))
    if unit == "edu":
        return [clauses.excerpt(index, index + 1) for index in chosen]
    return [clauses.excerpt(*key) for key, _ in groupby(chosen, clauses.sentence_of.__getitem__)]


class _Selection:
    """Greedy, by the salience of a unit's words for its length. A word is worth less each time."""

    def __init__(self, clauses: Clauses, unit: UnitName, salience: dict[str, float]):
        story = set(story_sentences(clauses))
        self.units, datelines = units(clauses, story, unit == "edu"), dateline_edus(clauses)
        told = [[index for index in edus if index not in datelines] for edus, _ in self.units]
        self.edus = told if unit == "edu" else [edus for edus, _ in self.units]
        sizes = list(map(count_words, clauses.texts))
        self.sizes = [sum(sizes[index] for index in edus) for edus in self.edus]
        self.words = [
            tuple(word for index in edus for word in clauses.words[index]) for edus in told
        ]
        self.salience = salience
        self.worth, self.uses = dict(self.salience), Counter[str]()
        self.taken: set[int] = set()
        self.too_long: set[int] = set()
        emphasis = _SATELLITE * max(_SHORT_TEXT / (len(clauses.sentences) or 1) - 1, 0)
        depths = satellite_depths(clauses.document.tree)
        is_main = [bool(s and s.ndp == "main_event") for s in edu_sentences(clauses.document)]
        self.penalties = {
            number: emphasis
            * (log1p(min(depths[index] for index in edus)) - _MAIN_EVENT * is_main[edus[0]])
            for number, (edus, _) in enumerate(self.units)
            if clauses.sentence_of[edus[0]] in story
            and not (unit == "edu" and is_furniture(clauses, (edus[0], edus[-1] + 1)))
        }

    def fill(self, budget: int) -> Iterator[int]:
        """The EDUs to take."""
        # Scores fall as words are used, so only the top of the queue needs scoring again.
        queue = sorted(self._entry(number, {number}) for number in self.penalties)
        left, is_filling, said = budget, False, set()
        while queue and left:
            _, number = heapq.heappop(queue)
            if self.words[number] in said:
                continue
            group = self._with_needs(number, left)
            size = sum(self.sizes[member] for member in group)
            # Once better units no longer fit, the spare words must not go to "Yes." or "See above."
            if not group or (is_filling and size <= _FRAGMENT_WORDS):
                is_filling = left < budget
                continue
            current = self._entry(number, group)
            if queue and current > queue[0]:
                heapq.heappush(queue, current)
                continue
            left -= size
            self.taken |= group
            for member in group:
                said.add(self.words[member])
                self._use(self.words[member])
                yield from self.edus[member]

    def _entry(self, number: int, group: set[int]) -> tuple[float, int]:
        words = dict.fromkeys(word for member in group for word in self.words[member])
        size = sum(self.sizes[member] for member in group) + _FRAGMENT_WORDS
        worth = sum(map(self.worth.__getitem__, words))
        return self.penalties[number] - log(1e-6 + worth / size), number

    def _with_needs(self, number: int, budget: int) -> set[int]:
        """A unit and all that it still needs, or nothing if they are over the budget."""
        group, pending = set(), [number]
        while pending:
            member = pending.pop()
            if member in group or member in self.taken:
                continue
            budget -= self.sizes[member]
            if budget < 0 or member in self.too_long:
                self.too_long.add(number)
                return set()
            group.add(member)
            pending += self.units[member].needs
        return group

    def _use(self, words: tuple[str, ...]) -> None:
        for word in set(words):
            self.uses[word] += 1
            self.worth[word] *= self.salience[word] * (self.uses[word] < _MOST_REPEATS)
