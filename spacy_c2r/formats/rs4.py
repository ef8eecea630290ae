"""The elements that rs4 adds to rs3: signals and secondary edges."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

from lxml import etree

from ..discourse import Document, SecondaryEdge, Signal
from ..discourse.signals import check_units
from .nesting import Extent
from .numbering import Numbering
from .rs3_xml import clean

_DANGLING = "signals or secondary edges on nodes or words that the file does not have"


def read(root: etree._Element, document: Document, units: Mapping[str, Extent]) -> Document:
    """`units` gives the EDUs of each segment and group, by id.

    An editor can leave a signal behind when its node goes, which is no reason to refuse the tree.
    """
    edge_elements, signal_elements = list(root.iter("secedge")), list(root.iter("signal"))
    edges = {}
    for element in edge_elements:
        source, target, relation = _attributes(element, "source", "target", "relname")
        if source in units and target in units:
            id_ = element.get("id", f"{source}-{target}")
            edges[id_] = SecondaryEdge(units[source], units[target], relation)
    sources = {id_: edge.source for id_, edge in edges.items()} | dict(units)
    numbering = Numbering.as_read(document.tree) if signal_elements else Numbering([])
    signals: list[Signal] = []
    on_edges: dict[str, list[Signal]] = defaultdict(list)
    for element in signal_elements:
        source, type_, subtype, tokens = _attributes(element, "source", "type", "subtype", "tokens")
        try:
            words = numbering.words(map(int, filter(None, re.split(r"[,\s]+", tokens))))
            signal = Signal(sources[source], type_, subtype, words, element.get("status"))
        except KeyError, ValueError:
            continue
        (signals if source in units else on_edges[source]).append(signal)
    n_read = len(edges) + len(signals) + sum(map(len, on_edges.values()))
    return replace(
        document,
        signals=tuple(signals),
        secondary_edges=tuple(e._replace(signals=tuple(on_edges[i])) for i, e in edges.items()),
        signal_types=frozenset(
            (element.get("type", ""), subtype)
            for element in root.iter("sig")
            for subtype in filter(None, element.get("subtypes", "").split(";"))
        ),
        dropped=document.dropped + (_DANGLING,) * (n_read < len(edge_elements + signal_elements)),
    )


def write(root: etree._Element, document: Document, ids: Mapping[Extent, str]) -> None:
    """Add to a finished header and body. `ids` names the element of each unit."""
    check_units(document.tree, document.signals, document.secondary_edges)
    header, body = root
    signals = [(ids[signal.source], signal) for signal in document.signals]
    if document.secondary_edges:
        parent, counts = etree.SubElement(body, "secedges"), Counter[str]()
        for edge in document.secondary_edges:
            source, target = ids[edge.source], ids[edge.target]
            counts[id_ := f"{source}-{target}"] += 1
            id_ += f"-{counts[id_]}" if counts[id_] > 1 else ""
            name = clean(edge.relation)
            etree.SubElement(parent, "secedge", id=id_, source=source, target=target, relname=name)
            signals += [(id_, signal) for signal in edge.signals]
    if signals:
        parent, numbering = etree.SubElement(body, "signals"), Numbering.as_written(document.tree)
        for source, signal in signals:
            element = etree.SubElement(parent, "signal", source=source, type=clean(signal.type))
            element.set("subtype", clean(signal.subtype))
            element.set("tokens", ",".join(map(str, numbering.numbers(signal.words))))
            if signal.status is not None:
                element.set("status", clean(signal.status))
    subtypes = defaultdict(list)
    for type_, subtype in sorted(document.signal_types | {(s.type, s.subtype) for _, s in signals}):
        subtypes[type_].append(subtype)
    if subtypes:
        parent = etree.SubElement(header, "sigtypes")
        for type_, names in subtypes.items():
            etree.SubElement(parent, "sig", type=clean(type_), subtypes=clean(";".join(names)))


def _attributes(element: etree._Element, *names: str) -> list[str]:
    return [element.get(name, "").strip() for name in names]
