"""What the adapters share: from raw texts to chunks, and from a chunk to flat metadata."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import Any, cast

from ..collection.batches import CPU_BATCH_WORDS, batches
from ..discourse import Document, Tree
from ..formats.fields import set_aside
from ..pipeline.loading import load_pipeline
from ..views.chunks import Chunk, chunks

# Both libraries call splitters from thread pools, and spaCy's memory zones cannot overlap.
_PARSING = threading.Lock()
_pipeline = cache(load_pipeline)


def chunk_texts(
    texts: Iterable[str],
    model: str,
    encoder: str | None,
    size: int,
    length: Callable[[str], int] | None,
    overlap: int,
) -> Iterator[list[Chunk]]:
    """Each text's chunks. Raises ValueError, with its index, for a text that is too long."""
    with _PARSING:
        nlp = _pipeline(model, encoder=encoder)
    from ..pipeline.parsing import parse_documents

    documents = (Document(Tree(text), id=index) for index, text in enumerate(texts))
    for batch in cast(Iterator[list[Document]], batches(documents, CPU_BATCH_WORDS)):
        for document in batch:
            if len(document.text) > nlp.max_length:
                raise ValueError(
                    f"text {document.id} has {len(document.text):,} characters, and the limit is "
                    f"{nlp.max_length:,}: split it by page or chapter first"
                )
        with _PARSING, nlp.memory_zone():
            parsed = list(parse_documents(nlp, batch, len(batch)))
        # A text that the pipeline cannot read has no tree, and is cut by its blocks and sentences.
        yield from (chunks(document, size, length=length, overlap=overlap) for document in parsed)


def metadata(own: Mapping[str, Any], piece: Chunk, **more: int) -> dict[str, Any]:
    # Many vector stores refuse a list.
    added = {"section": " > ".join(piece.section), **more}
    return set_aside(own, added) | added
