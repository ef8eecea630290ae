"""An experiment's results as files: the figures in JSON, the tables and the plot."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..discourse import Document
from . import tables
from .plot import save_plot
from .results import Run
from .scores import score_runs

_COURSE = ("epochs", "best_epoch", "dev_curve")


def write_report(
    gold: Sequence[Document], runs: Sequence[Run], profiler: Mapping[str, Any] | None, folder: Path
) -> None:
    probes = {"profiler": [profiler["probe"]]} if profiler else {}
    for run in runs:
        if run.result["probe"]:
            probes.setdefault(run.variant, []).append(run.result["probe"])
    scores = score_runs(gold, runs)
    training = {f"{r.variant}-{r.seed}": {key: r.result[key] for key in _COURSE} for r in runs}
    report = {"scores": scores, "probe": probes, "training": training}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "scores.json").write_text(json.dumps(report, indent=2) + "\n")
    (folder / "tables.md").write_text(tables.dumps(report), encoding="utf-8")
    save_plot(scores["all"]["by_seed"], folder / "span_length.png")
    print(f"Wrote tables.md, scores.json and span_length.png in {folder}.")
