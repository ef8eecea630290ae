"""A packaged pipeline's tokenizer, and guards against spaCy's quadratic time on huge strings."""

import re
from collections.abc import Callable
from functools import partial

from spacy import registry
from spacy.attrs import LIKE_URL
from spacy.language import Language
from spacy.tokenizer import Tokenizer

from ..pipeline.tokenizer import AnyScriptTokenizer, CuttingTokenizer

_LONGEST_SPLIT = 500
_LONGEST_URL = 2048
_CALLBACK = "spacy_c2r.bound_urls.v1"


def guard(nlp: Language) -> None:
    """Takes effect when the pipeline is saved and loaded."""
    nlp.config["nlp"]["after_creation"] = {"@callbacks": _CALLBACK}
    if isinstance(nlp.tokenizer, Tokenizer):
        # spaCy peels off punctuation a mark at a time, which for 100,000 of them takes minutes.
        own, unbroken = nlp.tokenizer.token_match, rf"\S{{{_LONGEST_SPLIT}}}"
        pattern = f"{own.__self__.pattern}|{unbroken}" if own else unbroken
        nlp.tokenizer.token_match = re.compile(pattern).match


@registry.callbacks(_CALLBACK)
def make_bound_urls() -> Callable[[Language], Language]:
    """For `nlp.after_creation`: our tokenizer, and a `like_url` that reads only a token's start."""

    def bound_urls(nlp: Language) -> Language:
        getters = nlp.vocab.lex_attr_getters  # type: ignore[attr-defined]
        getters[LIKE_URL] = partial(_on_start, getters[LIKE_URL])
        if type(nlp.tokenizer) is Tokenizer:
            kind = AnyScriptTokenizer if nlp.lang == "xx" else CuttingTokenizer
            nlp.tokenizer = kind.like(nlp.tokenizer)
        return nlp

    return bound_urls


def _on_start(like_url: Callable[[str], bool], text: str) -> bool:
    return like_url(text[:_LONGEST_URL])
