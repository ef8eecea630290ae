"""Our JSON record, as a dictionary."""

from collections.abc import Mapping
from typing import Any

from ..discourse import Branch, Document, Edu, Sentence, Tree
from ..discourse.offsets import trim

FORMAT = 1
_OWN_KEYS = ("format", "id", "text", "sentences", "edus", "nodes")


def to_record(document: Document) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "id": document.id,
        "text": document.text,
        "sentences": [sentence._asdict() for sentence in document.sentences],
        "edus": [edu._asdict() for edu in document.tree.edus],
        "nodes": [
            branch._asdict() | {"splits": list(branch.splits)} for branch in document.tree.branches
        ],
        **document.extra,
    }


def from_record(record: Mapping[str, Any], default_id: Any = None) -> Document:
    text = record["text"]
    sentences = tuple(
        Sentence(*trim(text, item["start"], item["end"]), item.get("ndp"), item.get("confidence"))
        for item in record.get("sentences", ())
    )
    edus = [
        Edu(*trim(text, item["start"], item["end"]), item.get("confidence"))
        for item in record.get("edus", ())
    ]
    branches = [
        Branch(**item | {"splits": tuple(item["splits"])}) for item in record.get("nodes", ())
    ]
    extra = {key: value for key, value in record.items() if key not in _OWN_KEYS}
    return Document(Tree(text, edus, branches), sentences, record.get("id", default_id), extra)
