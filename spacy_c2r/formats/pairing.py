"""Matches up the documents of several inputs, so that they can be compared."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import takewhile

from ..discourse import Document
from .failure import Failure


def pair_documents(
    sides: Mapping[str, Iterable[Document | Failure]],
) -> tuple[dict[str, list[Document]], list[Failure]]:
    """For each id, its document from every side; and a Failure for each that is left out.

    Messages call the sides by their keys. If each has one document, the ids need not match.
    """
    read = {name: list(items) for name, items in sides.items()}
    failures = [item for items in read.values() for item in items if isinstance(item, Failure)]
    single = all(len(items) == 1 for items in read.values())
    by_id: dict[str, list[tuple[str, Document | Failure]]] = {}
    for name, items in read.items():
        for item in items:
            id_ = next(iter(by_id)) if single and by_id else str(item.id)
            by_id.setdefault(id_, []).append((name, item))
    matched = {}
    for id_, entries in by_id.items():
        documents = [(name, item) for name, item in entries if isinstance(item, Document)]
        if len(documents) < len(entries):
            continue
        if problem := _problem(documents, sides):
            failures.append(Failure(id_, f"{id_}: {problem}"))
        else:
            matched[id_] = [document for _, document in documents]
    return matched, failures


def _problem(documents: list[tuple[str, Document]], sides: Iterable[str]) -> str | None:
    counts = Counter(name for name, _ in documents)
    for name in sides:
        if counts[name] != 1:
            found = f"{counts[name]} documents" if counts[name] else "no document"
            return f"{name} has {found} with this id"
    first_name, first = documents[0]
    expected = "".join(first.text.split())
    for name, document in documents:
        text = "".join(document.text.split())
        if text and not document.tree.edus:
            return f"{name} is raw text, with no EDUs to score"
        if text != expected:
            same = sum(takewhile(bool, map(str.__eq__, expected, text, strict=False)))
            return (
                f"the texts differ: {first_name} has {_around(first.text, same)!r} "
                f"where {name} has {_around(document.text, same)!r}"
            )
    return None


def _around(text: str, solid_position: int) -> str:
    """The text near a position that counts only characters other than white space."""
    text = " ".join(text.split())
    solid = [index for index, character in enumerate(text) if character != " "]
    position = solid[solid_position] if solid_position < len(solid) else len(text)
    return text[max(0, position - 15) : position + 20]
