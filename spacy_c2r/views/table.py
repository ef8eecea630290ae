"""A row for each EDU, for pandas or as CSV."""

import csv
import io
from collections.abc import Iterable
from typing import Any, TypedDict

from ..discourse import Document
from ..discourse.dependencies import dependencies
from .sentences import edu_sentences, sentence_ranges
from .structure import depths, heads


class Row(TypedDict):
    """`head`, `relation`, `nuclearity` and `confidence` tell how the EDU attaches, if it does."""

    id: Any
    edu: int
    sentence: int
    start: int
    end: int
    text: str
    head: int | None
    relation: str | None
    nuclearity: str | None
    depth: int
    content_type: str | None
    confidence: float | None


HEADER = ",".join(Row.__annotations__) + "\r\n"


def rows(document: Document) -> list[Row]:
    tree = document.tree
    depth, head, links = depths(tree), heads(tree), dependencies(tree)
    sentences = edu_sentences(document)
    attachments = {
        head[part]: branch
        for branch in tree.branches
        for part in branch.parts
        if head[part] != head[branch.start, branch.end]
    }
    table = []
    for number, extent in enumerate(sentence_ranges(document)):
        for index in range(*extent):
            edu, sentence, branch = tree.edus[index], sentences[index], attachments.get(index)
            row = Row(
                id=document.id,
                edu=index,
                sentence=number,
                start=edu.start,
                end=edu.end,
                text=tree.text[edu.start : edu.end],
                head=links[index].head,
                relation=links[index].relation,
                nuclearity=branch.nuclearity if branch else None,
                depth=depth[index, index + 1],
                content_type=sentence.ndp if sentence else None,
                confidence=branch.confidence if branch else None,
            )
            table.append(row)
    return table


def csv_rows(document: Document) -> str:
    """A document's lines of CSV, to follow HEADER."""
    return csv_lines(row.values() for row in rows(document))


def csv_lines(lines: Iterable[Iterable[object]]) -> str:
    """CSV that is safe to open in a spreadsheet."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(_cell, line) for line in lines)
    return buffer.getvalue()


def _cell(value: object) -> object:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    if not isinstance(value, str):
        return value
    is_formula = value.lstrip().startswith(("=", "+", "-", "@"))
    return ("'" if is_formula else "") + value.replace("\0", "\ufffd")
