"""The Document that a Doc holds, and the extensions that read and set it."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from ..discourse import Block, Document, Edu, Node, Sentence, Tree
from ..discourse.filler import without_filler
from ..discourse.offsets import Range, trim
from ..formats.text import without_surrogates
from .sentence_starts import sentences_of, set_sentence_starts
from .stored import StaleResultsError, decode, encode
from .words import Words, split_tokens

_NAME = "c2r"
# Set in a Doc's `user_data` to have the tree that it holds completed, and not replaced.
KEEP_NODES = "c2r_keep_nodes"

# Reading `Span._.ndp` for every sentence would otherwise take quadratic time.
_decoded: WeakKeyDictionary[Doc, tuple[dict[Any, Any], Document, bool]] = WeakKeyDictionary()


def read(doc: Doc) -> Document:
    """What our components and the user have stored. It has sentences once they are profiled."""
    return _read(doc)[0]


def read_or_discard(doc: Doc) -> Document:
    """As `read`, dropping results that are stale and about to be replaced."""
    try:
        return read(doc)
    except StaleResultsError:
        _write(doc, document := Document(Tree(Words.of(doc).text)), False)
        return document


def set_tree(doc: Doc, tree: Tree, *, is_parsed: bool) -> None:
    """A tree that is not parsed only holds the EDUs."""
    _write(doc, replace(read_or_discard(doc), tree=tree), is_parsed)


def set_sentences(doc: Doc, sentences: Iterable[Sentence]) -> None:
    document = replace(read_or_discard(doc), sentences=tuple(sentences))
    _write(doc, document, _read(doc)[1])


def to_document(doc: Doc) -> Document:
    document = read(doc)
    if not document.sentences and doc.has_annotation("SENT_START"):
        document = replace(document, sentences=tuple(sentences_of(doc)))
    # This fills the cached property, with the blocks that the components have found already.
    vars(document)["blocks"] = Words.of(doc).blocks
    return document


def to_doc(nlp: Language, document: Document) -> Doc:
    """A Doc with the document's text and all that is known of it, with tokens split to fit."""
    tree, sentences, text = document.tree, document.sentences, without_surrogates(document.text)
    ranges: list[Range] = [*tree.edus, *sentences]
    doc = nlp.make_doc(text)
    doc = split_tokens(doc, [edge for item in ranges for edge in (item.start, item.end)])
    words = Words.of(doc)
    if words.text != text:
        raise ValueError(f"The {nlp.lang!r} tokenizer changed the text, so offsets would be wrong.")
    if sentences:
        set_sentence_starts(doc, words, words.mask(edge for s in sentences for edge in s[:2]))
    if text != tree.text:
        tree = Tree(text, tree.edus, tree.branches)
    _write(doc, Document(tree, sentences), bool(tree.branches) or len(tree.edus) == 1)
    return doc


def span_at(doc: Doc, start: int, end: int) -> Span:
    span = doc.char_span(start, end, alignment_mode="expand")
    # White space at the edge of a merged token is no part of the unit, and does no harm.
    if span is None or (
        (span.start_char, span.end_char) != (start, end) and len(span.text.strip()) != end - start
    ):
        raise ValueError(
            f"The discourse unit at characters {start} to {end} has an edge inside a token, "
            "as after merging tokens across it. Its offsets are still in `doc._.rst`. To have "
            "Spans, merge tokens before `edu_segmenter` runs."
        )
    return span


def _read(doc: Doc) -> tuple[Document, bool]:
    known = _decoded.get(doc)
    source = known[0] if known else {}
    # Writing replaces every stored value, so one vouches for all, however large `user_data` is.
    if known and any(doc.user_data.get(key) is source[key] for key in islice(source, 1)):
        return known[1:]
    stored = _stored(doc)
    if not known or source or stored:
        values = {key[2:]: value for key, value in stored.items()}
        known = _decoded[doc] = stored, *decode(Words.of(doc).text, values)
    return known[1:]


