"""From a Doc, Document or Tree to what the views read, and from their answers back to Spans."""

from functools import partial
from typing import TYPE_CHECKING

from ..discourse import Document, Tree
from ..views.excerpts import Excerpt

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

Stored = Document | Tree


def document_of(doc: Doc | Stored, *, needs_edus: bool = True) -> Document:
    """Without `needs_edus`, a Doc's sentences are enough. A refused Doc has only those."""
    if isinstance(doc, Stored):
        document = Document(doc) if isinstance(doc, Tree) else doc
    else:
        from spacy.tokens import Doc

        from ..pipeline.storage import to_document

        if not isinstance(doc, Doc):
            raise TypeError(f"expected a parsed Doc, as from nlp(text), not {type(doc).__name__}")
        document = to_document(doc)
        if not document.tree.edus:
            from ..pipeline.refusals import reported

            if not needs_edus and doc.has_annotation("SENT_START"):
                return document
            if refusal := reported(doc):
                raise ValueError(f"this Doc has no discourse tree, as {refusal}")
    if not document.tree.edus and document.blocks:
        raise ValueError(
            "this text is not parsed: run it through a pipeline such as en_c2rnet, "
            "or xx_c2rnet for other languages"
        )
    return document


def with_spans(doc: Doc | Stored, tree: Tree) -> Tree:
    if isinstance(doc, Stored):
        return tree
    from ..pipeline.storage import span_at

    return tree.with_spans(partial(span_at, doc))


def spans_of(doc: Doc, excerpts: list[Excerpt]) -> list[Span]:
    """Spans of the Doc, or of a copy with finer tokens if an excerpt starts or ends inside one."""
    from ..pipeline.storage import span_at
    from ..pipeline.words import split_tokens

    doc = split_tokens(doc, [offset for excerpt in excerpts for offset in excerpt[:2]])
    return [span_at(doc, start, end) for start, end, _ in excerpts]
