"""The report of `c2r compare`, as text."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..discourse.parseval import PARSEVAL_METRICS
from ..formats.text import printable

_Report = Mapping[str, Any]
_Rows = list[list[str]]


def dumps(report: _Report) -> str:
    if "pairs" in report:
        return _agreement(report)
    blocks = [f"Documents scored: {report['documents']}"]
    if failures := report["not_scored"]:
        blocks[0] += f"\nNot scored: {len(failures)}"
    if only := report["segmentation_only"]:
        blocks[0] += f"\nScored for segmentation only: {len(only)}"
    blocks += _system(report)
    if "second" in report:
        blocks += ["SECOND SYSTEM", *_system(report["second"])]
        rows = [
            [
                _title(metric),
                *(f"{100 * test[key]:+.1f}" for key in ("difference", "low", "high")),
                f"{test['p']:.4f}",
            ]
            for metric, test in report["paired"].items()
        ]
        blocks.append(table(["Second minus first", "F1", "95% from", "to", "p"], rows))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _agreement(report: _Report) -> str:
    """A column for each pair, with the annotators numbered to keep it narrow."""
    pairs = report["pairs"]
    names = list(dict.fromkeys(name for pair in pairs for name in pair["annotators"]))
    titles = ["+".join(str(names.index(name) + 1) for name in p["annotators"]) for p in pairs]
    columns = [*pairs, report["mean"]]
    rows = [["Documents", *(str(pair["documents"]) for pair in pairs), ""]]
    if any(only := [len(pair["segmentation_only"]) for pair in pairs]):
        rows.append(["For segmentation only", *map(str, only), ""])
    for metric in report["mean"]["f1"]:
        rows.append([f"{_title(metric)} F1", *(percent(c["f1"].get(metric)) for c in columns)])
    for label in report["mean"]["kappa"]:
        rows.append([f"{label} kappa", *(_kappa(c["kappa"][label]) for c in columns)])
    lines = [printable(f"{number} {name}") for number, name in enumerate(names, 1)]
    if failures := report["not_scored"]:
        lines.append(f"Not scored: {len(failures)}")
    return "\n".join([*lines, "", table(["Agreement", *titles, "Mean"], rows), ""])


def _kappa(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"


def _system(report: _Report) -> Iterator[str]:
    yield _counts("Score", {_title(metric): score for metric, score in report["scores"].items()})
    if not report["relations"]:
        return
    kappas = [[name, _kappa(value)] for name, value in report["kappa"].items()]
    yield table(["On shared spans", "Kappa"], kappas)
    lengths = [
        [name, *(percent(scores[m]["f1"]) for m in PARSEVAL_METRICS), str(scores["span"]["gold"])]
        for name, scores in report["span_lengths"].items()
        if scores
    ]
    yield table(["F1 by EDUs in span", *map(str.capitalize, PARSEVAL_METRICS), "Gold"], lengths)
    yield _counts("Relation", report["relations"])
    yield _confusion(report["confusion"])
    yield "\n".join(map(_difference, report.get("differences", ())))


def _counts(heading: str, scores: _Report) -> str:
    rows = [
        [
            name,
            *(percent(score[key]) for key in ("precision", "recall", "f1")),
            *(str(score[key]) for key in ("gold", "predicted")),
        ]
        for name, score in scores.items()
    ]
    return table([heading, "P", "R", "F1", "Gold", "Predicted"], rows)


def _confusion(counts: Mapping[str, Mapping[str, int]]) -> str:
    labels = sorted({*counts, *(label for row in counts.values() for label in row)})
    numbers = [str(number) for number in range(1, len(labels) + 1)]
    rows = [
        [f"{number} {gold}", *(str(counts.get(gold, {}).get(label, ".")) for label in labels)]
        for number, gold in zip(numbers, labels, strict=True)
    ]
    return table(["Gold \\ predicted", *numbers], rows, gap=" ")


def _difference(item: _Report) -> str:
    gold, predicted = (
        f"{node['start'] + 1}-{node['end']} {node['relation']} ({node['nuclearity']})"
        if node
        else "no such span"
        for node in (item["gold"], item["predicted"])
    )
    return printable(f"{item['id']}: gold {gold}, predicted {predicted}: {item['text']}")


def table(heading: Sequence[str], rows: _Rows, gap: str = "  ") -> str:
    cells = [[printable(cell) for cell in row] for row in (heading, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = [
        gap.join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:], strict=False)])
        for row in cells
    ]
    return "\n".join(lines) if rows else ""


def _title(metric: str) -> str:
    return metric.replace("original_", "original Parseval ").replace("rst_", "RST Parseval ")


def percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.1f}"
