"""The components' scorers. They compare character offsets, so tokens may differ."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from spacy import registry
from spacy.training import Example

from ..discourse import Document, parseval, profiling
from ..discourse.parseval import PARSEVAL_METRICS, Counts
from ..discourse.transforms import binarize
from .inputs import gold_sentences
from .sentence_starts import sentences_of
from .storage import read

Scores = dict[str, Any]
# `spacy evaluate` prints a fixed list of scores, and these two tables whatever their rows.
_SPAN_TABLE, _LABEL_TABLE = "spans_sc_per_type", "cats_f_per_type"


def score_edus(examples: Iterable[Example], **kwargs: Any) -> Scores:
    examples = [example for example in examples if read(example.reference).tree.edus]
    edus, sentences = _edu_counts(examples), Counts()
    for example in examples:
        expected = {sentence.start for sentence in gold_sentences(example.reference)}
        found = {sentence.start for sentence in sentences_of(example.predicted)}
        sentences += Counts(len(expected & found), len(found), len(expected))
    scores = {
        "edu_f": edus.f1,
        "edu_p": edus.precision,
        "edu_r": edus.recall,
        "edu_sentence_f": sentences.f1,
    }
    return scores | _span_table(examples, {"EDU": edus}) if examples else dict.fromkeys(scores)


def score_content_types(examples: Iterable[Example], **kwargs: Any) -> Scores:
    examples = [example for example in examples if read(example.reference).sentences]
    counts = parseval.total(
        profiling.content_counts(gold.sentences, found.sentences)
        for gold, found in _pairs(examples)
    )
    scores = {
        "ndp_macro_f": profiling.macro_f1(counts),
        "ndp_micro_f": profiling.micro_f1(counts),
        "ndp_f_per_type": _rows(dict(sorted(counts.items()))),
    }
    if not counts:
        return dict.fromkeys(scores)
    is_taken = any(example.reference.cats for example in examples)
    return scores if is_taken else scores | {_LABEL_TABLE: scores["ndp_f_per_type"]}


def score_trees(examples: Iterable[Example], **kwargs: Any) -> Scores:
    """Original Parseval."""
    examples = [example for example in examples if read(example.reference).tree.edus]
    counts = parseval.total(
        parseval.parseval(*map(parseval.original_constituents, (binarize(gold.tree), found.tree)))
        for gold, found in _pairs(examples)
        if gold.tree.branches
    )
    if not counts:
        return {f"rst_{metric}": None for metric in PARSEVAL_METRICS}
    # This table replaces the segmenter's, so it has that one's row too.
    rows = {"EDU": _edu_counts(examples)} | {f"RST {m}": counts[m] for m in PARSEVAL_METRICS}
    return {f"rst_{m}": counts[m].f1 for m in PARSEVAL_METRICS} | _span_table(examples, rows)


def _pairs(examples: Iterable[Example]) -> list[tuple[Document, Document]]:
    return [(read(example.reference), read(example.predicted)) for example in examples]


def _edu_counts(examples: Iterable[Example]) -> Counts:
    pairs = _pairs(examples)
    return sum((parseval.segmentation(gold.tree, found.tree) for gold, found in pairs), Counts())


def _rows(counts: Mapping[str, Counts]) -> Scores:
    return {name: {"p": c.precision, "r": c.recall, "f": c.f1} for name, c in counts.items()}


def _span_table(examples: Sequence[Example], counts: Mapping[str, Counts]) -> Scores:
    """Nothing where the corpus has spans of its own, for a span categorizer to fill the table."""
    is_taken = any("sc" in example.reference.spans for example in examples)
    return {} if is_taken else {_SPAN_TABLE: _rows(counts)}


@registry.scorers("spacy_c2r.edu_scorer.v1")
def make_edu_scorer() -> Callable[..., Scores]:
    return score_edus


@registry.scorers("spacy_c2r.ndp_scorer.v1")
def make_ndp_scorer() -> Callable[..., Scores]:
    return score_content_types


@registry.scorers("spacy_c2r.rst_scorer.v1")
def make_rst_scorer() -> Callable[..., Scores]:
    return score_trees
