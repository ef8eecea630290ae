"""A Document as the plain value that a Doc stores, and back.

The value is under a Span's key, with character offsets relative to that span: the form that
survives serialising, `Doc.from_docs`, `Span.as_doc` and retokenising. Each range carries a
checksum of its text, so results that no longer fit their Doc are noticed.
"""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..discourse import Branch, Document, Edu, Sentence, Tree
from ..discourse.filler import without_filler

FORMAT = 1
Value = Mapping[str, Any]


class StaleResultsError(ValueError):
    def __init__(self) -> None:
        super().__init__(
            "The discourse results on this Doc do not fit its text: it was cut from a parsed Doc "
            "inside an EDU, or joined from Docs that were not all parsed. Parse it again."
        )


def encode(document: Document, is_parsed: bool) -> Value:
    """None marks a stage that has not run."""
    tree = document.tree

    def rows(ranges: Iterable[Any]) -> list[list[Any]]:
        return [[*item, _checksum(tree.text, *item[:2])] for item in ranges]

    return {
        "format": FORMAT,
        "edus": rows(tree.edus) if tree.edus or is_parsed else None,
        "sentences": rows(document.sentences) or None,
        "nodes": [[*b[:2], [*b.splits], *b[3:]] for b in tree.branches] if is_parsed else None,
    }


def decode(text: str, values: Mapping[tuple[int, int], Value]) -> tuple[Document, bool]:
    """The Document, and whether it is parsed, from the value over each range of characters.

    This joins the parts that `Doc.from_docs` leaves, less what `Span.as_doc` has cut away.
    """
    parts = list(_parts(text, values))

    def has(stage: str) -> bool:
        return bool(parts) and all(value[stage] is not None for _, value in parts)

    if not has("edus") and any(value["edus"] is not None for _, value in parts):
        raise StaleResultsError
    edus: list[Edu] = []
    branches: list[Branch] = []
    sentences: list[Sentence] = []
    for offset, value in parts:
        kept = list(_inside(text, offset, value["edus"] or ()))
        if not all(fits for _, fits, _ in kept):
            raise StaleResultsError
        first = kept[0][0] if kept else 0
        nodes = (Branch(*row).shifted(-first) for row in value["nodes"] or ())
        branches += [n.shifted(len(edus)) for n in nodes if n.start >= 0 and n.end <= len(kept)]
        edus += [Edu(*row) for _, _, row in kept]
        # Part of a sentence is not that sentence, so its content type is not kept.
        rows = _inside(text, offset, value["sentences"] or ())
        sentences += [Sentence(*row) for _, fits, row in rows if fits]
    tree = Tree(text, edus, branches if has("nodes") else ())
    return Document(tree, tuple(sentences) if has("sentences") else ()), has("nodes")


def _parts(text: str, values: Mapping[tuple[int, int], Value]) -> Iterator[tuple[int, Value]]:
    """The values that cover the text, in order, each with its offset."""
    if not values:
        return
    visible, covered = without_filler(text), None
    for (start, end), value in sorted(values.items()):
        if value["format"] > FORMAT:
            raise ValueError(
                f"This Doc's discourse results have format {value['format']}, and this version "
                f"of spacy_c2r reads up to {FORMAT}. Upgrade spacy_c2r."
            )
        if visible[max(0, start) : max(0, end)].strip() or len(values) == 1:
            if visible[covered : max(0, start)].strip() or (covered and start < covered):
                raise StaleResultsError
            yield start, value
            covered = max(0, end)
    if visible[covered:].strip():
        raise StaleResultsError


def _inside(
    text: str, offset: int, rows: Iterable[Sequence[Any]]
) -> Iterator[tuple[int, bool, list[Any]]]:
    """Each row that reaches into the text: its number, whether it is intact, and its fields."""
    for index, (start, end, *rest, checksum) in enumerate(rows):
        start, end = start + offset, end + offset
        if end > 0 and start < len(text):
            yield index, _checksum(text, start, end) == checksum, [start, end, *rest]


def _checksum(text: str, start: int, end: int) -> int:
    return zlib.crc32(text[max(0, start) : end].encode())
