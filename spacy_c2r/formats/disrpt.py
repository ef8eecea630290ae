"""EDU segmentation in the .tok and .conllu files of the DISRPT shared tasks."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from ..discourse import Document, Edu, Sentence, Tree
from ..discourse.offsets import trim
from .failure import Failure
from .text import MAX_BYTES, TOO_LARGE, decode, one_line

_NEW_DOCUMENT = re.compile(rb"#\s*newdoc(?:[ _]id\s*=(.*)|\s*$)")
_SENTENCE_COMMENT = re.compile(rb"#\s*(?:sent_id|text)\s*=")
_TOKEN_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
_STARTS_EDU = re.compile(r"(?:^|\|)(?:(?:BeginSeg=Yes|Seg=B-seg)(?:\||$)|Discourse=)")
_Lines = list[tuple[int, bytes]]


@dataclass
class _Token:
    form: str
    space_after: bool
    starts_edu: bool
    starts_sentence: bool
    starts_paragraph: bool
    words: list[_Token] = field(default_factory=list)  # of a multiword token


def load_all(
    lines: Iterable[bytes], default_id: Any = None, *, sentences: bool = True
) -> Iterator[Document | Failure]:
    """One document for each `# newdoc`. A .tok file has no `sentences`."""
    for id_, numbered in _split_documents(lines):
        id_ = id_ or default_id
        try:
            yield _document(numbered, id_, sentences)
        except ValueError as error:
            yield Failure(id_, str(error))


def dumps(document: Document, *, sentences: bool = True) -> str:
    """Tokens are split at white space, and at the edges of EDUs and sentences."""
    text = document.text
    given = document.sentences if sentences else ()
    edu_starts = {edu.start for edu in document.tree.edus}
    sentence_starts = {sentence.start for sentence in given}
    edges = {edge for word in re.finditer(r"\S+", text) for edge in word.span()}
    cuts = sorted(edges | edu_starts | sentence_starts)
    tokens = [(start, end) for start, end in pairwise(cuts) if not text[start].isspace()]

    blocks: list[list[tuple[int, int]]] = []
    for token in tokens:
        if not blocks or token[0] in sentence_starts:
            blocks.append([])
        blocks[-1].append(token)
    name = "" if document.id is None else one_line(str(document.id))
    lines = [f"# newdoc_id = {name}"]
    for count, block in enumerate(blocks, 1):
        if given:
            lines.append(f"# sent_id = {name}-{count}")
            lines.append(f"# text = {one_line(text[block[0][0] : block[-1][1]])}")
        for number, (start, end) in enumerate(block, 1):
            misc = "Seg=B-seg" if start in edu_starts else "Seg=O"
            if text[end : end + 1].strip():
                misc += "|SpaceAfter=No"
            lines.append("\t".join([str(number), one_line(text[start:end]), *"_" * 7, misc]))
        lines.append("")
    return "\n".join(lines) + "\n"


def _split_documents(lines: Iterable[bytes]) -> Iterator[tuple[str, _Lines]]:
    """Lines beyond the size limit are not kept, as their document will be refused."""
    id_ = ""
    numbered: _Lines = []
    size = content_end = 0
    for number, line in enumerate(lines, 1):
        bare = line.removeprefix(BOM_UTF8)
        if new := _NEW_DOCUMENT.match(bare):
            # Comments since the last token belong to the new document's first sentence.
            cut = content_end if size <= MAX_BYTES else len(numbered)
            if cut:
                yield id_, numbered[:cut]
            id_, numbered, size = (
                (new[1] or b"").decode(errors="replace").strip(),
                numbered[cut:],
                0,
            )
        if size <= MAX_BYTES:
            size += len(line) + 1
            numbered.append((number, line))
            if new or (bare.strip() and not bare.startswith(b"#")):
                content_end = len(numbered)
    yield id_, numbered


def _document(numbered: _Lines, id_: Any, sentences: bool) -> Document:
    if sum(len(line) + 1 for _, line in numbered) > MAX_BYTES:
        raise ValueError(f"the document that starts on line {numbered[0][0]} {TOO_LARGE}")
    tokens, annotated = _tokens(numbered)
    pieces: list[str] = []
    edu_starts, sentence_starts = [], []
    position, gap = 0, ""
    for token in tokens:
        gap = "\n\n" if token.starts_paragraph and pieces else gap
        position += len(gap)
        if token.starts_sentence:
            sentence_starts.append(position)
        form, starts = _surface(token)
        edu_starts += [position + start for start in starts]
        pieces += [gap, form]
        position += len(form)
        gap = " " if token.space_after else ""
    text = "".join(pieces)
    # A single block with no sentence comment is a document that was never split into sentences.
    is_split = len(sentence_starts) > 1 or any(_SENTENCE_COMMENT.match(x) for _, x in numbered)
    return Document(
        Tree(text, [Edu(*extent) for extent in _ranges(text, edu_starts)]),
        tuple(Sentence(*e) for e in _ranges(text, sentence_starts) if sentences and is_split),
        id_,
        dropped=("token annotations",) if annotated else (),
    )


def _tokens(numbered: _Lines) -> tuple[list[_Token], bool]:
    """The tokens, and whether any has annotations such as a lemma or a head."""
    tokens: list[_Token] = []
    new_sentence, new_paragraph, annotated, last_word = True, False, False, 0
    for number, data in numbered:
        line = decode(data, number)
        if not line.strip():
            new_sentence, last_word = True, 0
            continue
        if line.startswith("#"):
            new_paragraph |= line[1:].lstrip().startswith("newpar")
            continue
        fields = line.split("\t")
        if len(fields) < 10:
            raise ValueError(f"line {number} has {len(fields)} tab-separated columns, not 10")
        id_, form, misc = _TOKEN_ID.fullmatch(fields[0].strip()), fields[1].strip(), fields[9]
        if not id_ or not form:
            raise ValueError(f"line {number} needs a token number and a word in its first columns")
        if id_[2] == ".":  # an elided word, which is not in the text
            continue
        annotated |= any(value != "_" for value in fields[2:9])
        starts_edu = bool(_STARTS_EDU.search(misc.strip()))
        token = _Token(form, "SpaceAfter=No" not in misc, starts_edu, new_sentence, new_paragraph)
        if not id_[2] and int(id_[1]) <= last_word and tokens:
            tokens[-1].words.append(token)
            last_word *= int(id_[1]) < last_word
        else:
            tokens.append(token)
            last_word = int(id_[3] or 0)
        new_sentence = new_paragraph = False
    return tokens, annotated


def _surface(token: _Token) -> tuple[str, list[int]]:
    """A token's text, and where in it EDUs start.

    The words of a multiword token need not spell it: Portuguese `da` is `de` and `a`. The words
    are what was segmented, so they are then the text.
    """
    words = token.words or [token]
    gap = "" if "".join(word.form for word in words) == token.form else " "
    starts, position = [], 0
    for word in words:
        if word.starts_edu or (token.starts_edu and not position):
            starts.append(position)
        position += len(word.form) + len(gap)
    return gap.join(word.form for word in words), starts


def _ranges(text: str, starts: list[int]) -> list[tuple[int, int]]:
    edges = sorted({0, *starts, len(text)}) if starts else []
    return [trim(text, start, end) for start, end in pairwise(edges)]
