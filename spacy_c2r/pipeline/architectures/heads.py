"""The registered architectures of the three components."""

from collections.abc import Callable
from typing import Any

from spacy import registry
from thinc.api import Model

from ...networks.parser import Objective, Parser
from ...networks.profiler import Profiler
from ...networks.segmenter import Segmenter
from .wrapper import wrap

Builder = Callable[..., Any]


@registry.architectures("spacy_c2r.Segmenter.v2")
def build_segmenter(
    width: int = 256,
    members: int = 3,
    dropout: float = 0.2,
    paragraph_dropout: float = 0.15,
    tag_weight: float = 0.04,
    depth: int = 2,
    input_dropout: float | None = 0.4,
    noise: float = 0.5,
) -> Model:
    return wrap(Segmenter, **locals())


@registry.architectures("spacy_c2r.Profiler.v2")
def build_profiler(
    width: int = 192,
    sentence_lstm: bool = True,
    members: int = 3,
    dropout: float = 0.3,
    noise: float = 0.6,
    paragraph_dropout: float = 0.15,
    headline_dropout: float = 0.4,
    transition_weight: float = 0.3,
) -> Model:
    return wrap(Profiler, **locals())


@registry.architectures("spacy_c2r.Parser.v2")
def build_parser(
    pooling: Builder,
    context: Builder,
    splitter: Builder,
    content: Builder | None = None,
    members: int = 4,
    threshold: float = 0.02,
    temperature: float = 1.25,
    length_penalty: float | None = None,
    oracle_rate: float = 0.0,
    oracle_from_epoch: int = 0,
    label_smoothing: float = 0.05,
    paragraph_dropout: float = 0.15,
    subtrees: int = 1,
    role_weight: float = 0.2,
) -> Model:
    objective = Objective(
        length_penalty, oracle_rate, oracle_from_epoch, label_smoothing, paragraph_dropout, subtrees
    )
    return wrap(
        Parser,
        pooling=pooling,
        content=content,
        context=context,
        splitter=splitter,
        objective=objective,
        members=members,
        threshold=threshold,
        temperature=temperature,
        role_weight=role_weight,
    )
