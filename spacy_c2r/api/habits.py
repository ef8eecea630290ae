"""Working the spaCy way: one call to extend a pipeline, and results in `doc.spans`."""

from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..discourse.dependencies import dependencies
from ..pipeline.assembly import add_components
from ..pipeline.loading import default_pipeline, locate
from ..pipeline.storage import span_at
from .arguments import document_of

_EDUS, _CONTENT_TYPES = "edus", "content_types"


def add_to(nlp: Language, model: str | Path | Language | None = None) -> Language:
    """Add a trained pipeline's components at the end of `nlp`, and return `nlp`.

    The default is the most accurate one that is installed for the language. A component whose name
    is taken, as `transformer` may be, gets the prefix `c2r_`.
    """
    if not isinstance(model, Language):
        name = str(model or (default_pipeline() if nlp.lang == "en" else "xx_c2rnet"))
        locate(name)
        model = spacy.load(name)
    add_components(nlp, model)
    return nlp


def set_spans(doc: Doc) -> Doc:
    """Fill `doc.spans["edus"]` and `doc.spans["content_types"]`, and return the Doc.

    An EDU's label is the relation by which it attaches, `root`, or with no tree `edu`. spaCy does
    not move these Spans when tokens are merged or split: call this afterwards.
    """
    document = document_of(doc)
    tree, unattached = document.tree, "edu" if doc._.rst is None else "root"
    # Groups from before a merge cannot be serialised, so they go even if new ones cannot be made.
    for key in (_EDUS, _CONTENT_TYPES):
        doc.spans.pop(key, None)
    doc.spans[_EDUS] = [
        _labelled(doc, edu.start, edu.end, link.relation or unattached)
        for edu, link in zip(tree.edus, dependencies(tree), strict=True)
    ]
    doc.spans[_CONTENT_TYPES] = [
        _labelled(doc, start, end, ndp) for start, end, ndp, _ in document.sentences if ndp
    ]
    return doc


def _labelled(doc: Doc, start: int, end: int, label: str) -> Span:
    span = span_at(doc, start, end)
    return Span(doc, span.start, span.end, label)
