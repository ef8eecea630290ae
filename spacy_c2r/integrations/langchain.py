"""A LangChain text splitter."""

from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from typing import Any

from ..pipeline.loading import default_pipeline
from ..views.chunks import MAX_TOKENS, Chunk
from .chunking import chunk_texts, metadata

try:
    from langchain_core.documents import Document
    from langchain_text_splitters import TextSplitter
except ModuleNotFoundError as error:
    error.add_note("The LangChain splitter needs `pip install langchain-text-splitters`.")
    raise


class DiscourseTextSplitter(TextSplitter):
    """Cuts at the highest discourse boundaries.

    `chunk_size` counts words and punctuation marks, or whatever `length_function` does.
    """

    def __init__(
        self,
        chunk_size: int = MAX_TOKENS,
        *,
        sentence_overlap: int = 0,
        length_function: Callable[[str], int] | None = None,
        model: str | None = None,
        encoder: str | None = None,
    ):
        super().__init__(chunk_size, chunk_overlap=0)
        self._length, self._sentence_overlap = length_function, sentence_overlap
        self._model, self._encoder = str(model or default_pipeline()), encoder

    def split_text(self, text: str) -> list[str]:
        return [piece.text for piece in next(self._chunks([text]))]

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        documents = []
        for pieces, own in zip(self._chunks(texts), metadatas or [{}] * len(texts), strict=True):
            for piece in pieces:
                offsets = {"start_index": piece.start_char, "end_index": piece.end_char}
                kept = deepcopy(metadata(own, piece, **offsets))
                documents.append(Document(piece.text, metadata=kept))
        return documents

    def _chunks(self, texts: Iterable[str]) -> Iterator[list[Chunk]]:
        settings = self._chunk_size, self._length, self._sentence_overlap
        return chunk_texts(texts, self._model, self._encoder, *settings)
