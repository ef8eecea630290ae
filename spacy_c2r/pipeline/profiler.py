"""The `ndp_profiler` component."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model
from torch import Tensor

from ..discourse import Sentence
from ..discourse.content_types import CONTENT_TYPES
from ..networks.units import Units
from . import storage
from .base import HeadPipe
from .inputs import make_units, require_sentences, tensor
from .sentence_starts import sentences_of
from .words import Words


class NdpProfiler(HeadPipe):
    """Gives each sentence a news content type."""

    def units(self, doc: Doc, words: Words) -> Units:
        return self._units(doc, words, require_sentences(doc, self.name))

    def decoding(self) -> dict[str, Any]:
        return {"transitions": self.cfg.get("transitions", ())}

    def annotate(self, doc: Doc, prediction: tuple[Tensor, Tensor] | None) -> None:
        sentences = []
        if prediction is not None:
            labels, confidences = prediction[0].tolist(), self.confidences(prediction[1])
            sentences = [
                sentence._replace(ndp=self.labels[label], confidence=confidence)
                for sentence, label, confidence in zip(
                    sentences_of(doc), labels, confidences, strict=True
                )
            ]
        storage.set_sentences(doc, sentences)

    def training_pair(self, example: Example, words: Words) -> tuple[Units, Tensor] | None:
        sentences = storage.read(example.reference).sentences
        labels = [self.labels.index(s.ndp) if s.ndp in self.labels else -1 for s in sentences]
        if max(labels, default=-1) < 0:
            return None
        target = tensor(np.array(labels), self.device)
        return self._units(example.predicted, words, sentences), target

    def read_corpus(self, references: Iterable[Doc], nlp: Language) -> dict[str, Any]:
        documents = [[s.ndp for s in storage.read(doc).sentences] for doc in references]
        self.cfg["labels"] = sorted({label for labels in documents for label in labels if label})
        if not self.labels and self.name in nlp.config["training"]["frozen_components"]:
            # `spacy debug data` initialises frozen components too, on a corpus not meant for them.
            self.cfg["labels"] = sorted(CONTENT_TYPES)
        if not self.labels:
            raise ValueError(
                f"No training sentence has a content type, so `{self.name}` cannot learn. Give it "
                "a corpus such as NewsDiscourse, from `spacy project run convert`."
            )
        pairs = Counter(pair for labels in documents for pair in pairwise(labels))
        self.cfg["transitions"] = [[pairs[a, b] for b in self.labels] for a in self.labels]
        return {"n_labels": len(self.labels)}

    def _units(self, doc: Doc, words: Words, sentences: Sequence[Sentence]) -> Units:
        breaks = self.breaks(words, sentences)
        return make_units(self.vectors(doc, words), words, breaks, sentences)


@Language.factory(
    "ndp_profiler",
    requires=["doc._.trf_data", "doc.sents"],
    assigns=["span._.ndp"],
    default_config={
        "model": {"@architectures": "spacy_c2r.Profiler.v2"},
        "scorer": {"@scorers": "spacy_c2r.ndp_scorer.v1"},
    },
    default_score_weights={"ndp_macro_f": 0.5, "ndp_micro_f": 0.5, "ndp_f_per_type": None},
)
def make_ndp_profiler(
    nlp: Language, name: str, model: Model, scorer: Callable | None
) -> NdpProfiler:
    return NdpProfiler(nlp.vocab, model, name, scorer)
