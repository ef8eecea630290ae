"""The text that the encoder reads: the same words, however they were typed and spaced."""

import re
from collections.abc import Sequence
from typing import NamedTuple

# A hash or an address says nothing more after this, and would cost a wordpiece every character.
_MAX_WORD_LENGTH = 100
_PLAIN_QUOTES = str.maketrans("‘’‚“”„", "'''\"\"\"")
_ATTACHES_LEFT = re.compile(r"[,;:%)\]}]|\.|[!?]+|n't|'(s|m|d|re|ve|ll)", re.IGNORECASE)
_ATTACHES_RIGHT = frozenset("([{$£€")


class Passage(NamedTuple):
    text: str
    starts: list[int]
    ends: list[int]


def typeset(words: Sequence[str], spaces: Sequence[bool]) -> Passage:
    """Join words with plain quotes and single spaces, closing the gaps of pre-tokenised text."""
    plain = [
        " ".join(word[:_MAX_WORD_LENGTH].translate(_PLAIN_QUOTES).replace("''", '"').split())
        for word in (word.replace("``", '"') for word in words)
    ]
    spaced = [*spaces[:-1], False]
    in_quotation = False
    for index, word in enumerate(plain):
        space_before = index == 0 or spaced[index - 1]
        if word == '"':
            space_after = index == len(plain) - 1 or spaced[index]
            # Spacing tells which way a quotation mark faces; without it, they alternate.
            in_quotation = space_before if space_before != space_after else not in_quotation
            if space_before and space_after:
                spaced[index if in_quotation else index - 1] = False
        elif index and _ATTACHES_LEFT.fullmatch(word):
            spaced[index - 1] = False
        elif word in _ATTACHES_RIGHT:
            spaced[index] = False

    pieces, starts, ends, position = [], [], [], 0
    for word, space in zip(plain, spaced, strict=False):
        starts.append(position)
        ends.append(position + len(word))
        pieces.append(word + " " * space)
        position += len(word) + space
    return Passage("".join(pieces), starts, ends)
