"""Our JSON record: as a dictionary, and as a line of JSON."""

import json
import re
import reprlib
from collections.abc import Mapping
from typing import Any

from ..discourse import Branch, Document, Edu, SecondaryEdge, Sentence, Signal, Tree
from ..discourse.offsets import trim
from ..discourse.signals import Extent, check_units
from .failure import Failure
from .text import SURROGATE

FORMAT = 2
OWN_KEYS = ("format", "id", "text", "sentences", "edus", "nodes")
# Ours only in format 2. In any other record, keys of these names are the user's.
TREEBANK_KEYS = ("signals", "secondary_edges", "conllu")
_LISTS = {"sentences": Sentence._fields, "edus": Edu._fields, "nodes": Branch._fields}
_TYPES = {int: "a whole number", str: "a string", list: "a list", Mapping: "an object"}
# JSON allows these raw, but many tools would take them for the end of a line.
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")


def to_record(document: Document) -> dict[str, Any]:
    """What is not known is left out. The format is the lowest that holds the document."""
    layers = _treebank_layers(document)
    if layers and (taken := document.extra.keys() & TREEBANK_KEYS):
        raise ValueError(f"the key `{min(taken)}` is needed for the document's own: rename it")
    record = {
        "format": FORMAT if layers else 1,
        "id": document.id,
        "text": document.text,
        "sentences": [_known(sentence) for sentence in document.sentences],
        "edus": [_known(edu) for edu in document.tree.edus],
        "nodes": [_known(node) | {"splits": list(node.splits)} for node in document.tree.branches],
        **layers,
    }
    return record | {key: value for key, value in document.extra.items() if key not in record}


def from_record(record: Mapping[str, Any], default_id: Any = None) -> Document:
    """Raises ValueError, naming the key at fault, for anything that is not a valid record."""
    if not isinstance(record, Mapping):
        raise ValueError(f"expected a JSON object with a `text`, found {reprlib.repr(record)}")
    version = _get(record, "format", int, required=False)
    if version is not None and not 1 <= version <= FORMAT:
        advice = ": upgrade spacy_c2r" if version > FORMAT else ""
        raise ValueError(f"`format` is {version}, and this version reads 1 to {FORMAT}{advice}")
    if "text" not in record and "error" in record:
        raise ValueError(f"this document failed earlier: {record['error']}")
    text = _get(record, "text", str)
    sentences, edus, nodes = (_items(record, key) for key in _LISTS)
    tree = Tree(
        text,
        [Edu(*_range(text, item, place), _confidence(item, place)) for place, item in edus],
        [_branch(item, place) for place, item in nodes],
    )
    has_unread_keys = any(
        item.keys() - keys
        for items, keys in zip((sentences, edus, nodes), _LISTS.values(), strict=True)
        for _, item in items
    )
    own_keys = OWN_KEYS + (TREEBANK_KEYS if version == 2 else ())
    own = {key: record[key] for key in own_keys if key in record}
    signals = tuple(
        _signal(text, item, place, _unit(item, "source", place))
        for place, item in _items(own, "signals")
    )
    edges = tuple(_edge(text, item, place) for place, item in _items(own, "secondary_edges"))
    check_units(tree, signals, edges)
    return Document(
        tree,
        tuple(_sentence(text, item, place) for place, item in sentences),
        _id(record, default_id),
        {key: value for key, value in record.items() if key not in own},
        dropped=("other keys inside sentences, edus or nodes",) if has_unread_keys else (),
        signals=signals,
        secondary_edges=edges,
        conllu=_get(own, "conllu", str, required=False),
    )


def dumps(item: Document | Failure) -> str:
    """One line, with its line end."""
    record = item._asdict() if isinstance(item, Failure) else to_record(item)
    line = json.dumps(record, ensure_ascii=False)
    return _LINE_BREAKS.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"


def _id(record: Any, default_id: Any) -> Any:
    id_ = record.get("id") if isinstance(record, Mapping) else None
    return default_id if id_ is None else id_


def _known(item: Sentence | Edu | Branch | Signal) -> dict[str, Any]:
    return {key: value for key, value in item._asdict().items() if value is not None}


