"""Scoring a pipeline on a corpus: on gold EDUs, end to end, and on content types."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from spacy.language import Language

from ..discourse import Document, calibration, profiling
from ..discourse.label_sets import classes_of, gum_class
from ..discourse.parseval import Counts, segmentation, total, tree_counts
from ..discourse.relations import UNKNOWN_RELATION
from ..discourse.significance import bootstrap_interval
from ..discourse.transforms import binarize, coarsen
from ..pipeline.parsing import parse_documents
from .corpus import blinded

Pairs = list[tuple[Document, Document]]
Report = dict[str, Any]


def evaluate(nlp: Language, documents: Sequence[Document]) -> Report:
    """Whichever scores the pipeline's components and the corpus's annotations allow."""
    stages = {nlp.get_pipe_meta(name).factory: name for name in nlp.pipe_names}
    report: Report = {}
    segments = "edu_segmenter" in stages
    trees = [d for d in documents if d.tree.branches] if "rst_parser" in stages else []
    if trees:
        # A pipeline with no segmenter has nowhere else to get its sentences.
        given = ["edus"] if segments else ["edus", "sentences"]
        report["gold_edus"] = _tree_report(predict(nlp, trees, given)) | {"given": given}
    if segments and (segmented := [d for d in documents if d.tree.edus]):
        pairs = predict(nlp, segmented, [])
        report["segmentation"] = _segmentation_report(pairs)
        if trees:
            report["end_to_end"] = _tree_report([pair for pair in pairs if pair[0].tree.branches])
    if "ndp_profiler" in stages and (profiled := with_content_types(documents)):
        # These documents come without the EDUs that a parser would need.
        with nlp.select_pipes(disable=[stages["rst_parser"]] if "rst_parser" in stages else []):
            report["content_types"] = _content_report(predict(nlp, profiled, ["sentences"]))
    if not report:
        raise ValueError(
            "the corpus has no trees, EDUs or content types that this pipeline predicts. Give "
            "treebank files, or JSON records with `nodes`, `edus` or labelled `sentences`."
        )
    return {"documents": len(documents)} | report


def headline(report: Report) -> str:
    """A report's main scores, on one line."""
    return ", ".join(
        f"{name} {'nuclearity' if 'unlabelled' in part else metric} {100 * part[metric]:.1f}"
        for name, part in report.items()
        for metric in ("f1", "macro_f1")
        if isinstance(part, dict) and metric in part
    )


def predict(nlp: Language, documents: Sequence[Document], given: Sequence[str]) -> Pairs:
    """Each document with its tree made binary, and what the pipeline makes of it."""
    parsed = parse_documents(nlp, (blinded(document, given) for document in documents))
    return [(replace(d, tree=binarize(d.tree)), p) for d, p in zip(documents, parsed, strict=True)]


def with_content_types(documents: Sequence[Document]) -> list[Document]:
    return [d for d in documents if any(sentence.ndp for sentence in d.sentences)]


def outcomes(pairs: Pairs, of: Callable[..., list[calibration.Outcome]]) -> list[Any]:
    return [outcome for pair in pairs for outcome in of(*pair)]


def _tree_report(pairs: Pairs) -> Report:
    fine = [tree_counts(gold.tree, predicted.tree) for gold, predicted in pairs]
    if any(b.relation == UNKNOWN_RELATION for gold, _ in pairs for b in gold.tree.branches):
        return _unlabelled_report(pairs, fine)
    labels = (b.relation for pair in pairs for document in pair for b in document.tree.branches)
    classes = classes_of(labels) or gum_class
    coarse = [
        tree_counts(*(coarsen(document.tree, classes) for document in pair)) for pair in pairs
    ]
    return {
        "fine": _f1s(total(fine)),
        "coarse": _f1s(total(coarse)),
        **_details(pairs, [counts["original_full"] for counts in fine], calibration.node_outcomes),
    }


def _unlabelled_report(pairs: Pairs, counts: Sequence[Mapping[str, Counts]]) -> Report:
    """With no relations to compare, `f1` is nuclearity's, and no confidence can be checked."""
    scores = _f1s(total(counts))
    return {
        "unlabelled": {k: f1 for k, f1 in scores.items() if k.endswith(("span", "nuclearity"))},
        **_details(pairs, [document["original_nuclearity"] for document in counts], None),
    }


def _segmentation_report(pairs: Pairs) -> Report:
    counts = [segmentation(gold.tree, predicted.tree) for gold, predicted in pairs]
    return _details(pairs, counts, calibration.edu_outcomes)


def _content_report(pairs: Pairs) -> Report:
    counts = [profiling.content_counts(gold.sentences, found.sentences) for gold, found in pairs]
    micro = [sum(document.values(), Counts()) for document in counts]
    return {
        "macro_f1": profiling.macro_f1(total(counts)),
        "by_type": dict(sorted(_f1s(total(counts)).items())),
        **_details(pairs, micro, calibration.content_outcomes),
    }


def _details(pairs: Pairs, counts: Sequence[Counts], of: Callable[..., Any] | None) -> Report:
    genres: dict[str, Counts] = defaultdict(Counts)
    for (gold, _), count in zip(pairs, counts, strict=True):
        if "genre" in gold.extra:
            genres[str(gold.extra["genre"])] += count
    return {
        "f1": sum(counts, Counts()).f1,
        "interval": bootstrap_interval(counts),
        "calibration_error": calibration.calibration_error(outcomes(pairs, of)) if of else None,
        "by_genre": dict(sorted(_f1s(genres).items())),
    }


def _f1s(counts: Mapping[str, Counts]) -> dict[str, float]:
    return {name: count.f1 for name, count in counts.items() if name != "segmentation"}
