"""How a Doc stores its discourse results, and the extensions that read them.

The results are one plain value under a Span's key, with character offsets relative to that span:
the form that survives serialising, `Doc.from_docs`, `Span.as_doc` and retokenising. Each range
carries a checksum of its text, so results that no longer fit their Doc are noticed.
"""

import zlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from typing import Any, cast
from weakref import WeakKeyDictionary

import numpy as np
from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.tokens import Doc, Span
from thinc.types import Ints2d

from ..discourse import Branch, Document, Edu, Sentence, Tree
from ..discourse.offsets import Range, check_ranges, trim
from .words import Words, split_tokens

FORMAT = 1
_NAME = "c2r"


class StaleResultsError(ValueError):
    def __init__(self) -> None:
        super().__init__(
            "The discourse results on this Doc do not fit its text: it was cut from a parsed Doc "
            "inside an EDU, or joined from Docs that were not all parsed. Parse it again."
        )


@dataclass(frozen=True)
class Results:
    """What is known of a Doc. None marks a stage that has not run."""

    text: str
    edus: Sequence[Edu] | None = None
    branches: Sequence[Branch] | None = None
    sentences: Sequence[Sentence] | None = None

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.text, self.edus or (), self.branches or ())


# Reading `Span._.ndp` for every sentence would otherwise take quadratic time.
_decoded: WeakKeyDictionary[Doc, tuple[dict[Any, Any], Results]] = WeakKeyDictionary()


def read(doc: Doc) -> Results:
    source, results = _decoded.get(doc, ({}, None))
    # Writing replaces every stored value, so one vouches for all, however large `user_data` is.
    if results and any(doc.user_data.get(key) is source[key] for key in islice(source, 1)):
        return results
    stored = _stored(doc)
    if results is None or source or stored:
        results = _decode(doc.text, stored)
        _decoded[doc] = stored, results
    return results


def read_or_discard(doc: Doc) -> Results:
    """The Doc's results, or none if they are stale and about to be replaced."""
    try:
        return read(doc)
    except StaleResultsError:
        return Results(doc.text)


def write(doc: Doc, results: Results) -> None:
    def rows(ranges: Iterable[Any] | None) -> list[list[Any]] | None:
        return None if ranges is None else [[*r, _checksum(results.text, *r[:2])] for r in ranges]

    branches = results.branches
    for key in _stored(doc):
        del doc.user_data[key]
    value = {
        "format": FORMAT,
        "edus": rows(results.edus),
        "sentences": rows(results.sentences),
        "nodes": None if branches is None else [[*b[:2], [*b.splits], *b[3:]] for b in branches],
    }
    doc[:]._.set(_NAME, value)
    _decoded[doc] = _stored(doc), results


def to_document(doc: Doc) -> Document:
    results = read(doc)
    sentences = results.sentences
    if sentences is None and doc.has_annotation("SENT_START"):
        sentences = sentences_of(doc)
    return Document(results.tree, tuple(sentences or ()))


def to_doc(nlp: Language, document: Document) -> Doc:
    """A Doc with the document's text and all that is known of it, with tokens split to fit."""
    tree, sentences = document.tree, document.sentences
    doc = nlp.make_doc(document.text)
    if doc.text != document.text:
        raise ValueError(f"The {nlp.lang!r} tokenizer changed the text, so offsets would be wrong.")
    ranges: list[Range] = [*tree.edus, *sentences]
    doc = split_tokens(doc, [edge for item in ranges for edge in (item.start, item.end)])
    if sentences:
        words = Words.of(doc)
        starts = np.zeros(len(words.tokens) + 1, bool)
        starts[words.containing(edge for sentence in sentences for edge in sentence[:2])] = True
        set_sentence_starts(doc, words, starts[:-1])
    is_parsed = bool(tree.branches) or len(tree.edus) == 1
    branches = tree.branches if is_parsed else None
    write(doc, Results(document.text, tree.edus or None, branches, sentences or None))
    return doc


def sentence_marks(doc: Doc, words: Words) -> np.ndarray:
    """For each word: 1 if it starts a sentence, -1 if it does not, 0 if that is undecided."""
    tokens = doc.to_array(SENT_START).astype(np.int64)
    marks = np.append(tokens[words.tokens], 0)
    # A sentence that starts on white space starts, for us, at the next word.
    marks[np.searchsorted(words.tokens, np.flatnonzero(tokens == 1))] = 1
    marks[0] = 1
    return marks[:-1]


def set_sentence_starts(doc: Doc, words: Words, starts: np.ndarray) -> None:
    """Decide the tokens that are undecided; `starts` says which words start a sentence."""
    tokens = doc.to_array(SENT_START).astype(np.int64)
    if (tokens == 0).any():
        new = starts & (sentence_marks(doc, words) == 0)
        tokens[words.tokens[new]] = 1
        tokens[tokens == 0] = -1
        doc.from_array([SENT_START], cast(Ints2d, tokens.astype(np.uint64)[:, None]))


