"""The views of a parsed Doc. They also take a stored Document or a Tree, without spaCy."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Literal, overload

from .discourse import Document, Node, Tree
from .discourse import dependencies as _dependencies
from .views import chunks, picture, sentences, structure, summary
from .views.excerpts import Excerpt
from .views.structure import nuclei as nuclei
from .views.summary import UnitName
from .views.table import HEADER, Row, csv_rows, rows

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

Stored = Document | Tree
Length = Callable[[str], int]


def render(
    doc: Doc | Stored, *, gold: Doc | Stored | None = None, format: Literal["html", "svg"] = "html"
) -> str:
    """A self-contained picture of the tree. With `gold`, of both trees and their differences."""
    if format == "html":
        if gold is None:
            return picture.html(_document(doc))
        return picture.comparison([(_document(gold), _document(doc))])
    if format == "svg" and gold is None:
        return picture.svg(_document(doc))
    raise ValueError(f"format must be 'html', or 'svg' for a single tree, not {format!r}")


@overload
def summarize(doc: Stored, max_words: int = ..., *, unit: UnitName = ...) -> list[Excerpt]: ...
@overload
def summarize(doc: Doc, max_words: int = ..., *, unit: UnitName = ...) -> list[Span]: ...
def summarize(
    doc: Doc | Stored, max_words: int = summary.MAX_WORDS, *, unit: UnitName = "sentence"
) -> list[Excerpt] | list[Span]:
    """The most central sentences, or EDUs, in text order and with at most `max_words` in all."""
    excerpts = summary.summary(_document(doc), max_words, unit)
    return excerpts if isinstance(doc, Stored) else _spans(doc, excerpts)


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
    document = _document(doc)
    if isinstance(doc, Stored):
        return chunks.chunks(document, max_tokens, length)
    # A run of white space that is too long by itself stays between two chunks.
    tokens = [
        (token.idx, token.idx + len(token))
        for token in doc
        if not (length and token.is_space and length(token.text) > max_tokens)
    ]
    return _spans(doc, chunks.chunks(document, max_tokens, length, tokens))


def sentence_tree(doc: Doc | Stored) -> Tree:
    """The tree whose leaves are sentences."""
    return _with_spans(doc, sentences.sentence_tree(_document(doc)))


def find(doc: Doc | Stored, relation: str) -> list[Node]:
    """The nodes with a relation such as `causal-cause`, or any of a class such as `causal`."""
    return structure.find(_with_spans(doc, _document(doc).tree), relation)


def dependencies(doc: Doc | Stored) -> list[_dependencies.Dependency]:
    """For each EDU, the index of its head and the relation to it."""
    return _dependencies.dependencies(_document(doc).tree)


def table(doc: Doc | Stored) -> list[Row]:
    """A dictionary for each EDU, ready for `pandas.DataFrame`."""
    return rows(_document(doc))


def to_csv(doc: Doc | Stored) -> str:
    """The table as CSV that is safe to open in a spreadsheet."""
    return HEADER + csv_rows(_document(doc))


def _document(doc: Doc | Stored) -> Document:
    if isinstance(doc, Stored):
        document = Document(doc) if isinstance(doc, Tree) else doc
    else:
        from spacy.tokens import Doc

        from .annotations import to_document

        if not isinstance(doc, Doc):
            raise TypeError(f"expected a parsed Doc, as from nlp(text), not {type(doc).__name__}")
        document = to_document(doc)
    if document.text.strip() and not document.tree.edus:
        raise ValueError("this text is not parsed: run it through a pipeline such as en_c2rnet")
    return document


def _with_spans(doc: Doc | Stored, tree: Tree) -> Tree:
    if isinstance(doc, Stored):
        return tree
    from .annotations import span_at

    return tree.with_spans(partial(span_at, doc))


def _spans(doc: Doc, excerpts: list[Excerpt]) -> list[Span]:
    """Spans of the Doc, or of a copy with finer tokens if an excerpt starts or ends inside one."""
    from .annotations import span_at
    from .words import split_tokens

    doc = split_tokens(doc, [offset for excerpt in excerpts for offset in excerpt[:2]])
    return [span_at(doc, start, end) for start, end, _ in excerpts]
