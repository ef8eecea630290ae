"""Who said what, why, and what happened. A Doc gives Spans, and a stored document excerpts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, overload

from ..views import causes as _causes
from ..views import concordance as _concordance
from ..views import statements as _statements
from ..views.causes import Cause
from ..views.concordance import Line
from ..views.excerpts import Excerpt
from ..views.main_event import main_events
from ..views.statements import Statement
from .arguments import Stored, document_of, spans_of

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span


@overload
def statements(doc: Stored) -> list[Statement[Excerpt]]: ...
@overload
def statements(doc: Doc) -> list[Statement[Span]]: ...
def statements(doc: Doc | Stored) -> list[Statement[Any]]:
    """Each `source` clause with the `content` that it reports, and whether that is `denied`."""
    return _with_spans(doc, _statements.statements(document_of(doc)))


@overload
def causes(doc: Stored) -> list[Cause[Excerpt]]: ...
@overload
def causes(doc: Doc) -> list[Cause[Span]]: ...
def causes(doc: Doc | Stored) -> list[Cause[Any]]:
    """Each `cause` with its `effect`. The aim of an action counts as its cause."""
    return _with_spans(doc, _causes.causes(document_of(doc)))


@overload
def main_event(doc: Stored) -> Excerpt | None: ...
@overload
def main_event(doc: Doc) -> Span | None: ...
def main_event(doc: Doc | Stored) -> Excerpt | Span | None:
    """The sentence that says what happened, or None if the text is blank."""
    rows = _with_spans(doc, main_events(document_of(doc)))
    return rows[0].main_event if rows else None


@overload
def concordance(doc: Stored, relation: str) -> list[Line[Excerpt]]: ...
@overload
def concordance(doc: Doc, relation: str) -> list[Line[Span]]: ...
def concordance(doc: Doc | Stored, relation: str) -> list[Line[Any]]:
    """The `left` and `right` sides of each use of a relation or class, with their context."""
    return _with_spans(doc, _concordance.concordance(document_of(doc), relation))


def _with_spans(doc: Doc | Stored, rows: Sequence[Any]) -> list[Any]:
    if isinstance(doc, Stored):
        return list(rows)
    excerpts = [value for row in rows for value in row if isinstance(value, Excerpt)]
    spans = iter(spans_of(doc, excerpts))
    return [
        row._make(next(spans) if isinstance(value, Excerpt) else value for value in row)
        for row in rows
    ]
