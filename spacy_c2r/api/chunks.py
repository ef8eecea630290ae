"""`spacy_c2r.chunk`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, overload

from ..views import chunks
from ..views.excerpts import Excerpt
from .arguments import Stored, document_of, spans_of

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

Length = Callable[[str], int]


@overload
def chunk(doc: Stored, max_tokens: int = ..., *, length: Length | None = ...) -> list[Excerpt]: ...
@overload
def chunk(doc: Doc, max_tokens: int = ..., *, length: Length | None = ...) -> list[Span]: ...
def chunk(
    doc: Doc | Stored, max_tokens: int = chunks.MAX_TOKENS, *, length: Length | None = None
) -> list[Excerpt] | list[Span]:
    """The whole text in chunks, cut at the highest discourse boundaries.

    No chunk has over `max_tokens` tokens or, if `length` is given, a `length(text)` over that.
    """
    document = document_of(doc)
    if isinstance(doc, Stored):
        return chunks.chunks(document, max_tokens, length)
    # A run of white space that is too long by itself stays between two chunks.
    tokens = [
        (token.idx, token.idx + len(token))
        for token in doc
        if not (length and token.is_space and length(token.text) > max_tokens)
    ]
    return spans_of(doc, chunks.chunks(document, max_tokens, length, tokens))
