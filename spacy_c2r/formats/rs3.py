"""The XML of rstWeb and RSTTool: rs3, and rs4, which adds signals and secondary edges."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from lxml import etree

from ..discourse import Branch, Document, Tree
from .nesting import Extent, nest
from .text import one_line

Relation = tuple[str, bool]  # a name, and whether it is multinuclear
NOT_XML = re.compile("[\x00-\x08\x0e-\x1b\ud800-\udfff\ufffe\uffff]")
_RS4_ONLY = {"signal": "signals", "secedge": "secondary edges"}


class _Unit(NamedTuple):
    id: str
    kind: str  # segment, span or multinuc
    parent: str
    relation: str
    text: str
    line: int

    def __str__(self) -> str:
        return f"line {self.line}: {'segment' if self.kind == 'segment' else 'group'} {self.id}"


def loads(data: str | bytes) -> Tree:
    return load_document(data).tree


def load_document(data: str | bytes) -> Document:
    """The tree, with the header's relations and the names of the rs4 layers left unread."""
    root = _parse(data)
    relations = frozenset(
        (name, element.get("type") == "multinuc")
        for element in root.iter("rel")
        if (name := element.get("name", "").strip()) not in ("", "span")
        and element.get("type") in ("rst", "multinuc")
    )
    dropped = tuple(name for tag, name in _RS4_ONLY.items() if root.find(f".//{tag}") is not None)
    return Document(_build(_read_units(root), relations), relations=relations, dropped=dropped)


def dumps(tree: Tree, relations: Iterable[Relation] = ()) -> str:
    """The header declares `relations` as well as those that the tree uses."""
    used = {(branch.relation, branch.nuclearity == "NN") for branch in tree.branches}
    declared = {(_xml(name), multinuclear) for name, multinuclear in used.union(relations)}
    if any(name == "span" for name, _ in declared):
        raise ValueError("an rs3 file cannot hold a relation called 'span'")
    # rstWeb needs a relation of each type to offer as the default for a new link.
    for name, multinuclear in (("elaboration", False), ("joint", True)):
        if all(kind != multinuclear for _, kind in declared):
            declared.add((name, multinuclear))
    root = etree.Element("rst")
    header = etree.SubElement(etree.SubElement(root, "header"), "relations")
    for name, multinuclear in sorted(declared):
        etree.SubElement(header, "rel", name=name, type="multinuc" if multinuclear else "rst")
    _write_body(etree.SubElement(root, "body"), tree, declared)
    etree.indent(root, "\t")
    return etree.tostring(root, encoding="unicode") + "\n"


def _write_body(body: etree._Element, tree: Tree, declared: set[Relation]) -> None:
    elements = {}
    for index, text in enumerate(tree.edu_texts):
        elements[index, index + 1] = etree.SubElement(body, "segment", id=str(index + 1))
        elements[index, index + 1].text = _xml(text)
    ids = iter(range(len(tree.edus) + 1, 3 * len(tree.edus)))

    def group(kind: str, children: Iterable[etree._Element], relation: str) -> etree._Element:
        element = etree.SubElement(body, "group", id=str(next(ids)), type=kind)
        for child in children:
            child.attrib.update({"parent": element.get("id"), "relname": _xml(relation)})
        return element

    for branch in reversed(tree.branches):
        children = [elements[part] for part in branch.parts]
        if branch.nuclearity == "NN":
            elements[branch.start, branch.end] = group("multinuc", children, branch.relation)
            continue
        nucleus, satellite = children if branch.nuclearity == "NS" else reversed(children)
        # Linked straight to a multinuc, a satellite with such a name would be read as a member.
        if nucleus.get("type") == "multinuc" and (_xml(branch.relation), True) in declared:
            nucleus = group("span", [nucleus], "span")
        satellite.attrib.update({"parent": nucleus.get("id"), "relname": _xml(branch.relation)})
        elements[branch.start, branch.end] = group("span", [nucleus], "span")


def _xml(text: str) -> str:
    return NOT_XML.sub("\ufffd", one_line(text)).strip()


def _parse(data: str | bytes) -> etree._Element:
    encoding = "utf-8" if isinstance(data, str) else None
    parser = etree.XMLParser(encoding=encoding, resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(data.encode() if isinstance(data, str) else data, parser)
    except etree.XMLSyntaxError as error:
        hint = _HINTS.get(error.code, "")
        raise ValueError(f"not well-formed XML: {one_line(error.msg)}{hint}") from None
    dtd = root.getroottree().docinfo.internalDTD
    if (dtd is not None and dtd.entities()) or next(root.iter(etree.Entity), None) is not None:
        raise ValueError("the file declares XML entities of its own, which are never expanded")
    if root.tag != "rst" or root.find("body") is None:
        raise ValueError("not an rs3 file: expected <rst> with a <body>")
    return root


_HINTS = {
    etree.ErrorTypes.ERR_NAME_REQUIRED: " (in text, write & as &amp; and < as &lt;)",
    etree.ErrorTypes.ERR_ENTITYREF_SEMICOL_MISSING: " (in text, write & as &amp;)",
    etree.ErrorTypes.ERR_INVALID_ENCODING: " (save the file as UTF-8, or declare its encoding)",
}


def _read_units(root: etree._Element) -> dict[str, _Unit]:
    units: dict[str, _Unit] = {}
    for element in root.iter("segment", "group"):
        id_, kind, parent, relation = (
            element.get(name, "").strip() for name in ("id", "type", "parent", "relname")
        )
        text = ""
        if element.tag == "segment":
            kind, text = "segment", "".join(element.itertext()).strip()
        elif kind not in ("span", "multinuc"):
            raise ValueError(
                f"line {element.sourceline}: group {id_} has type {kind!r}, not span or multinuc"
            )
        unit = _Unit(id_, kind, parent, relation, text, element.sourceline)
        if not id_:
            raise ValueError(f"{unit}has no id")
        # A line repeated exactly adds nothing, so it is not ambiguous.
        if (first := units.setdefault(id_, unit))[:-1] != unit[:-1]:
            raise ValueError(f"{unit} has a duplicate id, first used on line {first.line}")
    return units


def _build(units: dict[str, _Unit], relations: frozenset[Relation]) -> Tree:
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
    branches: list[Branch] = []
    for unit in reversed(order):
        # Blank segments and childless groups cover no text, so they have no extent.
        if not (below := [child for child in children[unit.id] if child.id in extents]):
            continue
        try:
            core = _nuclear_relation(unit, below, relations)
            nuclei = [extents[child.id] for child in below if child.relation == core]
            if unit.text:
                nuclei.append(extents[unit.id])
            satellites = [(extents[c.id], c.relation) for c in below if c.relation != core]
            extents[unit.id] = nest(branches, nuclei, core, satellites)
        except ValueError as error:
            raise ValueError(f"{unit} {error}") from None
    return Tree.from_texts((unit.text for unit in segments), branches)


def _nuclear_relation(unit: _Unit, children: list[_Unit], relations: frozenset[Relation]) -> str:
    """The relname that marks a child of this unit as a nucleus. The others are satellites."""
    counts = Counter(child.relation for child in children)
    if counts.pop("span", 0) or unit.kind != "multinuc":
        spans = [child.id for child in children if child.relation == "span"]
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
