"""Labelling text with several pipelines at once, which together are better than any of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import batched
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc

from ..discourse import Document
from ..networks.layers import average
from ..pipeline.architectures.encoder import encoders_before
from ..pipeline.storage import to_document
from ..pipeline.words import Words

_BATCH_DOCUMENTS = 16


def label(teachers: Sequence[Language], documents: Iterable[Document]) -> Iterator[Document]:
    """Each text that has words, annotated afresh by the mean of the teachers' scores."""
    heads: dict[str, list[Any]] = {
        name: [teacher.get_pipe(name) for teacher in teachers]
        for name in ("edu_segmenter", "ndp_profiler", "rst_parser")
    }
    for name, (first, *others) in heads.items():
        if any(other.labels != first.labels for other in others):
            raise ValueError(f"the teachers' `{name}` components have different labels")
    pairs = ((teachers[0].make_doc(document.text), document.id) for document in documents)
    worded = (pair for pair in pairs if len(Words.of(pair[0]).tokens))
    for batch in batched(worded, _BATCH_DOCUMENTS, strict=False):
        docs = [doc for doc, _ in batch]
        for teacher in teachers:
            encoders_before(teacher)[0].predict(docs)
        for name, pipes in heads.items():
            predict = _mean_probabilities if name == "edu_segmenter" else _decode_together
            pipes[0].set_annotations(docs, predict(pipes, docs))
        yield from (replace(to_document(doc), id=name) for doc, name in batch)


def _mean_probabilities(pipes: Sequence[Any], docs: Sequence[Doc]) -> list[Any]:
    return [average(each) for each in zip(*(pipe.predict(docs) for pipe in pipes), strict=True)]


@torch.inference_mode()
def _decode_together(pipes: Sequence[Any], docs: Sequence[Doc]) -> list[Any]:
    (network, documents), *others = (
        (pipe.head.network, [pipe.units(doc, Words.of(doc)) for doc in docs]) for pipe in pipes
    )
    return network.decode(documents, **pipes[0].decoding(), others=others)