def _write(doc: Doc, document: Document, is_parsed: bool) -> None:
    for key in _stored(doc):
        del doc.user_data[key]
    doc[:]._.set(_NAME, encode(document, is_parsed))
    _decoded[doc] = _stored(doc), document, is_parsed


def _stored(doc: Doc) -> dict[Any, Any]:
    return {
        key: value
        for key, value in doc.user_data.items()
        if isinstance(key, tuple) and key[:2] == ("._.", _NAME) and value is not None
    }


def _get_blocks(doc: Doc) -> tuple[Block, ...]:
    return Words.of(doc).blocks


def _get_edus(doc: Doc) -> list[Span]:
    return [span_at(doc, edu.start, edu.end) for edu in read(doc).tree.edus]


def _set_edus(doc: Doc, spans: Iterable[Span] | None) -> None:
    text, edus = Words.of(doc).text, []
    for span in spans or ():
        if not isinstance(span, Span) or span.doc is not doc:
            raise ValueError("`doc._.edus` takes Spans of the same Doc, such as doc[0:4].")
        start, end = trim(text, span.start_char, span.end_char)
        if start < end:
            edus.append(Edu(start, end, 1.0))
    set_tree(doc, Tree(text, edus), is_parsed=False)


def _get_rst(doc: Doc) -> Tree | None:
    document, is_parsed = _read(doc)
    return document.tree.with_spans(partial(span_at, doc)) if is_parsed else None


def _set_rst(doc: Doc, tree: Tree | None) -> None:
    text = Words.of(doc).text
    if tree is None:
        set_tree(doc, Tree(text, read_or_discard(doc).tree.edus), is_parsed=False)
    elif tree.text != text:
        raise ValueError("`doc._.rst` takes a Tree over exactly the Doc's text.")
    else:
        # Another Doc's tree would keep that Doc alive, and its own would never be freed.
        set_tree(doc, Tree(text, tree.edus, tree.branches), is_parsed=True)


def _covering(ranges: Sequence[Range], part: Span | Token) -> range:
    """The numbers of the ranges from the one where `part` starts to the one where it ends."""
    span = part if isinstance(part, Span) else part.doc[part.i : part.i + 1]
    text, offset = read(span.doc).text, span.start_char
    piece = text[offset : span.end_char]
    start, end = trim(without_filler(piece), 0, len(piece))
    edges = [offset + start, offset + end - 1]
    first, last = (bisect_right(ranges, edge, key=lambda item: item.start) - 1 for edge in edges)
    if start < end and first >= 0 and edges[0] < ranges[first].end and edges[1] < ranges[last].end:
        return range(first, last + 1)
    return range(0)


def _get_ndp(span: Span) -> str | None:
    sentences = read(span.doc).sentences
    numbers = _covering(sentences, span)
    return sentences[numbers[0]].ndp if len(numbers) == 1 else None


def _get_edu(part: Span | Token) -> Span | None:
    edus = read(part.doc).tree.edus
    numbers = _covering(edus, part)
    return span_at(part.doc, *edus[numbers[0]][:2]) if len(numbers) == 1 else None


def _get_node(part: Span | Token) -> Node | None:
    tree = _get_rst(part.doc)
    if not tree or not (numbers := _covering(tree.edus, part)):
        return None
    node: Node | None = Node(tree, numbers.start, numbers.start + 1)
    while node and node.end < numbers.stop:
        node = node.parent
    return node


Doc.set_extension("blocks", getter=_get_blocks, force=True)
Doc.set_extension("edus", getter=_get_edus, setter=_set_edus, force=True)
Doc.set_extension("rst", getter=_get_rst, setter=_set_rst, force=True)
Span.set_extension("ndp", getter=_get_ndp, force=True)
Span.set_extension(_NAME, default=None, force=True)
for _class in (Span, Token):
    _class.set_extension("edu", getter=_get_edu, force=True)
    _class.set_extension("node", getter=_get_node, force=True)
