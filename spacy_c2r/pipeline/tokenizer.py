"""spaCy's tokenizer, with the further cuts that sentences in real text need."""

import re
from itertools import pairwise
from typing import Self

from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..discourse.filler import find_filler
from ..discourse.scripts import CLUSTER, INVISIBLE, WIDE_PUNCTUATION
from ..formats.text import without_surrogates
from .run_ons import find_run_ons

# A wide point or comma between digits is part of a number.
_ALONE = re.compile(
    rf"{CLUSTER}|(?!(?<=\d)[．：]\d|(?<=\d)，\d{{3}}(?![\d年]))"
    rf"[{WIDE_PUNCTUATION}؟،؛۔।॥։።፣፤“”«»„][{INVISIBLE}]*|\((?<=\w\()|\)(?=\w)"
)


class TolerantTokenizer(Tokenizer):
    """A Doc cannot hold a lone surrogate, so each becomes U+FFFD."""

    @classmethod
    def like(cls, other: Tokenizer) -> Self:
        _, arguments, *_ = other.__reduce__()
        return cls(*arguments)

    def __call__(self, text: str) -> Doc:
        return super().__call__(without_surrogates(text))


class CuttingTokenizer(TolerantTokenizer):
    """Also cuts round filler, and after a stop that lacks its space."""

    def __call__(self, text: str) -> Doc:
        tokenize = super().__call__
        edges = {edge for extent in find_filler(text) for edge in extent}
        edges.update(run_on.start for run_on in find_run_ons(text))
        if not (cuts := _inside_words(text, edges)):
            return tokenize(text)
        pieces = [tokenize(text[start:end]) for start, end in pairwise([0, *cuts, len(text)])]
        return Doc.from_docs(pieces, ensure_whitespace=False, attrs=["NORM"])


class AnyScriptTokenizer(CuttingTokenizer):
    """Also makes a token of each letter of an unspaced script, and of each of its stops."""

    def __call__(self, text: str) -> Doc:
        cuts = _inside_words(text, {i for match in _ALONE.finditer(text) for i in match.span()})
        if not cuts:
            return super().__call__(text)
        # One call on a spaced copy is far faster than a call for each letter.
        spaced = super().__call__(" ".join(text[a:b] for a, b in pairwise([0, *cuts, len(text)])))
        added = {cut + number for number, cut in enumerate(cuts)}
        spaces = [bool(t.whitespace_) and t.idx + len(t) not in added for t in spaced]
        return Doc(self.vocab, [token.text for token in spaced], spaces)


def _inside_words(text: str, offsets: set[int]) -> list[int]:
    return [i for i in sorted(offsets) if i and len("".join(text[i - 1 : i + 1].split())) == 2]
