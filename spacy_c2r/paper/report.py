"""An experiment's results as files: the figures in JSON, the tables and the plot."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..discourse import Document
from . import tables
from .plot import save_plot
from .runs import Run
from .scores import score_runs


def write_report(
    gold: Sequence[Document], runs: Sequence[Run], profiler: Mapping[str, Any], folder: Path
) -> None:
    probes = {"profiler": [profiler["probe"]]}
    for run in runs:
        if run.result["probe"]:
            probes.setdefault(run.variant, []).append(run.result["probe"])
    scores = score_runs(gold, runs)
    report = {"scores": scores, "probe": probes}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "scores.json").write_text(json.dumps(report, indent=2) + "\n")
    (folder / "tables.md").write_text(tables.dumps(report), encoding="utf-8")
    save_plot(scores["all"]["by_seed"], folder / "span_length.png")
    print(f"Wrote tables.md, scores.json and span_length.png in {folder}.")
