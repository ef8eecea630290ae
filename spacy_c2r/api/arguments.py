"""From a Doc, Document or Tree to what the views read, and from their answers back to Spans."""

from functools import partial
from typing import TYPE_CHECKING

from ..discourse import Document, Tree
from ..views.excerpts import Excerpt

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

Stored = Document | Tree


def document_of(doc: Doc | Stored, *, even_if_refused: bool = False) -> Document:
    """With `even_if_refused`, a Doc that the encoder could not read comes with no EDUs."""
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

            if refusal := reported(doc):
                if even_if_refused:
                    return document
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
