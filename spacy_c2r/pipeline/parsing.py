"""Running a pipeline over Documents, keeping what they already say."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from spacy.language import Language
from spacy.tokens import Doc

from ..discourse import Document, Sentence, Tree
from .architectures.encoder import encoders_before
from .base import HeadPipe
from .refusals import Refusal
from .storage import KEEP_NODES, to_doc, to_document


def parse_documents(
    nlp: Language,
    documents: Iterable[Document],
    batch_size: int | None = None,
    *,
    keep_nodes: bool = False,
) -> Iterator[Document]:
    """Parse in order. Given EDUs, sentences and content types are kept.

    A given tree is replaced, or with `keep_nodes` completed.
    """
    pairs = ((_prepare(nlp, document, keep_nodes), document) for document in documents)
    for doc, given in nlp.pipe(pairs, as_tuples=True, batch_size=batch_size):
        parsed = to_document(doc)
        tree = parsed.tree
        if tree.text != given.text:
            # The Doc has a stand-in for each lone surrogate.
            tree = Tree(given.text, tree.edus, tree.branches)
        sentences = [_profiled(sentence, parsed.sentences) for sentence in given.sentences]
        yield replace(given.with_tree(tree), sentences=tuple(sentences) or parsed.sentences)


def find_refusal(nlp: Language, text: str) -> Refusal | None:
    """Why the pipeline would give this text no tree, found without running it."""
    heads = [component for _, component in nlp.pipeline if isinstance(component, HeadPipe)]
    for model in () if text.isascii() else encoders_before(nlp):
        refusal = Refusal.of(text, model.attrs["encoder"])
        if refusal and any(refusal.binds(head.cfg) for head in heads):
            return refusal
    return None


def _prepare(nlp: Language, document: Document, keep_nodes: bool) -> Doc:
    edus = [
        edu._replace(confidence=1.0) if edu.confidence is None else edu
        for edu in document.tree.edus
    ]
    tree = Tree(document.text, edus, document.tree.branches if keep_nodes else ())
    doc = to_doc(nlp, Document(tree, document.sentences))
    if keep_nodes:
        doc.user_data[KEEP_NODES] = True
    return doc


def _profiled(given: Sentence, found: Sequence[Sentence]) -> Sentence:
    """The given sentence with a content type. The one found for it lacks filler at its edges."""
    index = bisect_left(found, given.start, key=lambda sentence: sentence.start)
    if given.ndp or index == len(found) or found[index].start >= given.end:
        return given
    return found[index]._replace(start=given.start, end=given.end)
