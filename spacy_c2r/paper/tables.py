"""The paper's tables, in Markdown."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import mean, stdev
from typing import Any

from ..discourse.comparison import SPAN_LENGTHS
from ..discourse.parseval import PARSEVAL_METRICS
from .scores import LABELS, THRESHOLDS, Scores, baselines

BySeed = Mapping[str, Mapping[str, Sequence[float]]]
_PARSEVAL = {
    f"{name.lower()}_{metric}": f"{name} {letter}"
    for name in ("Original", "RST")
    for metric, letter in zip(PARSEVAL_METRICS, ("S", "N", "R", "Full"), strict=True)
}
_GROUPS = {f"{label} {n}": f"{label.capitalize()} {n}" for label in LABELS for n in SPAN_LENGTHS}
_CLAIMS = {
    "original_full": "Full, all spans",
    "nuclearity 6+": "Nuclearity, 6+ EDUs",
    "relation 6+": "Relation, 6+ EDUs",
}


def dumps(report: Mapping[str, Any]) -> str:
    blocks = ["Percentages on the test set: the mean over seeds ± its standard deviation."]
    for subset, scores in report["scores"].items():
        blocks += [f"# {subset.capitalize()} documents ({scores['documents']})", *_subset(scores)]
    rows = [
        [variant, *(_spread([seed[average] for seed in seeds]) for average in ("macro", "micro"))]
        for variant, seeds in report["probe"].items()
    ]
    blocks += ["# Probe (Appendix D)", _table(["Content branch", "Macro F1", "Micro F1"], rows)]
    rows = [
        [name, str(run["epochs"]), str(run["best_epoch"]), _spread([max(run["dev_curve"])])]
        for name, run in report["training"].items()
    ]
    blocks += ["# Training", _table(["Run", "Epochs", "Best epoch", "Its dev Full"], rows)]
    return "\n\n".join(blocks) + "\n"


def _subset(scores: Scores) -> Iterator[str]:
    by_seed, spans = scores["by_seed"], scores["spans"]
    tests = {f"{v} − {baselines(by_seed)[v]}": test for v, test in scores["bootstrap"].items()}
    if tests:
        yield "## Does content structure help?"
        yield "The gain, and its 95% interval over resampled documents and seeds."
        rows = [[name, *(_verdict(**test[m]) for m in _CLAIMS)] for name, test in tests.items()]
        yield _table(["Comparison", *_CLAIMS.values()], rows)
    yield "## Parseval (Tables 1, 5 and 6)"
    yield _by_variant(by_seed, _PARSEVAL)
    yield "## Accuracy by span length (Table 2)"
    yield "Gold spans: " + ", ".join(f"{spans[n]} of {n} EDUs" for n in SPAN_LENGTHS) + "."
    yield _by_variant(by_seed, _GROUPS)
    for number, label in enumerate(LABELS, 3):
        yield f"## {label.capitalize()} accuracy by threshold (Table {number})"
        rows = []
        for side in ">≤":
            metrics = [f"{label} {side}{threshold}" for threshold in THRESHOLDS]
            rows += [
                [f"{variant}, {side}", *(f"{100 * mean(values[m]):.1f}" for m in metrics)]
                for variant, values in by_seed.items()
            ]
            rows += [[f"{name}, {side}", *cells] for name, *cells in _gains(by_seed, metrics)]
        yield _table(["EDUs", *map(str, THRESHOLDS)], rows)
    if tests:
        yield "## Every gain"
        yield "With its interval, and a two-sided p that is not corrected for the number of tests."
        rows = [
            [(_PARSEVAL | _GROUPS)[metric], *(_test(**test[metric]) for test in tests.values())]
            for metric in next(iter(tests.values()))
        ]
        yield _table(["Score", *tests], rows)


def _by_variant(by_seed: BySeed, columns: Mapping[str, str]) -> str:
    rows = [
        [variant, str(len(values["original_full"])), *(_spread(values[m]) for m in columns)]
        for variant, values in by_seed.items()
    ]
    rows += [[name, "", *cells] for name, *cells in _gains(by_seed, list(columns))]
    return _table(["Variant", "Seeds", *columns.values()], rows)


def _gains(by_seed: BySeed, metrics: Sequence[str]) -> Iterator[list[str]]:
    for variant, baseline in baselines(by_seed).items():
        gains = (mean(by_seed[variant][m]) - mean(by_seed[baseline][m]) for m in metrics)
        yield [f"{variant} − {baseline}", *map(_signed, gains)]


def _spread(values: Sequence[float]) -> str:
    deviation = f" ± {100 * stdev(values):.1f}" if len(values) > 1 else ""
    return f"{100 * mean(values):.1f}{deviation}"


def _signed(share: float) -> str:
    return f"{100 * share:+z.1f}"


def _test(difference: float, low: float, high: float, p: float) -> str:
    chance = "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
    return f"{_gain(difference, low, high)}, {chance}"


def _verdict(difference: float, low: float, high: float, p: float) -> str:
    verdict = "helps" if low > 0 else "hurts" if high < 0 else "unclear"
    return f"{verdict}: {_gain(difference, low, high)}"


def _gain(difference: float, low: float, high: float) -> str:
    return f"{_signed(difference)} [{_signed(low)}, {_signed(high)}]"


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---"] + ["---:"] * (len(heading) - 1)
    return "\n".join(f"| {' | '.join(row)} |" for row in (heading, rule, *rows))