def sentences_of(doc: Doc) -> list[Sentence]:
    """The Doc's own sentences, trimmed, with no content types."""
    words = Words.of(doc)
    opens = sentence_marks(doc, words) == 1
    return [Sentence(*extent) for extent in words.extents(opens, doc.text)]


def _stored(doc: Doc) -> dict[Any, Any]:
    return {
        key: value
        for key, value in doc.user_data.items()
        if isinstance(key, tuple) and key[:2] == ("._.", _NAME) and value is not None
    }


def _checksum(text: str, start: int, end: int) -> int:
    return zlib.crc32(text[max(0, start) : end].encode())


def _decode(text: str, stored: dict[Any, Any]) -> Results:
    """Join the parts that `Doc.from_docs` leaves, less what `Span.as_doc` has cut away."""
    parts: list[Results] = []
    covered = 0
    for (_, _, start, end), value in sorted(stored.items()):
        if value["format"] > FORMAT:
            raise ValueError(
                f"This Doc's discourse results have format {value['format']}, and this version "
                f"of spacy_c2r reads up to {FORMAT}. Upgrade spacy_c2r."
            )
        if text[max(0, start) : max(0, end)].strip() or len(stored) == 1:
            if text[covered : max(0, start)].strip() or (parts and start < covered):
                raise StaleResultsError
            parts.append(_decode_part(text, start, value))
            covered = max(0, end)
    if not stored:
        return Results(text)
    if text[covered:].strip():
        raise StaleResultsError

    edus: list[Edu] = []
    branches: list[Branch] = []
    for part in parts:
        branches += [branch.shifted(len(edus)) for branch in part.branches or ()]
        edus += part.edus or ()
    sentences = [sentence for part in parts for sentence in part.sentences or ()]
    segmented = [part.edus is not None for part in parts]
    if any(segmented) and not all(segmented):
        raise StaleResultsError
    return Results(
        text,
        edus if all(segmented) else None,
        branches if all(part.branches is not None for part in parts) else None,
        sentences if all(part.sentences is not None for part in parts) else None,
    )


def _decode_part(text: str, offset: int, value: dict[str, Any]) -> Results:
    def inside(rows: Iterable[Sequence[Any]]) -> Iterator[tuple[int, bool, list[Any]]]:
        for index, (start, end, *rest, checksum) in enumerate(rows):
            start, end = start + offset, end + offset
            if end > 0 and start < len(text):
                yield index, _checksum(text, start, end) == checksum, [start, end, *rest]

    results = Results(text)
    if value["edus"] is not None:
        kept = list(inside(value["edus"]))
        if not all(fits for _, fits, _ in kept):
            raise StaleResultsError
        results = replace(results, edus=[Edu(*row) for _, _, row in kept])
        if value["nodes"] is not None:
            first = kept[0][0] if kept else 0
            nodes = (Branch(*row).shifted(-first) for row in value["nodes"])
            whole = [node for node in nodes if node.start >= 0 and node.end <= len(kept)]
            results = replace(results, branches=whole)
    if value["sentences"] is not None:
        # Part of a sentence is not that sentence, so its content type is not kept.
        sentences = [Sentence(*row) for _, fits, row in inside(value["sentences"]) if fits]
        results = replace(results, sentences=sentences)
    return results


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


def _get_edus(doc: Doc) -> list[Span]:
    return [span_at(doc, edu.start, edu.end) for edu in read(doc).edus or ()]


def _set_edus(doc: Doc, spans: Iterable[Span] | None) -> None:
    results, edus = read_or_discard(doc), []
    for span in spans or ():
        if not isinstance(span, Span) or span.doc is not doc:
            raise ValueError("`doc._.edus` takes Spans of the same Doc, such as doc[0:4].")
        start, end = trim(results.text, span.start_char, span.end_char)
        if start < end:
            edus.append(Edu(start, end, 1.0))
    check_ranges(results.text, edus, "EDU")
    write(doc, replace(results, edus=edus or None, branches=None))


def _get_rst(doc: Doc) -> Tree | None:
    results = read(doc)
    return None if results.branches is None else results.tree.with_spans(partial(span_at, doc))


def _set_rst(doc: Doc, tree: Tree | None) -> None:
    results = read_or_discard(doc)
    if tree is None:
        write(doc, replace(results, branches=None))
    elif tree.text != results.text:
        raise ValueError("`doc._.rst` takes a Tree over exactly the Doc's text.")
    else:
        write(doc, replace(results, edus=tree.edus, branches=tree.branches))


def _get_ndp(span: Span) -> str | None:
    results = read(span.doc)
    sentences = results.sentences or ()
    start, end = trim(results.text, span.start_char, span.end_char)
    index = bisect_right(sentences, start, key=lambda sentence: sentence.start) - 1
    return sentences[index].ndp if index >= 0 and start < end <= sentences[index].end else None


Doc.set_extension("edus", getter=_get_edus, setter=_set_edus, force=True)
Doc.set_extension("rst", getter=_get_rst, setter=_set_rst, force=True)
Span.set_extension("ndp", getter=_get_ndp, force=True)
Span.set_extension(_NAME, default=None, force=True)
