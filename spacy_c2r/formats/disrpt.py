"""EDU segmentation in the .tok and .conllu files of the DISRPT shared tasks."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

from ..discourse import Document, Edu, Sentence, Tree
from ..discourse.offsets import Range, trim
from ..discourse.scripts import CLUSTER, is_tokenised
from . import conllu
from .conllu import Passage, Token
from .failure import Failure
from .text import one_line, split_lines

# By the year that they were last or first used: the note on an EDU's first word, and on the rest.
TAGS = {"2023": ("BeginSeg=Yes", None), "2024": ("Seg=B-seg", "Seg=O")}
_FIRST = {first for first, _ in TAGS.values()}
_ALL = {tag for pair in TAGS.values() for tag in pair}


def load_all(
    lines: Iterable[bytes], default_id: Any = None, *, sentences: bool = True
) -> Iterator[Document | Failure]:
    """One document for each `# newdoc`. A .tok file has no `sentences`."""
    for id_, numbered in conllu.split_documents(lines):
        id_ = id_ or default_id
        try:
            source = conllu.decode_lines(numbered)
            passage = conllu.read(source, numbered[0][0] if numbered else 1)
        except ValueError as error:
            yield Failure(id_, str(error))
            continue
        starts = [tokens[0].start for tokens in passage.sentences if sentences and passage.is_split]
        yield Document(
            Tree(passage.text, edus(passage)),
            tuple(Sentence(*extent) for extent in _ranges(passage.text, starts)),
            id_,
            conllu="\n".join(source).strip("\n") or None,
        )


def edus(passage: Passage) -> list[Edu]:
    """By DISRPT's tags, or in a file with none, by GUM's `Discourse=`."""
    rows = [row for token in passage.tokens for row in (token, *token.parts)]
    starts = [row.start for row in rows if _FIRST.intersection(row.notes)] or [
        row.start for row in rows if any(note.startswith("Discourse=") for note in row.notes)
    ]
    return [Edu(*extent) for extent in _ranges(passage.text, starts)]


def dumps(document: Document, *, sentences: bool = True, tag: str | None = None) -> str:
    """The source's own tokens, if it had any, since the task's scorer compares token by token.

    Otherwise the text is split at white space, round each letter of an unspaced script, and at the
    starts of EDUs and sentences. `tag` is a key of TAGS: by default the source's, or the latest.
    """
    lines, passage = _source(document)
    used = {note for token in passage.tokens for word in token.words for note in word.notes}
    first, other = TAGS[tag or ("2023" if TAGS["2023"][0] in used else "2024")]
    given = document.sentences if sentences else ()
    name = "" if document.id is None else one_line(str(document.id)).strip()
    if not (lines and _fits(passage, sentences, given)):
        lines = _lay_out(document, passage.tokens or _split(document, given), given, name)
        passage = conllu.read(lines)
    words = [word for token in passage.tokens for word in token.words]
    for token in passage.tokens:
        if token.parts:
            lines[token.line] = _tagged(token, None)
    openers = _holders(words, document.text, document.tree.edus)
    for index, word in enumerate(words):
        lines[word.line] = _tagged(word, first if index in openers else other)
    return "\n".join(_named(lines, name)).rstrip("\n") + "\n\n"


def has_annotations(document: Document) -> bool:
    return _source(document)[1].is_annotated


def loses_annotations_as_tok(document: Document) -> bool:
    _, passage = _source(document)
    return passage.is_annotated and not _fits(passage, False, ())


def splits_tokens(document: Document) -> bool:
    """Whether an EDU starts inside one of the source's words, which is then tagged whole."""
    words = [word for token in _source(document)[1].tokens for word in token.words]
    starts = _solid_starts(document.text, document.tree.edus) if words else ()
    return not set(_word_edges(words)).issuperset(starts)


def _source(document: Document) -> tuple[list[str], Passage]:
    lines = split_lines(document.conllu) if document.conllu else []
    passage = conllu.read(lines)
    if lines and "".join(passage.text.split()) != "".join(document.text.split()):
        raise ValueError("the words in `conllu` are not those of `text`: correct it, or remove it")
    return lines, passage


