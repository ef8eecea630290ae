"""The kinds of row that answer a question, and a row as JSON or as the cells of a table."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ..discourse import Document
from .causes import Cause, causes
from .concordance import Line, concordance
from .excerpts import Excerpt
from .main_event import MainEvent, main_events
from .statements import Statement, statements

Row = Statement[Excerpt] | Cause[Excerpt] | MainEvent[Excerpt] | Line[Excerpt]
Finder = Callable[[Document], Sequence[Row]]

KINDS: dict[str, Finder] = {"statements": statements, "causes": causes, "main-event": main_events}
_FIELDS = {
    "statements": Statement._fields,
    "causes": Cause._fields,
    "main-event": MainEvent._fields,
}
_PLAIN_FIELDS = ("relation", "nuclearity", "denied", "confidence")


def finder(kind: str) -> Finder:
    """`kind` is one of KINDS, or else a relation or a class of relations."""
    return KINDS.get(kind) or partial(concordance, relation=kind)


def row_json(row: Row) -> dict[str, Any]:
    return {
        name: dict(zip(("start", "end", "text"), value, strict=True))
        if isinstance(value, Excerpt)
        else value
        for name, value in row._asdict().items()
    }


def columns(kind: str) -> list[str]:
    """The names of the cells of a row: a span has its text, then its offsets."""
    return [
        column
        for name in _FIELDS.get(kind, Line._fields)
        for column in ([name] if name in _PLAIN_FIELDS else [name, f"{name}_start", f"{name}_end"])
    ]


def cells(row: Row) -> list[object]:
    found: list[object] = []
    for name, value in row._asdict().items():
        if isinstance(value, Excerpt):
            found += [value.text, value.start_char, value.end_char]
        else:
            found += [value] if name in _PLAIN_FIELDS else [None] * 3
    return found
