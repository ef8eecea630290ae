"""Cutting a stream into batches, and parsing one so that a bad document spoils no other."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from ..discourse import Document, Tree
from ..discourse.scripts import count_unspaced
from ..formats import Failure
from ..pipeline.loading import fingerprint, load_pipeline

if TYPE_CHECKING:
    from spacy.language import Language

Item = Document | Failure
Batch = list[Item]

CPU_BATCH_WORDS, GPU_BATCH_WORDS = 4000, 32000
_CHARACTERS_A_WORD = 6
_MAX_DOCUMENTS = 256
_REMEMBERED_CHARACTERS = 200_000


def batches(
    items: Iterable[Item], max_words: int, is_paused: Callable[[], bool] = lambda: False
) -> Iterator[Batch]:
    """A document of more than `max_words` is a batch of its own.

    A pause in the input ends a batch too. Empty ones follow for as long as it lasts, so that the
    caller can pass on results that come in meanwhile.
    """
    batch: Batch = []
    total = 0.0
    for item in items:
        size = _length(item.text) / _CHARACTERS_A_WORD if isinstance(item, Document) else 0
        if batch and (total + size > max_words or len(batch) == _MAX_DOCUMENTS):
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += size
        while is_paused():
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _length(text: str) -> int:
    """In characters. A letter of an unspaced script is a token, and takes a whole word's memory."""
    return len(text) + (_CHARACTERS_A_WORD - 1) * count_unspaced(text)


@dataclass
class BatchParser:
    """Loads the pipeline at its first document, so it can be sent to a worker before that.

    `fingerprint` is what the model's must be. Torch's threads are divided by `shares`.
    """

    model: str
    fingerprint: str
    encoder: str | None = None
    gpu_id: int = -1
    segment_only: bool = False
    keep_nodes: bool = False
    shares: int = 1
    n_kernels: int = 128
    _n_characters: int = field(default=0, init=False)

    def __call__(self, batch: Batch) -> Batch:
        """Raises only if the pipeline cannot be loaded."""
        batch = [self._checked(item) if isinstance(item, Document) else item for item in batch]
        documents = [item for item in batch if isinstance(item, Document)]
        if not documents:
            return batch
        if self.segment_only:
            documents = [document.with_tree(Tree(document.text)) for document in documents]
        self._n_characters += sum(len(document.text) for document in documents)
        # The first texts leave the common words in spaCy's caches. After them a zone keeps the
        # vocabulary from growing with every word that it sees.
        is_warm = self._n_characters > _REMEMBERED_CHARACTERS
        nlp = self._nlp
        with nlp.memory_zone() if is_warm else nullcontext():
            parsed = iter(self._parse(nlp, documents))
        return [next(parsed) if isinstance(item, Document) else item for item in batch]

    def attempt(self, batch: Batch) -> Batch | Exception:
        """For a worker, whose parent reports a pipeline that cannot be loaded."""
        try:
            return self(batch)
        except (OSError, ValueError) as error:
            # A library's own exception may not survive pickling.
            return OSError(str(error))

    @cached_property
    def _nlp(self) -> Language:
        if fingerprint(self.model) != self.fingerprint:
            raise ValueError(f"the model {self.model!r} is not the one that this run started with")
        # oneDNN keeps a kernel of half a megabyte for each of the last 1,024 shapes.
        for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
            os.environ.setdefault(cache, str(self.n_kernels))
        import torch

        torch.set_num_threads(max(1, torch.get_num_threads() // self.shares))
        nlp = load_pipeline(self.model, encoder=self.encoder, gpu_id=self.gpu_id)
        needed = "edu_segmenter" if self.segment_only else "rst_parser"
        if needed not in nlp.pipe_names:
            raise ValueError(f"the model {self.model!r} has no `{needed}` component")
        if self.segment_only:
            nlp.select_pipes(disable=list({"ndp_profiler", "rst_parser"} & {*nlp.pipe_names}))
        return nlp

    @cached_property
    def _relations(self) -> frozenset[tuple[str, bool]]:
        parser = dict(self._nlp.components).get("rst_parser")
        return frozenset(getattr(parser, "relations", ()))

    def _checked(self, document: Document) -> Item:
        nlp, text = self._nlp, document.text
        from ..pipeline.parsing import find_refusal

        problem: object
        if (length := len(text) if len(text) > nlp.max_length else _length(text)) > nlp.max_length:
            counted = f", counting {_CHARACTERS_A_WORD} for each letter of an unspaced script"
            problem = (
                f"the text has {length:,} characters{counted * (length > len(text))}, and the "
                f"limit is {nlp.max_length:,}: split it into several documents"
            )
        elif not (problem := find_refusal(nlp, text)):
            return document
        return Failure(document.id, f"{document.id}: {problem}")

    def _parse(self, nlp: Language, documents: list[Document]) -> Batch:
        from ..pipeline.parsing import parse_documents

        try:
            parsed = parse_documents(nlp, documents, len(documents), keep_nodes=self.keep_nodes)
            return [replace(d, relations=d.relations | self._relations) for d in parsed]
        except Exception as error:
            cause = str(error) if isinstance(error, ValueError) else repr(error)
        if len(documents) == 1:
            return [Failure(documents[0].id, f"{documents[0].id}: {cause}")]
        return [item for document in documents for item in self._parse(nlp, [document])]
