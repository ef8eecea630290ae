"""Running a pipeline over Documents, keeping what they already say."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from spacy.language import Language

from ..discourse import Document, Tree
from .storage import to_doc, to_document


def parse_documents(
    nlp: Language, documents: Iterable[Document], batch_size: int | None = None
) -> Iterator[Document]:
    """Parse in order. Given EDUs, sentences and content types are kept; a given tree is not."""
    pairs = ((to_doc(nlp, _without_tree(document)), document) for document in documents)
    for doc, given in nlp.pipe(pairs, as_tuples=True, batch_size=batch_size):
        parsed = to_document(doc)
        sentences = parsed.sentences
        if given.sentences:
            found = {sentence.start: sentence for sentence in sentences}
            sentences = tuple(
                sentence if sentence.ndp else found[sentence.start]._replace(end=sentence.end)
                for sentence in given.sentences
            )
        yield replace(given, tree=parsed.tree, sentences=sentences)


def _without_tree(document: Document) -> Document:
    edus = [
        edu._replace(confidence=1.0) if edu.confidence is None else edu
        for edu in document.tree.edus
    ]
    return replace(document, tree=Tree(document.text, edus))
