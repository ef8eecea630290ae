"""The XML of rstWeb and RSTTool: rs3, and rs4, which adds secondary edges to its signals."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from lxml import etree

from ..discourse import Branch, Document, Edu, Tree
from . import rs3_xml, rs4, segments
from .nesting import Extent, nest
from .rs3_xml import clean

Relation = tuple[str, bool]  # a name, and whether it is multinuclear
_FRAMED = re.compile(r"[ \t]*\n.*\n[ \t]*", re.DOTALL)
_GROUPS = {"span": "span", "multinuc": "multinuc", "schema": "schema", "constit": "schema"}


class _Unit(NamedTuple):
    id: str
    kind: str  # segment, span, multinuc or schema
    parent: str
    relation: str
    content: str
    line: int

    @property
    def text(self) -> str:
        return self.content.strip()

    def __str__(self) -> str:
        return f"line {self.line}: {'segment' if self.kind == 'segment' else 'group'} {self.id}"


def loads(data: str | bytes) -> Tree:
    return load_document(data).tree


def load_document(data: str | bytes) -> Document:
    """The tree, with the header's relations, the signals and the secondary edges."""
    root = rs3_xml.parse(data)
    relations, schemas = set(), {}
    for element in root.iter("rel"):
        name, kind = element.get("name", "").strip(), element.get("type")
        if kind not in ("rst", "multinuc"):
            schemas[name] = element.get("schema", "").strip()
        elif name not in ("", "span"):
            relations.add((name, kind == "multinuc"))
    units = _read_units(root)
    tree, extents = _build(units, relations, schemas)
    has_schemas = any(unit.kind == "schema" for unit in units.values())
    dropped = ("the roles of a schema's parts",) if has_schemas else ()
    return rs4.read(root, Document(tree, relations=frozenset(relations), dropped=dropped), extents)


def dumps(tree: Tree, relations: Iterable[Relation] = ()) -> str:
    """The header declares `relations` as well as those that the tree uses."""
    return dump_document(Document(tree, relations=frozenset(relations)))


def dump_document(document: Document, *, secondary_edges: bool = True) -> str:
    if not secondary_edges:
        document = replace(document, secondary_edges=())
    root = etree.Element("rst")
    header, body = etree.SubElement(root, "header"), etree.SubElement(root, "body")
    # Without this, RSTTool reads the file in the system's encoding.
    etree.SubElement(header, "encoding", name="utf-8")
    declared, relations = _declared(document), etree.SubElement(header, "relations")
    for name, multinuclear in sorted(declared):
        etree.SubElement(relations, "rel", name=name, type="multinuc" if multinuclear else "rst")
    rs4.write(root, document, _write_body(body, document, declared))
    etree.indent(root, "\t")
    return etree.tostring(root, encoding="unicode") + "\n"


def loses_line_breaks(document: Document) -> bool:
    """Only those are written that end a paragraph between two EDUs."""
    text, edus, ends = document.text, document.tree.edus, _paragraph_ends(document)
    gaps = (text[a.end : b.start] for i, (a, b) in enumerate(pairwise(edus)) if i not in ends)
    return any("\n" in piece or "\r" in piece for piece in (*document.tree.edu_texts, *gaps))


def _paragraph_ends(document: Document) -> set[int]:
    """The EDUs after which a block starts."""
    starts = [block.start for block in document.blocks]
    return {
        index
        for index, (edu, following) in enumerate(pairwise(document.tree.edus))
        if bisect_left(starts, edu.end) < bisect_right(starts, following.start)
    }


def _declared(document: Document) -> set[Relation]:
    used = {(branch.relation, branch.nuclearity == "NN") for branch in document.tree.branches}
    declared = {(clean(name), multinuclear) for name, multinuclear in used | document.relations}
    secondary = {clean(edge.relation) for edge in document.secondary_edges}
    declared |= {(name, False) for name in secondary if (name, True) not in declared}
    if any(name == "span" for name, _ in declared):
        raise ValueError("an rs3 file cannot hold a relation called 'span'")
    # rstWeb needs a relation of each type to offer as the default for a new link.
    for name, multinuclear in (("elaboration", False), ("joint", True)):
        if all(kind != multinuclear for _, kind in declared):
            declared.add((name, multinuclear))
    return declared


def _write_body(
    body: etree._Element, document: Document, declared: set[Relation]
) -> dict[Extent, str]:
    """Returns the id of each node's element."""
    tree, paragraph_ends, elements = document.tree, _paragraph_ends(document), {}
    for index, text in enumerate(segments.written(tree)):
        elements[index, index + 1] = etree.SubElement(body, "segment", id=str(index + 1))
        # As RSTTool keeps them. At a segment's edge, white space is no word to rstWeb.
        elements[index, index + 1].text = clean(text) + "\n\n" * (index in paragraph_ends)
    ids = iter(range(len(tree.edus) + 1, 3 * len(tree.edus)))

    def group(kind: str, children: Iterable[etree._Element], relation: str) -> etree._Element:
        element = etree.SubElement(body, "group", id=str(next(ids)), type=kind)
        for child in children:
            child.attrib.update({"parent": element.get("id"), "relname": clean(relation)})
        return element

    for branch in reversed(tree.branches):
        children = [elements[part] for part in branch.parts]
        if branch.nuclearity == "NN":
            elements[branch.start, branch.end] = group("multinuc", children, branch.relation)
            continue
        nucleus, satellite = children if branch.nuclearity == "NS" else reversed(children)
        # Linked straight to a multinuc, a satellite with such a name would be read as a member.
        if nucleus.get("type") == "multinuc" and (clean(branch.relation), True) in declared:
            nucleus = group("span", [nucleus], "span")
        satellite.attrib.update({"parent": nucleus.get("id"), "relname": clean(branch.relation)})
        elements[branch.start, branch.end] = group("span", [nucleus], "span")
    return {extent: element.get("id") for extent, element in elements.items()}


