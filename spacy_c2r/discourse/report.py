"""All the scores of a comparison, as plain values ready for JSON."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from .comparison import NodePair, by_relation, by_span_length, confusion, kappa, pair_nodes
from .parseval import Counts, segmentation, total, tree_counts
from .significance import paired_bootstrap
from .transforms import binarize
from .tree import Node, Tree

# For each document's id, its gold tree and then each system's.
Trees = Mapping[str, Sequence[Tree]]


def report(trees: Trees, *, differences: bool = False, seed: int = 0) -> dict[str, Any]:
    """The first system's scores; with a second, also its scores and a paired test.

    A document that any side gives as EDUs alone counts for segmentation only.
    """
    for id_, sides in trees.items():
        if len({"".join(tree.text.split()) for tree in sides}) > 1:
            raise ValueError(f"the trees of {id_} are over different texts")
    trees = {id_: [binarize(tree) for tree in sides] for id_, sides in trees.items()}
    parsed = {id_: sides for id_, sides in trees.items() if all(map(_is_parsed, sides))}
    n_systems = len(next(iter(trees.values()))) - 1
    counts = [
        [
            tree_counts(sides[0], sides[system])
            if id_ in parsed
            else {"segmentation": segmentation(sides[0], sides[system])}
            for id_, sides in trees.items()
        ]
        for system in range(1, n_systems + 1)
    ]
    systems = []
    for system, per_document in enumerate(counts, 1):
        pairs = {id_: pair_nodes(sides[0], sides[system]) for id_, sides in parsed.items()}
        systems.append({"scores": _scores(total(per_document))} | _breakdown(pairs, differences))
    result = {
        "documents": len(trees),
        "segmentation_only": [id_ for id_ in trees if id_ not in parsed],
        **systems[0],
    }
    if n_systems == 2:
        result["second"] = systems[1]
        result["paired"] = {
            metric: paired_bootstrap(
                _column(counts[0], metric), _column(counts[1], metric), seed=seed
            )._asdict()
            for metric in systems[0]["scores"]
        }
    return result


def _is_parsed(tree: Tree) -> bool:
    return bool(tree.branches) or len(tree.edus) < 2


def _column(per_document: Iterable[Mapping[str, Counts]], metric: str) -> list[Counts]:
    return [counts[metric] for counts in per_document if metric in counts]


def _scores(counts: Mapping[str, Counts]) -> dict[str, dict[str, float]]:
    """Where there is nothing to find and nothing was found, there is no score."""
    return {
        name: {"precision": count.precision, "recall": count.recall, "f1": count.f1} | asdict(count)
        for name, count in counts.items()
        if count != Counts()
    }


def _breakdown(by_document: Mapping[str, list[NodePair]], differences: bool) -> dict[str, Any]:
    pairs = [pair for document in by_document.values() for pair in document]
    table: dict[str, dict[str, int]] = {}
    for (gold, predicted), count in sorted(confusion(pairs).items()):
        table.setdefault(gold, {})[predicted] = count
    result: dict[str, Any] = {
        "kappa": {label: kappa(confusion(pairs, label)) for label in ("nuclearity", "relation")},
        "span_lengths": {name: _scores(group) for name, group in by_span_length(pairs).items()},
        "relations": _scores(by_relation(pairs)),
        "confusion": table,
    }
    if differences:
        result["differences"] = [
            {
                "id": id_,
                "gold": _node(pair.gold),
                "predicted": _node(pair.predicted),
                "text": _excerpt(pair.node),
            }
            for id_, document in by_document.items()
            for pair in document
            if not pair.agrees
        ]
    return result


def _node(node: Node | None) -> dict[str, Any] | None:
    keys = ("start", "end", "nuclearity", "relation")
    return {key: getattr(node, key) for key in keys} if node else None


def _excerpt(node: Node, edge: int = 30) -> str:
    text, start, end = node.tree.text, node.start_char, node.end_char
    if end - start > 2 * edge + 3:
        return f"{text[start : start + edge]} … {text[end - edge : end]}"
    return node.text
