"""Counts and rates over a collection, kept as counters so that documents can stream through."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..discourse import Document
from ..discourse.scripts import count_words
from ..discourse.transforms import coarse
from .sentences import sentence_ranges
from .structure import depths

SIZES = ("documents", "words", "sentences", "edus")
# The lower edge of each bin.
_BINS = {"depth": (0, 5, 10, 15, 20, 30, 50), "edu_length": (1, 3, 6, 9, 12, 16, 21, 31)}
_BIN_LABELS = {
    measure: [*(f"{low} to {high - 1}" for low, high in pairwise(edges)), f"{edges[-1]} or more"]
    for measure, edges in _BINS.items()
}
MEASURES = ("size", "relation_class", "relation", "content_type", *_BINS)


class Figure(NamedTuple):
    """Only the `all` rows of depth and EDU length have a `mean`."""

    measure: str
    label: str
    group: str
    total: int
    per_1000_words: float | None
    mean: float | None = None


class Statistics:
    """Memory grows with the number of groups and labels, and not with that of documents."""

    def __init__(self) -> None:
        self._counts: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        self._sums: Counter[tuple[str, str]] = Counter()

    def add(self, document: Document, group: str) -> None:
        tree, counts = document.tree, self._counts[group]
        sizes = 1, count_words(document.text), len(sentence_ranges(document)), len(tree.edus)
        counts.update({("size", name): size for name, size in zip(SIZES, sizes, strict=True)})
        # A list of three counts twice, as it does in a parser's binary tree.
        relations = Counter(branch.relation for branch in tree.branches for _ in branch.splits)
        for relation, count in relations.items():
            counts["relation", relation] += count
            counts["relation_class", coarse(relation)] += count
        counts.update(("content_type", item.ndp) for item in document.sentences if item.ndp)
        depth = depths(tree)
        for measure, values in (
            ("depth", Counter(depth[index, index + 1] for index in range(len(tree.edus)))),
            ("edu_length", Counter(map(count_words, tree.edu_texts))),
        ):
            for value, count in values.items():
                place = max(bisect_right(_BINS[measure], value) - 1, 0)
                counts[measure, _BIN_LABELS[measure][place]] += count
                self._sums[group, measure] += value * count

    def figures(self) -> Iterator[Figure]:
        """By measure, label and group. Every group has every label, if only with a count of 0."""
        overall, groups = Counter[tuple[str, str]](), sorted(self._counts)
        for counts in self._counts.values():
            overall.update(counts)
        commonest = sorted(overall, key=lambda key: (-overall[key], key))
        for measure in MEASURES:
            if measure in _BINS:
                labels = ["all", *_BIN_LABELS[measure]]
            else:
                labels = [label for kind, label in commonest if kind == measure]
            for label in SIZES if measure == "size" else labels:
                yield from (self._figure(measure, label, group) for group in groups)

    def _figure(self, measure: str, label: str, group: str) -> Figure:
        counts, is_all = self._counts[group], measure in _BINS and label == "all"
        total, words = (
            counts[("size", "edus") if is_all else (measure, label)],
            counts["size", "words"],
        )
        rate = round(1000 * total / words, 2) if words else None
        mean = round(self._sums[group, measure] / total, 2) if is_all and total else None
        return Figure(measure, label, group, total, rate, mean)
