"""From a config to a new pipeline, its head's training pairs and its dev score."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import spacy
from spacy.language import Language
from spacy.training import Example
from spacy.util import load_model_from_config, resolve_dot_names
from thinc.api import Config, fix_random_seed

from ..discourse.parseval import Counts
from ..discourse.transforms import binarize
from ..networks.units import Units
from ..pipeline import storage
from ..pipeline.architectures.encoder import encoders_before
from ..pipeline.base import HeadPipe
from ..pipeline.parser import RstParser
from ..pipeline.words import Words
from ..training.callbacks import use_cache
from ..training.corpus import make_corpus


class Prepared(NamedTuple):
    nlp: Language
    network: Any
    pairs: list[tuple[Units, Any]]
    score: Callable[[], float]


def prepare(config: Config) -> Prepared:
    filled = config.interpolate()
    fix_random_seed(filled["training"]["seed"])
    nlp = load_model_from_config(config, auto_fill=True)
    readers = resolve_dot_names(filled, ["corpora.train", "corpora.dev"])
    train, dev = (list(read(nlp)) for read in readers)
    with nlp.select_pipes(disable=filled["training"]["frozen_components"]):
        nlp.initialize(lambda: train)
        [head] = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, HeadPipe)]
    _encode(nlp, train + dev)
    pairs = [pair for e in train if (pair := head.training_pair(e, Words.of(e.predicted)))]
    units = [head.units(example.predicted, Words.of(example.predicted)) for example in dev]
    measure = _full(head, dev) if isinstance(head, RstParser) else _weighted(nlp, head, dev)
    network = head.head.network
    return Prepared(nlp, network, pairs, lambda: measure(network.decode(units, **head.decoding())))


def fill_cache(config: Config, component: str, test: Path) -> None:
    """Encode the config's corpora and the test set with one of its encoders."""
    filled = config.interpolate()
    nlp = spacy.blank(filled["nlp"]["lang"], config={"nlp": _without_pipeline(filled["nlp"])})
    nlp.add_pipe("transformer", config={"model": filled["components"][component]["model"]})
    use_cache(nlp, filled["paths"]["cache"])
    readers = resolve_dot_names(filled, ["corpora.train", "corpora.dev"])
    for read in (*readers, make_corpus(test, filled["corpora"]["dev"]["given"])):
        for example in read(nlp):
            _encode(nlp, [example])


def _without_pipeline(section: dict[str, Any]) -> dict[str, Any]:
    return section | {"pipeline": []}


def _encode(nlp: Language, examples: Iterable[Example]) -> None:
    docs = [example.predicted for example in examples]
    for encoder in encoders_before(nlp):
        encoder.predict(docs)


def _full(parser: RstParser, dev: Sequence[Example]) -> Callable[[Any], float]:
    """Original Parseval's Full. The EDUs are given, so their numbers can be compared."""
    labels = parser.labels
    gold = {
        (number, branch.start, branch.end, f"{branch.nuclearity}:{branch.relation}")
        for number, example in enumerate(dev)
        for branch in binarize(storage.read(example.reference).tree).branches
    }

    def measure(trees: Any) -> float:
        found = {(n, d.start, d.end, labels[d.label]) for n, tree in enumerate(trees) for d in tree}
        return Counts(len(gold & found), len(found), len(gold)).f1

    return measure


def _weighted(nlp: Language, head: HeadPipe, dev: Sequence[Example]) -> Callable[[Any], float]:
    weights = nlp.config["training"]["score_weights"]

    def measure(predictions: Any) -> float:
        head.set_annotations([example.predicted for example in dev], predictions)
        return sum(weights[key] * s for key, s in head.score(dev).items() if weights.get(key))

    return measure
