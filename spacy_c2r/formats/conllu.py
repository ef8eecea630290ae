"""CoNLL-U, and DISRPT's .tok, which has the same ten columns: a text with its words in it."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from .text import MAX_BYTES, TOO_LARGE, decode

NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[ _]id\s*=(.*)|\s*$)")
_SENTENCE_COMMENT = re.compile(r"#\s*(?:sent_id|text)\s*=")
_TOKEN_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
NumberedLines = list[tuple[int, bytes]]


@dataclass
class Token:
    """A row of the file. A multiword token has its words as `parts`."""

    line: int  # index among the document's lines
    columns: list[str]
    parts: list[Token] = field(default_factory=list)
    start: int = 0  # in the text

    @property
    def form(self) -> str:
        return self.columns[1].strip()

    @property
    def end(self) -> int:
        return self.words[-1].start + len(self.words[-1].form)

    @property
    def notes(self) -> list[str]:
        """The entries of the last column."""
        return [note for note in self.columns[9].strip().split("|") if note not in ("", "_")]

    @property
    def words(self) -> list[Token]:
        return self.parts or [self]


class Passage(NamedTuple):
    text: str
    sentences: list[list[Token]]
    is_split: bool  # False for a document that was never split into sentences

    @property
    def tokens(self) -> list[Token]:
        return [token for sentence in self.sentences for token in sentence]

    @property
    def is_annotated(self) -> bool:
        """Whether any word has a lemma, a head or the like."""
        words = (word for token in self.tokens for word in token.words)
        return any(value != "_" for word in words for value in word.columns[2:9])


def split_documents(lines: Iterable[bytes]) -> Iterator[tuple[str, NumberedLines]]:
    """Each `# newdoc` with its id. Lines over the size limit are left out, to be refused."""
    id_ = ""
    numbered: NumberedLines = []
    size = content_end = 0
    for number, line in enumerate(lines, 1):
        bare = line.removeprefix(BOM_UTF8)
        new = NEW_DOCUMENT.match(bare.decode(errors="replace")) if bare.startswith(b"#") else None
        if new:
            # Comments since the last token belong to the new document's first sentence.
            cut = content_end if size <= MAX_BYTES else len(numbered)
            if cut:
                yield id_, numbered[:cut]
            id_, numbered, size = (new[1] or "").strip(), numbered[cut:], 0
        if size <= MAX_BYTES:
            size += len(line) + 1
            numbered.append((number, line))
            if new or (bare.strip() and not bare.startswith(b"#")):
                content_end = len(numbered)
    yield id_, numbered


def decode_lines(numbered: NumberedLines) -> list[str]:
    if sum(len(line) + 1 for _, line in numbered) > MAX_BYTES:
        raise ValueError(f"the document that starts on line {numbered[0][0]} {TOO_LARGE}")
    return [decode(line, number) for number, line in numbered]


def read(lines: list[str], first_line: int = 1) -> Passage:
    """One document. Its text follows `SpaceAfter=No` and `# newpar`."""
    sentences, openers = _sentences(lines, first_line)
    pieces: list[str] = []
    position, gap = 0, ""
    for token in (token for sentence in sentences for token in sentence):
        gap = "\n\n" if token.line in openers and pieces else gap
        token.start = position + len(gap)
        # The words need not spell their token: Portuguese `da` is `de` and `a`. They are what is
        # annotated, so they are then the text.
        inner_gap = "" if "".join(word.form for word in token.words) == token.form else " "
        for word in token.words:
            word.start = position + len(gap)
            pieces += [gap, word.form]
            position, gap = word.end, inner_gap
        gap = "" if "SpaceAfter=No" in token.notes else " "
    is_split = len(sentences) > 1 or any(map(_SENTENCE_COMMENT.match, lines))
    return Passage("".join(pieces), sentences, is_split)


def _sentences(lines: list[str], first_line: int) -> tuple[list[list[Token]], set[int]]:
    """The tokens of each sentence, and the lines of those that open a paragraph."""
    sentences: list[list[Token]] = [[]]
    openers, new_paragraph, last_word = set(), False, 0
    for index, line in enumerate(lines):
        if not line.strip():
            sentences.append([])
            last_word = 0
            continue
        if line.startswith("#"):
            new_paragraph |= line[1:].lstrip().startswith("newpar")
            continue
        token, number = Token(index, line.split("\t")), first_line + index
        if len(token.columns) < 10:
            raise ValueError(
                f"line {number} has {len(token.columns)} tab-separated columns, not 10"
            )
        if not (id_ := _TOKEN_ID.fullmatch(token.columns[0].strip())) or not token.form:
            raise ValueError(f"line {number} needs a token number and a word in its first columns")
        if id_[2] == ".":  # an elided word, which is not in the text
            continue
        if not id_[2] and int(id_[1]) <= last_word:
            sentences[-1][-1].parts.append(token)
            last_word *= int(id_[1]) < last_word
        else:
            sentences[-1].append(token)
            last_word = int(id_[3] or 0)
        if new_paragraph:
            openers.add(index)
        new_paragraph = False
    return [sentence for sentence in sentences if sentence], openers
