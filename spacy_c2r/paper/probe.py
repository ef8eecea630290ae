"""Appendix D's probe: how well a content branch tuned on RST still gives content types."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language

from ..discourse import Document
from ..networks.content import ContentEmbeddings
from ..training.evaluation import evaluate


def content_scores(nlp: Language, documents: Sequence[Document]) -> dict[str, float]:
    with nlp.select_pipes(enable=["transformer", "ndp_profiler", "doc_cleaner"]):
        report = evaluate(nlp, documents)["content_types"]
    return {"macro": report["macro_f1"], "micro": report["f1"]}


def probe(nlp: Language, documents: Sequence[Document]) -> dict[str, float] | None:
    """Score the profiler's classifier on the parser's branch, which replaces its own in `nlp`.

    None if the parser has no branch that learns.
    """
    pipes: dict[str, Any] = dict(nlp.pipeline)
    content = pipes["rst_parser"].head.network.content
    if not isinstance(content, ContentEmbeddings):
        return None
    profiler = pipes["ndp_profiler"].head.network
    profiler.load_state_dict(profiler.state_dict() | content.profiler.state_dict())
    return content_scores(nlp, documents)
