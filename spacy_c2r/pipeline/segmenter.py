"""The `edu_segmenter` component."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model
from torch import Tensor

from ..discourse import Edu, Tree
from ..networks.segmenter import EDU_START, SENTENCE_START
from ..networks.units import Units
from . import storage
from .base import HeadPipe
from .boundaries import find_boundaries
from .inputs import gold_sentences, tensor
from .sentence_starts import (
    clear_sentence_starts,
    is_split_by_punctuation,
    sentence_marks,
    set_sentence_starts,
)
from .words import Words

# A reference Doc may hold auxiliary targets here: rows of a character offset and its word's tags.
TAGS = "c2r_tags"


class EduSegmenter(HeadPipe):
    """Finds EDUs, and sentence starts where none are set. What the Doc already has is kept."""

    def units(self, doc: Doc, words: Words) -> Units:
        numbers = tensor(np.arange(len(words.tokens)), self.device)
        breaks = tensor(self.breaks(words), self.device)
        return Units(self.vectors(doc, words), numbers, numbers + 1, breaks)

    def annotate(self, doc: Doc, prediction: Tensor | None) -> None:
        given, words = storage.read_or_discard(doc), Words.of(doc)
        if prediction is None:
            set_sentence_starts(doc, words, np.zeros(0, bool))
            return
        rules = find_boundaries(words)
        _, edu, sentence = prediction.cpu().numpy().T * ~rules.barred
        marks = sentence_marks(doc, words)
        known = marks == 1
        if not given.sentences:
            conflicts = (rules.sentences & (marks == -1)) | (rules.barred & known)
            if conflicts.any() and is_split_by_punctuation(doc):
                clear_sentence_starts(doc)
                known &= ~rules.barred
            known &= ~rules.enclosed
        known |= rules.sentences
        if given.tree.edus:
            opens = (sentence > 0.5) | words.mask(item.start for item in given.tree.edus)
        else:
            opens = known | rules.edus | (edu + sentence > 0.5)
            chances = np.array(self.confidences((edu + sentence)[opens]))
            confidences = np.where((known | rules.edus)[opens], 1.0, chances).tolist()
            edus = [Edu(*e, c) for e, c in zip(words.extents(opens), confidences, strict=True)]
            storage.set_tree(doc, Tree(words.text, edus), is_parsed=False)
        found = opens & (sentence > edu) & (marks == 0) & ~rules.edus
        set_sentence_starts(doc, words, known | found)

    def training_pair(self, example: Example, words: Words) -> tuple[Units, Tensor] | None:
        reference = example.reference
        edus = storage.read(reference).tree.edus
        if not edus:
            return None
        classes = self.cfg["tags"]
        targets = np.full((len(words.tokens), 1 + len(classes)), -1)
        targets[:, 0] = 0
        opens = words.mask(edu.start for edu in edus)
        targets[opens, 0] = EDU_START
        targets[opens & words.mask(s.start for s in gold_sentences(reference)), 0] = SENTENCE_START
        # Backwards, so that a word which the corpus splits in two has its first part's tags.
        if classes and (rows := reference.user_data.get(TAGS, ())[::-1]):
            offsets, *columns = zip(*rows, strict=True)
            tagged = words.containing(offsets).clip(max=len(targets) - 1)
            for index, (numbers, column) in enumerate(zip(classes, columns, strict=True), 1):
                targets[tagged, index] = [numbers.get(t, -1) for t in column]
        return self.units(example.predicted, words), tensor(targets, self.device)

    def read_corpus(self, references: Iterable[Doc], nlp: Language) -> dict[str, Any]:
        segmented = [doc for doc in references if storage.read(doc).tree.edus]
        if not segmented:
            raise ValueError(
                f"No training document has EDUs, so `{self.name}` cannot learn. Give it a "
                "segmented corpus, such as the one from `spacy project run convert`."
            )
        rows = (row[1:] for doc in segmented for row in doc.user_data.get(TAGS, ()))
        self.cfg["tags"] = [
            {tag: number for number, tag in enumerate(sorted(set(column)))}
            for column in zip(*rows, strict=True)
        ]
        return {"n_tags": [len(numbers) for numbers in self.cfg["tags"]]}


@Language.factory(
    "edu_segmenter",
    requires=["doc._.trf_data"],
    assigns=["doc._.edus", "token.is_sent_start", "doc.sents"],
    default_config={
        "model": {"@architectures": "spacy_c2r.Segmenter.v2"},
        "scorer": {"@scorers": "spacy_c2r.edu_scorer.v1"},
    },
    default_score_weights={"edu_f": 1.0, "edu_p": None, "edu_r": None, "edu_sentence_f": 0.0},
)
def make_edu_segmenter(
    nlp: Language, name: str, model: Model, scorer: Callable | None
) -> EduSegmenter:
    return EduSegmenter(nlp.vocab, model, name, scorer)
