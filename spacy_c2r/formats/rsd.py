"""RST dependencies, one EDU a line in tab-separated columns, as GUM has them."""

from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from ..discourse import Branch, Document, Tree
from ..discourse.dependencies import dependencies
from . import rsd_signals, segments
from .nesting import Extent, nest
from .text import one_line, split_lines


class _Row(NamedTuple):
    position: int
    line: int
    head: str
    depth: int
    relation: str
    multinuclear: bool


def loads(data: str | bytes) -> Tree:
    return load_document(data).tree


def load_document(data: str | bytes) -> Document:
    rows: dict[str, _Row] = {}
    texts: list[str] = []
    cells: dict[str, tuple[str, ...]] = {}
    has_features = False
    n_columns = 8
    for number, line in enumerate(split_lines(data), 1):
        if not line.strip() or line.startswith("#"):
            continue
        fields = [field.strip() for field in line.split("\t")]
        # A row shorter than those before it has been cut off.
        n_columns = max(n_columns, min(len(fields), 10))
        if problem := _problem(fields, n_columns, rows):
            raise ValueError(f"line {number} {problem}")
        id_, text, depth, _, _, _, head, label = fields[:8]
        name = label[:-2].strip() if label.endswith(("_r", "_m")) else label
        order = 0 if depth == "_" else int(depth)
        rows[id_] = _Row(len(texts), number, head, order, name, label.endswith("_m"))
        texts.append(text)
        has_features |= fields[5] not in ("", "_")
        cells[id_] = (*fields[8:10], "_", "_")[:2]
    tree = Tree(*segments.joined(texts), _branches(rows))
    return rsd_signals.read(Document(tree, dropped=("EDU features",) * has_features), cells)


def dumps(tree: Tree) -> str:
    return dump_document(Document(tree))


def dump_document(document: Document) -> str:
    tree, cells = document.tree, rsd_signals.write(document)
    lines, texts = [], segments.written(tree)
    for number, (text, link) in enumerate(zip(texts, dependencies(tree), strict=True), 1):
        head, label = 0, "ROOT"
        if link.head is not None:
            head = link.head + 1
            label = one_line(f"{link.relation}_{'m' if link.multinuclear else 'r'}")
        fields = number, text, link.depth, *"___", head, label, *cells[number - 1]
        lines.append("\t".join(map(str, fields)) + "\n")
    return "".join(lines)


def _problem(fields: list[str], n_columns: int, rows: dict[str, _Row]) -> str | None:
    if len(fields) < n_columns:
        return f"has {len(fields)} tab-separated columns, and needs {n_columns}"
    id_, text, depth, _, _, _, head, label = fields[:8]
    if id_ in ("", "0"):
        return f"has the id {id_!r}: ids start at 1"
    if id_ in rows:
        return f"has a duplicate id, first used on line {rows[id_].line}"
    if not text:
        return "has no text"
    if depth != "_" and not (depth.isdecimal() and len(depth) < 10):
        return f"has {depth!r} in column 3, where the depth of attachment belongs"
    if head != "0" and label in ("", "_", "_r", "_m"):
        return "has a head but no relation"
    return None


def _branches(rows: dict[str, _Row]) -> list[Branch]:
    dependents = defaultdict(list)
    for id_, row in rows.items():
        if row.head != "0" and row.head not in rows:
            raise ValueError(f"line {row.line} has head {row.head!r}, which is not in the file")
        dependents[row.head].append(id_)
    order = list(dependents["0"])
    for id_ in order:
        order.extend(dependents[id_])
    if unreached := rows.keys() - set(order):
        line = min(rows[id_].line for id_ in unreached)
        raise ValueError(f"line {line} never reaches a root: its heads form a cycle")

    branches: list[Branch] = []
    extents: dict[str, Extent] = {}
    for id_ in reversed(order):
        try:
            attached = [(rows[dependent], extents[dependent]) for dependent in dependents[id_]]
            extents[id_] = _attach(branches, rows[id_].position, attached)
        except ValueError as error:
            raise ValueError(f"line {rows[id_].line}: this EDU {error}") from None
    return branches


def _attach(branches: list[Branch], head: int, attached: list[tuple[_Row, Extent]]) -> Extent:
    """Grow the head's range by depth; at one depth, nearest first and right before left."""
    extent = head, head + 1
    attached.sort(key=lambda item: (item[0].depth, item[1][0] < head, abs(item[1][0] - head)))
    for (_, relation, multinuclear), run in groupby(attached, lambda item: item[0][3:]):
        parts = [part for _, part in run]
        if multinuclear:
            extent = nest(branches, [extent, *parts], relation, [])
        else:
            extent = nest(branches, [extent], "", [(part, relation) for part in parts])
    return extent
