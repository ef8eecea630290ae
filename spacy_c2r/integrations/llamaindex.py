"""A LlamaIndex node parser."""

from collections.abc import Callable, Sequence
from typing import Any, cast

from pydantic import ConfigDict, Field

from ..pipeline.loading import default_pipeline
from ..views.chunks import MAX_TOKENS
from .chunking import chunk_texts, metadata

try:
    from llama_index.core.node_parser import NodeParser
    from llama_index.core.node_parser.node_utils import build_nodes_from_splits
    from llama_index.core.schema import BaseNode, MetadataMode, TextNode
    from llama_index.core.utils import get_tqdm_iterable
except ModuleNotFoundError as error:
    error.add_note("The LlamaIndex node parser needs `pip install llama-index-core`.")
    raise


class DiscourseNodeParser(NodeParser):
    """Cuts at the highest discourse boundaries.

    `chunk_size` counts words and punctuation marks, or the items that `tokenizer` returns.
    """

    # A `chunk_overlap` in tokens, as other parsers take, must not be ignored without a word.
    model_config = ConfigDict(extra="forbid")
    chunk_size: int = Field(default=MAX_TOKENS, ge=1)
    sentence_overlap: int = Field(default=0, ge=0)
    tokenizer: Callable[[str], Sequence[Any]] | None = None
    model: str = Field(default_factory=default_pipeline)
    encoder: str | None = None

    @classmethod
    def class_name(cls) -> str:
        return "DiscourseNodeParser"

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        tokenizer = self.tokenizer
        length = (lambda text: len(tokenizer(text))) if tokenizer else None
        texts = (node.get_content(MetadataMode.NONE) for node in nodes)
        chunked = chunk_texts(
            texts, self.model, self.encoder, self.chunk_size, length, self.sentence_overlap
        )
        parents, results = get_tqdm_iterable(nodes, show_progress, "Parsing nodes"), []
        for parent, pieces in zip(parents, chunked, strict=True):
            splits = [piece.text for piece in pieces]
            children = build_nodes_from_splits(splits, parent, id_func=self.id_func)
            for child, piece in zip(children, pieces, strict=True):
                child.start_char_idx, child.end_char_idx = piece.start_char, piece.end_char
                if self.include_metadata:
                    child.metadata = metadata(parent.metadata, piece)
            results += children
        return cast(list[BaseNode], results)

    def _postprocess_parsed_nodes(
        self, nodes: list[BaseNode], parent_doc_map: dict[str, Any]
    ) -> list[BaseNode]:
        # LlamaIndex searches for each text again, and finds the wrong place if it repeats.
        offsets = [(n, n.start_char_idx, n.end_char_idx) for n in cast(list[TextNode], nodes)]
        nodes = super()._postprocess_parsed_nodes(nodes, parent_doc_map)
        for node, start, end in offsets:
            node.start_char_idx, node.end_char_idx = start, end
        return nodes
