"""`spacy_c2r.chunk`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, overload
from weakref import WeakKeyDictionary

from ..discourse import Document, Tree
from ..views.chunks import MAX_TOKENS, Chunk, chunks
from ..views.sections import Section, section_at, sections
from .arguments import Stored, document_of, spans_of

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

Length = Callable[[str], int]
# Reading the section of every chunk would otherwise take quadratic time.
_sections: WeakKeyDictionary[Doc, list[Section]] = WeakKeyDictionary()


@overload
def chunk(
    doc: Stored, max_tokens: int = ..., *, length: Length | None = ..., overlap: int = ...
) -> list[Chunk]: ...
@overload
def chunk(
    doc: Doc, max_tokens: int = ..., *, length: Length | None = ..., overlap: int = ...
) -> list[Span]: ...
def chunk(
    doc: Doc | Stored,
    max_tokens: int = MAX_TOKENS,
    *,
    length: Length | None = None,
    overlap: int = 0,
) -> list[Chunk] | list[Span]:
    """The whole text in chunks, cut at headings, blocks and the highest discourse boundaries.

    No chunk has over `max_tokens` tokens or, if `length` is given, a `length(text)` over that.
    This includes up to `overlap` sentences that it repeats from before it. Its headings are in
    `chunk.section`, or `span._.section`.
    """
    document = document_of(doc, needs_edus=False)
    if isinstance(doc, Stored):
        return chunks(document, max_tokens, length, overlap=overlap)
    from spacy.tokens import Span

    if not Span.has_extension("section"):
        Span.set_extension("section", getter=_get_section)
    # A run of white space that is too long by itself stays between two chunks.
    tokens = [
        (token.idx, token.idx + len(token))
        for token in doc
        if not (length and token.is_space and length(token.text) > max_tokens)
    ]
    return spans_of(doc, [*chunks(document, max_tokens, length, tokens, overlap)])


def _get_section(span: Span) -> list[str]:
    if span.doc not in _sections:
        _sections[span.doc] = sections(Document(Tree(span.doc.text)))
    return list(section_at(_sections[span.doc], span.start_char).headings)
