"""spaCy's tokenizer, with the further cuts that sentences in real text need."""

from itertools import pairwise
from typing import Self

from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..discourse.filler import find_filler
from ..formats.text import without_surrogates
from .run_ons import find_run_ons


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
        cuts = [i for i in sorted(edges) if i and len("".join(text[i - 1 : i + 1].split())) == 2]
        if not cuts:
            return tokenize(text)
        pieces = [tokenize(text[start:end]) for start, end in pairwise([0, *cuts, len(text)])]
        return Doc.from_docs(pieces, ensure_whitespace=False, attrs=["NORM"])
