"""Leaving a Doc unparsed if its encoder mostly cannot read it, since its tree would be noise."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from spacy.pipeline import Sentencizer
from spacy.tokens import Doc

from ..encoder.frozen import FrozenEncoder
from .legibility import foreign_script
from .words import Words

# A head's `cfg` lists here the scripts that it was trained on although its encoder lacks them.
_TRAINED_ON = "foreign_scripts"


@dataclass
class Refusal:
    script: str
    encoder: FrozenEncoder
    is_reported: bool = False

    @classmethod
    def of(cls, text: str, encoder: FrozenEncoder) -> Refusal | None:
        script = foreign_script(text, encoder.alphabet)
        return cls(script, encoder) if script else None

    def binds(self, cfg: dict[str, Any]) -> bool:
        """Whether it holds for the head that has this `cfg`."""
        is_reader = cfg.get("encoder") == self.encoder.signature
        return is_reader and self.script not in cfg.get(_TRAINED_ON, ())

    def __str__(self) -> str:
        letters = "accented Latin" if self.script == "Latin" else self.script
        problem = f"this pipeline's encoder cannot read most of the text ({letters} letters)"
        if self.encoder.alphabet.is_multilingual:
            return problem
        return f"{problem}: for languages other than English, use the pipeline xx_c2rnet"


_refusals: WeakKeyDictionary[Doc, list[Refusal]] = WeakKeyDictionary()


def check(doc: Doc, encoder: FrozenEncoder) -> None:
    """Note, for the heads that follow, whether the encoder can read the Doc."""
    if refusal := Refusal.of(Words.of(doc).text, encoder):
        others = [other for other in _refusals.get(doc, ()) if other.encoder is not encoder]
        _refusals[doc] = [*others, refusal]


def find(doc: Doc, cfg: dict[str, Any]) -> Refusal | None:
    return next((refusal for refusal in _refusals.get(doc, ()) if refusal.binds(cfg)), None)


def reported(doc: Doc) -> Refusal | None:
    """The refusal that left this Doc unparsed, if one did."""
    return next((refusal for refusal in _refusals.get(doc, ()) if refusal.is_reported), None)


def waive(docs: Iterable[Doc], cfg: dict[str, Any]) -> None:
    """A head goes on to accept whatever it is trained on."""
    for doc in docs:
        if refusal := find(doc, cfg):
            cfg[_TRAINED_ON] = [*cfg.get(_TRAINED_ON, ()), refusal.script]


def report(doc: Doc, refusal: Refusal) -> None:
    """Warn once a Doc. It gets sentences by punctuation, so that `doc.sents` stops no loop."""
    if not refusal.is_reported:
        refusal.is_reported = True
        if not doc.has_annotation("SENT_START"):
            Sentencizer()(doc)
        warnings.warn(f"A Doc gets no discourse tree, as {refusal}.", stacklevel=2)