def _treebank_layers(document: Document) -> dict[str, Any]:
    def extent(pair: Extent) -> dict[str, int]:
        return {"start": pair[0], "end": pair[1]}

    def signal(item: Signal) -> dict[str, Any]:
        return _known(item) | {"source": extent(item.source), "words": [*map(extent, item.words)]}

    def edge(item: SecondaryEdge) -> dict[str, Any]:
        signals = [{k: v for k, v in signal(s).items() if k != "source"} for s in item.signals]
        units = {"source": extent(item.source), "target": extent(item.target)}
        return units | {"relation": item.relation, "signals": signals}

    check_units(document.tree, document.signals, document.secondary_edges)
    values = [*map(signal, document.signals)], [*map(edge, document.secondary_edges)]
    layers = zip(TREEBANK_KEYS, (*values, document.conllu), strict=True)
    return {key: value for key, value in layers if value}


def _get(
    item: Mapping[str, Any], key: str, kind: type, place: str = "", required: bool = True
) -> Any:
    value = item.get(key)
    if value is None and not required:
        return None
    if key not in item:
        raise ValueError(f"`{place}{key}` is missing; the keys are {reprlib.repr(list(item))}")
    # Stored results come back from a DocBin with tuples for lists.
    if not isinstance(value, (list, tuple) if kind is list else kind) or isinstance(value, bool):
        raise ValueError(f"`{place}{key}` must be {_TYPES[kind]}, not {reprlib.repr(value)}")
    if isinstance(value, str) and key != "text" and (match := SURROGATE.search(value)):
        raise ValueError(
            f"`{place}{key}` has a lone surrogate, {match[0]!a}, at character {match.start()}: "
            "it is half of a character that was cut in two"
        )
    return value


def _items(
    record: Mapping[str, Any], key: str, place: str = ""
) -> list[tuple[str, Mapping[str, Any]]]:
    """The objects in a list, each after the path that messages give for it."""
    items = _get(record, key, list, place, required=False) or ()
    for index, item in enumerate(items):
        if not isinstance(item, Mapping):
            form = "an object with `start` and `end`" if key in _LISTS else "an object"
            raise ValueError(f"`{place}{key}[{index}]` must be {form}, not {reprlib.repr(item)}")
    return [(f"{place}{key}[{index}].", item) for index, item in enumerate(items)]


def _range(text: str, item: Mapping[str, Any], place: str) -> tuple[int, int]:
    start, end = _get(item, "start", int, place), _get(item, "end", int, place)
    if not 0 <= start <= end <= len(text):
        raise ValueError(
            f"`{place[:-1]}` runs from {start} to {end}, which is not a range inside the text's "
            f"{len(text)} characters"
        )
    return trim(text, start, end)


def _confidence(item: Mapping[str, Any], place: str) -> float | None:
    value = item.get("confidence")
    if value is None or (type(value) in (int, float) and 0 <= value <= 1):
        return value
    raise ValueError(f"`{place}confidence` must be a number from 0 to 1, not {reprlib.repr(value)}")


def _sentence(text: str, item: Mapping[str, Any], place: str) -> Sentence:
    content_type = _get(item, "ndp", str, place, required=False)
    return Sentence(*_range(text, item, place), content_type, _confidence(item, place))


def _branch(item: Mapping[str, Any], place: str) -> Branch:
    splits = tuple(_get(item, "splits", list, place))
    if any(type(split) is not int for split in splits):
        raise ValueError(f"`{place}splits` must hold whole numbers, not {reprlib.repr(splits)}")
    return Branch(
        _get(item, "start", int, place),
        _get(item, "end", int, place),
        splits,
        _get(item, "nuclearity", str, place),
        _get(item, "relation", str, place).strip(),
        _confidence(item, place),
    )


def _unit(item: Mapping[str, Any], key: str, place: str) -> Extent:
    unit, place = _get(item, key, Mapping, place), f"{place}{key}."
    return _get(unit, "start", int, place), _get(unit, "end", int, place)


def _signal(text: str, item: Mapping[str, Any], place: str, source: Extent) -> Signal:
    return Signal(
        source,
        _get(item, "type", str, place),
        _get(item, "subtype", str, place),
        tuple(_range(text, word, inner) for inner, word in _items(item, "words", place)),
        _get(item, "status", str, place, required=False),
    )


def _edge(text: str, item: Mapping[str, Any], place: str) -> SecondaryEdge:
    source = _unit(item, "source", place)
    return SecondaryEdge(
        source,
        _unit(item, "target", place),
        _get(item, "relation", str, place),
        tuple(_signal(text, one, inner, source) for inner, one in _items(item, "signals", place)),
    )
