"""The components' scorers. They compare character offsets, so tokens may differ."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from spacy import registry
from spacy.training import Example

from ..discourse import parseval, profiling
from ..discourse.parseval import PARSEVAL_METRICS, Counts
from ..discourse.transforms import binarize
from .storage import Results, read, sentences_of

Scores = dict[str, Any]


def score_edus(examples: Iterable[Example], **kwargs: Any) -> Scores:
    edus, sentences = Counts(), Counts()
    for example, gold, predicted in _annotated(examples, "edus"):
        edus += parseval.segmentation(gold.tree, predicted.tree)
        expected, found = ({s.start for s in sentences_of(d)} for d in (example.y, example.x))
        sentences += Counts(len(expected & found), len(found), len(expected))
    scores = {
        "edu_f": edus.f1,
        "edu_p": edus.precision,
        "edu_r": edus.recall,
        "edu_sentence_f": sentences.f1,
    }
    return scores if edus.gold else dict.fromkeys(scores)


def score_content_types(examples: Iterable[Example], **kwargs: Any) -> Scores:
    counts = parseval.total(
        profiling.content_counts(gold.sentences or (), predicted.sentences or ())
        for _, gold, predicted in _annotated(examples, "sentences")
    )
    scores = {
        "ndp_macro_f": profiling.macro_f1(counts),
        "ndp_micro_f": profiling.micro_f1(counts),
        "ndp_f_per_type": {
            label: {"p": count.precision, "r": count.recall, "f": count.f1}
            for label, count in sorted(counts.items())
        },
    }
    return scores if counts else dict.fromkeys(scores)


def score_trees(examples: Iterable[Example], **kwargs: Any) -> Scores:
    """Original Parseval."""
    counts = parseval.total(
        parseval.parseval(*map(parseval.original_constituents, (binarize(gold.tree), found.tree)))
        for _, gold, found in _annotated(examples, "branches")
    )
    return {f"rst_{metric}": counts[metric].f1 if counts else None for metric in PARSEVAL_METRICS}


def _annotated(
    examples: Iterable[Example], stage: str
) -> Iterator[tuple[Example, Results, Results]]:
    for example in examples:
        gold = read(example.reference)
        if getattr(gold, stage):
            yield example, gold, read(example.predicted)


@registry.scorers("spacy_c2r.edu_scorer.v1")
def make_edu_scorer() -> Callable[..., Scores]:
    return score_edus


@registry.scorers("spacy_c2r.ndp_scorer.v1")
def make_ndp_scorer() -> Callable[..., Scores]:
    return score_content_types


@registry.scorers("spacy_c2r.rst_scorer.v1")
def make_rst_scorer() -> Callable[..., Scores]:
    return score_trees
