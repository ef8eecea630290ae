"""The last two columns of an rsd file, as GUM and rst2dep write them.

A signal is `type-subtype-words`, with `-status` in GUM. A secondary edge is on the row of its
source's head EDU, as `target:relation:height:height:signals`. A height counts the nodes that a head
leads, up to the one that is meant.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from ..discourse import Document, SecondaryEdge, Signal, Tree
from ..discourse.signals import check_units
from .nesting import Extent
from .numbering import Numbering
from .text import one_line

_RANGE = r"\d{1,9}(?:-\d{1,9})?"
_SIGNAL = re.compile(rf"([^-]+)-(.*?)-(_|(?:{_RANGE}(?:,{_RANGE})*+)?)(?:-([^\d-][^-]*))?")
_EDGE = re.compile(r"([^:]+):([^:]+):(\d{1,9}):(\d{1,9}):(.*)")
# These have no subtypes, and the file gives their words in that place.
_MARKERS = ("dm", "orphan")
_UNREAD = "signals or secondary edges in a form that cannot be read"


def read(document: Document, cells: Mapping[str, Sequence[str]]) -> Document:
    """`cells` has the edges' and the signals' column of each row, by its id."""
    if all(cell in ("", "_") for row in cells.values() for cell in row):
        return document
    tree, numbering = document.tree, Numbering.as_read(document.tree)
    units = dict(zip(cells, _led_units(tree), strict=True))
    signals, edges, has_unread = [], [], False
    for id_, (edge_cell, signal_cell) in cells.items():
        for entry in _entries(signal_cell, ";"):
            try:
                signals.append(_read_signal(entry, units[id_][-1], tree.text, numbering))
            except ValueError:
                has_unread = True
        for entry in _entries(edge_cell, "|"):
            try:
                edges.append(_read_edge(entry, units[id_], units, tree.text, numbering))
            except ValueError:
                has_unread = True
    return replace(
        document,
        signals=tuple(signals),
        secondary_edges=tuple(edges),
        dropped=document.dropped + (_UNREAD,) * has_unread,
    )


def write(document: Document) -> list[tuple[str, str]]:
    """The two columns of each row."""
    tree = document.tree
    if not (document.signals or document.secondary_edges):
        return [("_", "_")] * len(tree.edus)
    check_units(tree, document.signals, document.secondary_edges)
    numbering, led = Numbering.as_written(tree), _led_units(tree)
    places = {unit: (head, i) for head, units in enumerate(led) for i, unit in enumerate(units)}

    def cell(signals: Iterable[Signal]) -> str:
        return ";".join(_write_signal(signal, tree.text, numbering) for signal in signals) or "_"

    signals: list[list[Signal]] = [[] for _ in led]
    for signal in document.signals:
        if led[head := places[signal.source][0]][-1] == signal.source:
            signals[head].append(signal)
    edges: list[list[str]] = [[] for _ in led]
    for edge in document.secondary_edges:
        (head, height), (target, target_height) = places[edge.source], places[edge.target]
        parts = target + 1, _name(edge.relation, ":|"), height, target_height, cell(edge.signals)
        edges[head].append(":".join(map(str, parts)))
    return [("|".join(e) or "_", cell(s)) for e, s in zip(edges, signals, strict=True)]


def loses_signals(document: Document) -> bool:
    """A row has the signals of its own link, so those of a nucleus that leads have no place."""
    linked = {units[-1] for units in _led_units(document.tree)} if document.signals else set()
    return any(signal.source not in linked for signal in document.signals)


def _led_units(tree: Tree) -> list[list[Extent]]:
    """For each EDU: itself, then the nodes whose head it is, from the smallest."""
    led = [[(index, index + 1)] for index in range(len(tree.edus))]
    heads = {units[0]: units for units in led}
    for branch in reversed(tree.branches):
        units = heads[branch.start, branch.end] = heads[branch.parts[branch.nuclearity.index("N")]]
        units.append((branch.start, branch.end))
    return led


def _entries(cell: str, separator: str) -> list[str]:
    return [entry for entry in cell.split(separator) if entry not in ("", "_")]


def _read_signal(entry: str, source: Extent, text: str, numbering: Numbering) -> Signal:
    if not (match := _SIGNAL.fullmatch(entry)):
        raise ValueError(entry)
    type_, subtype, ranges, status = match.groups()
    bounds = (part.split("-") for part in _entries(ranges, ","))
    words = numbering.words(n for pair in bounds for n in range(int(pair[0]), int(pair[-1]) + 1))
    if type_ in _MARKERS and _plain(subtype) == _plain(_spelling(text, words)):
        subtype = type_
    return Signal(source, type_, subtype, words, None if status == "_" else status)


def _read_edge(
    entry: str,
    sources: list[Extent],
    units: Mapping[str, list[Extent]],
    text: str,
    numbering: Numbering,
) -> SecondaryEdge:
    if not (match := _EDGE.fullmatch(entry)) or match[1] not in units:
        raise ValueError(entry)
    # GUM also counts span groups that add nothing, so a height may overshoot.
    source, target = sources[: int(match[3]) + 1][-1], units[match[1]][: int(match[4]) + 1][-1]
    signals = (_read_signal(one, source, text, numbering) for one in _entries(match[5], ";"))
    return SecondaryEdge(source, target, match[2], tuple(signals))


def _write_signal(signal: Signal, text: str, numbering: Numbering) -> str:
    numbers, ranges = sorted(numbering.numbers(signal.words)), []
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        first, *others = (number for _, number in pairs)
        ranges.append(f"{first}-{others[-1]}" if others else str(first))
    subtype = _name(signal.subtype, ";|")
    if signal.type == signal.subtype and signal.type in _MARKERS:
        subtype = _plain(_spelling(text, numbering.words(numbers)))
    parts = _name(signal.type, "-;|"), subtype, ",".join(ranges) or "_"
    return "-".join([*parts, _name(signal.status or "_", "-;|")])


def _spelling(text: str, words: Iterable[Extent]) -> str:
    return " ".join(text[start:end] for start, end in sorted(words))


def _plain(words: str) -> str:
    """Without the marks that part the entries of a column."""
    return " ".join(re.sub(r"[;|]|-(?=\d)", " ", one_line(words).lower()).split())


def _name(name: str, marks: str) -> str:
    if set(name) & set(marks):
        raise ValueError(f"an rsd file cannot hold the label {name!r}, which has one of {marks}")
    return one_line(name)
