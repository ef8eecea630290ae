"""Annotated documents retyped with the faults of real text, so that the heads learn to read it."""

import re
from calendar import day_name
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from ..discourse import Document, Edu, Tree

_EMOJI = "🎉😂🙂👍🙏😭🔥❤✨🤔"
_MARKERS = ("{n}.", "{n})", "({n})", "{section}.{n}.", "{section}.{n}", "({letter})", "•", "–")
_TWO_WORDS = re.compile(r"(?<= )([A-Za-z]{5,}) ([A-Za-z]{5,})")
_REPORTS = re.compile(r"\b(said|announced|confirmed|warned|reported|ruled|argued|added)$")


@dataclass
class _Unit:
    gap: str
    text: str
    opens: bool
    closes: bool


def damaged(document: Document, rng: Random) -> Document:
    """The same tree over a text with some kinds of damage. A sentence must be whole EDUs."""
    text, edus = document.text, document.tree.edus
    first = {edu.start: number for number, edu in enumerate(edus)}
    last = {edu.end: number for number, edu in enumerate(edus)}
    if not edus or not all(s.start in first and s.end in last for s in document.sentences):
        return document
    opens, closes = ({sentence[side] for sentence in document.sentences} for side in (0, 1))
    units = [
        _Unit(text[before : e.start], text[e.start : e.end], e.start in opens, e.end in closes)
        for before, e in zip([0, *last], edus, strict=False)
    ]
    for kind in (_weekdays, *rng.sample(_KINDS, 2)):
        kind(units, rng, rng.choice((0.1, 0.3, 0.8)))
    text, moved = "", []
    for unit in units:
        text += unit.gap + unit.text
        moved.append(Edu(len(text) - len(unit.text), len(text)))
    sentences = tuple(
        s._replace(start=moved[first[s.start]].start, end=moved[last[s.end]].end)
        for s in document.sentences
    )
    tree = Tree(text, moved, document.tree.branches)
    return Document(tree, sentences, document.id)


def _missing_spaces(units: list[_Unit], rng: Random, rate: float) -> None:
    for before, unit in pairwise(units):
        if unit.opens and unit.gap == " " and before.text[-1] in ".!?”" and rng.random() < rate:
            unit.gap = ""
        # Names such as collections.Counter look the same, and start nothing.
        if rng.random() < 0.04:
            unit.text = _TWO_WORDS.sub(lambda m: f"{m[1]}.{m[2].title()}", unit.text, count=1)


def _lower_case(units: list[_Unit], rng: Random, rate: float) -> None:
    for unit in units:
        unit.text = unit.text.lower()
        if unit.closes and rng.random() < rate:
            unit.text = unit.text.rstrip(". ") or unit.text


def _emoji(units: list[_Unit], rng: Random, rate: float) -> None:
    for unit in units:
        if rng.random() < (rate / 2 if unit.closes else rate / 20):
            unit.text += " " + "".join(rng.choices(_EMOJI, k=rng.randint(1, 3)))


def _numbering(units: list[_Unit], rng: Random, rate: float) -> None:
    marker, section, n = rng.choice(_MARKERS), rng.randint(1, 12), 0
    for unit in (unit for unit in units if unit.opens):
        n = n % 9 + 1 if rng.random() < (0.75 if n else rate) else 0
        if n:
            unit.text = f"{marker.format(n=n, section=section, letter=chr(96 + n))} {unit.text}"


def _ellipses(units: list[_Unit], rng: Random, rate: float) -> None:
    for unit in units:
        if rng.random() < rate / 3:
            mark = rng.choice((" . . .", " . . .", " ...", " …"))
            if unit.closes and unit.text.endswith("."):
                unit.text = unit.text[:-1] + mark + rng.choice(("", " ."))
            else:
                unit.text = re.sub(r"(?<=\w),(?= |$)", mark, unit.text, count=1)


def _weekdays(units: list[_Unit], rng: Random, rate: float) -> None:
    """News puts a bare day between a verb of saying and what was said."""
    for unit, after in pairwise(units):
        if not unit.closes and _REPORTS.search(unit.text) and rng.random() < 0.6:
            unit.text += " " + rng.choice(day_name)
            if rng.random() < 0.7:
                after.text = after.text.removeprefix("that ").lstrip()


_KINDS: tuple[Callable[[list[_Unit], Random, float], None], ...] = (
    _missing_spaces,
    _lower_case,
    _emoji,
    _numbering,
    _ellipses,
)
