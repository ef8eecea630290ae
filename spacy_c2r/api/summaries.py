"""`spacy_c2r.summarize`."""

from typing import TYPE_CHECKING, overload

from ..views import summary
from ..views.excerpts import Excerpt
from ..views.summary import UnitName
from .arguments import Stored, document_of, spans_of

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span


@overload
def summarize(doc: Stored, max_words: int = ..., *, unit: UnitName = ...) -> list[Excerpt]: ...
@overload
def summarize(doc: Doc, max_words: int = ..., *, unit: UnitName = ...) -> list[Span]: ...
def summarize(
    doc: Doc | Stored, max_words: int = summary.MAX_WORDS, *, unit: UnitName = "sentence"
) -> list[Excerpt] | list[Span]:
    """The most central sentences, or EDUs, in text order and with at most `max_words` in all."""
    excerpts = summary.summary(document_of(doc), max_words, unit)
    return excerpts if isinstance(doc, Stored) else spans_of(doc, excerpts)
