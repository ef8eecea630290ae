"""The text that the encoder reads: the same words, however they were typed and spaced."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# A hash or an address says nothing more after this, and would cost a wordpiece every character.
_MAX_WORD_LENGTH = 100
_PLAIN_QUOTES = str.maketrans("‘’‚“”„", "'''\"\"\"")
_ATTACHES_LEFT = re.compile(r"[,;:%)\]}]|\.|[!?]+|n't|'(s|m|d|re|ve|ll)", re.IGNORECASE)
_ATTACHES_RIGHT = frozenset("([{$£€")
# Keeps two words from sharing a wordpiece, with no space. The encoder is never shown it.
SEAM = "\uffff"


class Passage(NamedTuple):
    """`inner` numbers the words that are only letters, and may go on from the one before."""

    text: str
    starts: list[int]
    ends: list[int]
    inner: Sequence[int] = ()


def typeset(words: Sequence[str], spaces: Sequence[bool]) -> Passage:
    """Join words with plain quotes and single spaces, closing the gaps of pre-tokenised text."""
    words, spaces = list(words), list(spaces)
    for index in range(len(words) - 1):
        # spaCy cuts `` in two. The first half stands for the mark, and the second for nothing.
        if words[index] == words[index + 1] == "`" and not spaces[index]:
            words[index : index + 2] = "``", ""
            spaces[index : index + 2] = spaces[index + 1], False
    plain = [
        " ".join(word[:_MAX_WORD_LENGTH].translate(_PLAIN_QUOTES).replace("''", '"').split())
        for word in (word.replace("``", '"') for word in words)
    ]
    spaced = [*spaces[:-1], False]
    for index, word in enumerate(plain):
        # spaCy cuts a detached 'm or 've after its apostrophe.
        joined = "".join(plain[index : index + 2]) if word == "'" and not spaces[index] else word
        if index and _ATTACHES_LEFT.fullmatch(joined):
            spaced[index - 1] = False
        elif word in _ATTACHES_RIGHT:
            spaced[index] = False
    for gap in _gaps_inside_quotations(words, plain, spaces):
        spaced[gap] = False
    return join(plain, [" " * space for space in spaced])


def join(words: Sequence[str], joints: Sequence[str]) -> Passage:
    pieces, starts, ends, position = [], [], [], 0
    for word, joint in zip(words, joints, strict=False):
        starts.append(position)
        ends.append(position + len(word))
        pieces.append(word + joint)
        position += len(word) + len(joint)
    return Passage("".join(pieces), starts, ends)


def _gaps_inside_quotations(
    words: Sequence[str], plain: Sequence[str], spaces: Sequence[bool]
) -> Iterator[int]:
    """Spacing tells which way a quotation mark faces, or else its shape; failing both, marks
    alternate."""
    opening = {"``": True, "''": False, "„": True, "“": "„" not in words, "”": False}
    gaps, in_quotation = [True, *spaces[:-1], True], False
    for index in (index for index, word in enumerate(plain) if word == '"'):
        before, after = gaps[index : index + 2]
        in_quotation = before if before != after else opening.get(words[index], not in_quotation)
        if before and after:
            yield index if in_quotation else index - 1