def _fits(passage: Passage, is_conllu: bool, sentences: Sequence[Sentence]) -> bool:
    """Whether the source's lines can stand as they are."""
    if is_conllu:
        return passage.is_split or passage.is_annotated or not sentences
    return not passage.is_split


def _split(document: Document, sentences: Sequence[Sentence]) -> list[Token]:
    text = document.text
    edges = {edge for word in re.finditer(r"\S+", text) for edge in word.span()}
    if not is_tokenised(text):
        edges.update(edge for letter in re.finditer(CLUSTER, text) for edge in letter.span())
    edges.update(edu.start for edu in document.tree.edus)
    edges.update(sentence.start for sentence in sentences)
    tokens = []
    for start, end in pairwise(sorted(edges)):
        if not text[start].isspace():
            note = "SpaceAfter=No" if text[end : end + 1].strip() else "_"
            tokens.append(Token(0, ["_", one_line(text[start:end]), *"_" * 7, note]))
    return tokens


def _lay_out(
    document: Document, tokens: list[Token], sentences: Sequence[Sentence], name: str
) -> list[str]:
    """Number the tokens afresh in these sentences. Their heads would then be wrong, and go."""
    if not tokens:
        return []
    paragraphs = _holders(tokens, document.text, document.blocks)
    starts = sorted({0, *_holders(tokens, document.text, sentences)})
    lines = []
    for count, (start, end) in enumerate(pairwise([*starts, len(tokens)]), 1):
        rows = []
        number = 1
        for token in tokens[start:end]:
            if token.parts:
                rows.append(_row(f"{number}-{number + len(token.parts) - 1}", token))
            rows += [_row(str(n), word) for n, word in enumerate(token.words, number)]
            number += len(token.words)
        if sentences:
            lines += ["# newpar"] * (start in paragraphs)
            lines += [f"# sent_id = {name}-{count}", f"# text = {conllu.read(rows).text}"]
        lines += [*rows, ""]
    return lines


def _row(number: str, token: Token) -> str:
    return "\t".join([number, token.form, *"_" * 7, token.columns[9]])


def _tagged(token: Token, tag: str | None) -> str:
    """The row, with this tag in place of the one that it has."""
    notes: list[str | None] = [note for note in token.notes if note not in _ALL]
    notes.insert(next((i for i, note in enumerate(token.notes) if note in _ALL), 0), tag)
    return "\t".join(
        [*token.columns[:9], "|".join(filter(None, notes)) or "_", *token.columns[10:]]
    )


def _named(lines: list[str], name: str) -> list[str]:
    """A file may hold many documents, so each needs its `# newdoc`."""
    heading = f"# newdoc_id = {name}"
    for index, line in enumerate(lines):
        if new := conllu.NEW_DOCUMENT.match(line):
            is_right = (new[1] or "").strip() == name
            return lines if is_right else [*lines[:index], heading, *lines[index + 1 :]]
    return [heading, *lines]


def _holders(tokens: list[Token], text: str, ranges: Iterable[Range]) -> set[int]:
    """The index of the token in which each range starts."""
    edges = _word_edges(tokens)
    return {bisect_right(edges, start) - 1 for start in _solid_starts(text, ranges)}


def _word_edges(tokens: list[Token]) -> list[int]:
    """Offsets that leave out white space, in which the tokens and the text may differ."""
    forms = ("".join(word.form for word in token.words) for token in tokens)
    return [0, *accumulate(len("".join(form.split())) for form in forms)]


def _solid_starts(text: str, ranges: Iterable[Range]) -> Iterator[int]:
    starts = pairwise([0, *(item.start for item in ranges)])
    return accumulate(len("".join(text[start:end].split())) for start, end in starts)


def _ranges(text: str, starts: list[int]) -> list[tuple[int, int]]:
    edges = sorted({0, *starts, len(text)}) if starts else []
    return [trim(text, start, end) for start, end in pairwise(edges)]
