"""Scores for content types, on the sentences that have a gold label."""

from collections.abc import Iterable, Mapping

from .document import Sentence
from .parseval import Counts, total


def content_counts(gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> dict[str, Counts]:
    """The counts of each content type in one document."""
    found = {sentence.start: sentence.ndp for sentence in predicted}
    counts: list[dict[str, Counts]] = []
    for sentence in gold:
        if sentence.ndp:
            counts.append({sentence.ndp: Counts(gold=1)})
            if label := found.get(sentence.start):
                counts.append({label: Counts(correct=int(label == sentence.ndp), predicted=1)})
    return total(counts)


def macro_f1(counts: Mapping[str, Counts]) -> float:
    return sum(count.f1 for count in counts.values()) / (len(counts) or 1)


def micro_f1(counts: Mapping[str, Counts]) -> float:
    return sum(counts.values(), Counts()).f1
