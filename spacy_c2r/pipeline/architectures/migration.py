"""The architectures that a config stored in format 1 names, in terms of today's."""

from functools import partial

from spacy import registry

from ...networks import format1
from .heads import Builder, build_parser, build_profiler, build_segmenter
from .sublayers import break_context, edge_pooling

# Such a config may leave a setting out, and means the default of its time.
_HEADS = {
    "Segmenter": partial(
        build_segmenter, members=1, tag_weight=0.2, depth=1, input_dropout=None, noise=0.0
    ),
    "Profiler": partial(
        build_profiler, members=1, noise=0.0, headline_dropout=0.0, transition_weight=0.0
    ),
    "Parser": partial(
        build_parser,
        members=1,
        threshold=0.01,
        temperature=1.0,
        label_smoothing=0.0,
        paragraph_dropout=0.0,
        subtrees=0,
    ),
}
for _name, _build in _HEADS.items():
    _build.__name__ = _name  # type: ignore[attr-defined]
    registry.architectures.register(f"spacy_c2r.{_name}.v1", func=_build)


@registry.layers("spacy_c2r.EdgePooling.v1")
def edge_pooling_v1(
    width: int = 256, cohesion: bool = True, dropout: float = 0.55, noise: float = 0.7
) -> Builder:
    if cohesion:
        return partial(format1.CohesionPooling, width=width, dropout=dropout, noise=noise)
    return edge_pooling(width, dropout, noise)


@registry.layers("spacy_c2r.BreakContext.v1")
def break_context_v1(width: int = 256, outline_width: int = 128, dropout: float = 0.3) -> Builder:
    if outline_width:
        return partial(format1.OutlineContext, **locals())
    return break_context(width, dropout)
