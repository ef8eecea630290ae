"""Agreement among several annotators, as plain values ready for JSON."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any

from .report import Trees, report


def agreement(pairs: Mapping[tuple[str, str], Trees]) -> dict[str, Any]:
    """The F1 and kappa of each pair of annotators, over the documents that both have; their means.

    Neither depends on which of the two counts as gold. Each pair weighs the same in a mean.
    """
    rows = []
    for annotators, trees in pairs.items():
        scores = report(trees)
        rows.append(
            {
                "annotators": list(annotators),
                "documents": scores["documents"],
                "segmentation_only": scores["segmentation_only"],
                "f1": {metric: score["f1"] for metric, score in scores["scores"].items()},
                "kappa": scores["kappa"],
            }
        )
    return {"pairs": rows, "mean": {key: _means(r[key] for r in rows) for key in ("f1", "kappa")}}


def _means(rows: Iterable[Mapping[str, float | None]]) -> dict[str, float]:
    columns = defaultdict(list)
    for row in rows:
        for name, value in row.items():
            if value is not None:
                columns[name].append(value)
    return {name: fmean(values) for name, values in columns.items()}