def _read_units(root: etree._Element) -> dict[str, _Unit]:
    units: dict[str, _Unit] = {}
    for element in root.iter("segment", "group"):
        id_, kind, parent, relation = (
            element.get(name, "").strip() for name in ("id", "type", "parent", "relname")
        )
        text = ""
        if element.tag == "segment":
            kind, text = "segment", "".join(element.itertext())
        elif kind not in _GROUPS:
            raise ValueError(
                f"line {element.sourceline}: group {id_} has type {kind!r}, "
                "not span, multinuc or schema"
            )
        unit = _Unit(id_, _GROUPS.get(kind, kind), parent, relation, text, element.sourceline)
        if not id_:
            raise ValueError(f"{unit}has no id")
        # A line repeated exactly adds nothing, so it is not ambiguous.
        if (first := units.setdefault(id_, unit))[:-1] != unit[:-1]:
            raise ValueError(f"{unit} has a duplicate id, first used on line {first.line}")
    return units


def _build(
    units: dict[str, _Unit], relations: set[Relation], schemas: dict[str, str]
) -> tuple[Tree, dict[str, Extent]]:
    """The tree, and the node that each unit stands for. `schemas` has each role's schema."""
    children = defaultdict(list)
    for unit in units.values():
        if unit.parent and unit.parent not in units:
            raise ValueError(f"{unit} has parent {unit.parent}, which is not in the file")
        if unit.parent and not unit.relation:
            raise ValueError(f"{unit} has a parent but no relname")
        children[unit.parent].append(unit)
    order = list(children[""])
    for unit in order:
        order.extend(children[unit.id])
    if unreached := units.keys() - {unit.id for unit in order}:
        unit = next(unit for unit in units.values() if unit.id in unreached)
        raise ValueError(f"{unit} never reaches a root: its parents form a cycle")

    segments = [unit for unit in units.values() if unit.text]
    extents: dict[str, Extent] = {unit.id: (i, i + 1) for i, unit in enumerate(segments)}
    nodes = dict(extents)
    branches: list[Branch] = []
    for unit in reversed(order):
        # Blank segments and childless groups cover no text, so they have no extent.
        if not (below := [child for child in children[unit.id] if child.id in extents]):
            continue
        try:
            core, names = _nuclei(unit, below, relations, schemas)
            nuclei = [extents[child.id] for child in below if child.relation in names]
            if unit.text:
                nuclei.append(extents[unit.id])
            satellites = [(extents[c.id], c.relation) for c in below if c.relation not in names]
            extents[unit.id] = nest(branches, nuclei, core, satellites)
        except ValueError as error:
            raise ValueError(f"{unit} {error}") from None
        # With no span group round it, a unit that has a relation stands for its satellites too.
        is_bare = unit.parent and unit.relation != "span"
        nodes[unit.id] = extents[unit.id] if is_bare else (min(nuclei)[0], max(nuclei)[1])
    contents = [unit.content for unit in units.values() if unit.kind == "segment"]
    return Tree(*_join(contents), branches), nodes


def _join(contents: list[str]) -> tuple[str, list[Edu]]:
    """The text of the segments, with the line breaks between them, and its EDUs."""
    # An XML formatter may have put each segment's text on a line of its own.
    is_framed = all(_FRAMED.fullmatch(content) for content in contents if content.strip())
    texts, breaks, gap = [], [], ""
    for content in contents:
        if not (text := content.strip()):
            gap += content
            continue
        before, _, after = content.partition(text)
        texts.append(text)
        breaks.append("\n" * min((gap + before).count("\n") - 2 * is_framed, 2))
        gap = after
    return segments.joined(texts, [*breaks[1:], ""])


def _nuclei(
    unit: _Unit, children: list[_Unit], relations: set[Relation], schemas: dict[str, str]
) -> tuple[str, set[str]]:
    """The relation between this unit's nuclei, and the relnames that mark a child as one."""
    if unit.kind != "schema":
        name = _nuclear_relation(unit, children, relations)
        return name, {name}
    names = {child.relation for child in children}
    roles = {name for name in names if name in schemas or (name, False) not in relations}
    titles = {schemas.get(role) for role in roles} - {None, ""}
    return str(titles.pop()) if len(titles) == 1 else "schema", roles


def _nuclear_relation(unit: _Unit, children: list[_Unit], relations: set[Relation]) -> str:
    counts = Counter(child.relation for child in children)
    spans = [child.id for child in children if child.relation == "span"]
    # Some tools put the members of a list under a span group.
    is_list = unit.kind == "multinuc" or (
        unit.kind == "span"
        and any(
            (n, True) in relations or (n, False) not in relations for n in counts if counts[n] > 1
        )
    )
    if counts.pop("span", 0) or not is_list:
        members = [n for n in counts if unit.kind == "multinuc" and (n, False) not in relations]
        if len(spans) + bool(unit.text) > 1 or members:
            raise ValueError(f"has more than one nucleus: see the span link of {', '.join(spans)}")
        return "span"
    possible = [name for name in counts if (name, True) in relations] or list(counts)
    certain = [n for n in possible if (n, True) in relations and (n, False) not in relations]
    names = certain or [name for name in possible if counts[name] > 1] or possible
    if len(names) > 1:
        raise ValueError(f"has members with different relations: {', '.join(names)}")
    return names[0]
