"""The parser's registered sublayers. Each gives a builder, to call once its input is known."""

from functools import partial

from spacy import registry

from ...networks import content, context, pooling, splitters
from .heads import Builder


@registry.layers("spacy_c2r.EdgePooling.v2")
def edge_pooling(width: int = 256, dropout: float = 0.55, noise: float = 0.7) -> Builder:
    return partial(pooling.EdgePooling, **locals())


@registry.layers("spacy_c2r.LSTMPooling.v1")
def lstm_pooling(width: int = 512, dropout: float = 0.5) -> Builder:
    return partial(pooling.LSTMPooling, **locals())


@registry.layers("spacy_c2r.ContentEmbeddings.v1")
def content_embeddings(frozen_epochs: int = 7) -> Builder:
    return partial(content.ContentEmbeddings, **locals())


@registry.layers("spacy_c2r.ContentLabels.v1")
def content_labels() -> Builder:
    return content.ContentLabels


@registry.layers("spacy_c2r.BreakContext.v2")
def break_context(width: int = 256, dropout: float = 0.3) -> Builder:
    return partial(context.BreakContext, **locals())


@registry.layers("spacy_c2r.ParagraphContext.v1")
def paragraph_context(
    width: int = 512, paragraph_width: int = 100, dropout: float = 0.5
) -> Builder:
    return partial(context.ParagraphContext, **locals())


@registry.layers("spacy_c2r.TableSplitter.v1")
def table_splitter(split_width: int = 128, label_width: int = 192, dropout: float = 0.3) -> Builder:
    return partial(splitters.TableSplitter, **locals())


@registry.layers("spacy_c2r.LSTMSplitter.v1")
def lstm_splitter(split_width: int = 256, label_width: int = 256, dropout: float = 0.5) -> Builder:
    return partial(splitters.LSTMSplitter, **locals())
