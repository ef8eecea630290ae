"""Accuracy on long spans against the threshold, and each variant's gain over its baseline."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from .scores import LABELS, THRESHOLDS, baselines
from .tables import BySeed


def save_plot(by_seed: BySeed, path: Path) -> None:
    """A line is the mean over seeds, and its band runs from the lowest seed to the highest."""
    compared = baselines(by_seed)
    colors = {variant: f"C{number}" for number, variant in enumerate(by_seed)}
    n_rows = 2 if compared else 1
    figure = Figure(figsize=(9, 3 * n_rows), layout="constrained")
    grid = figure.subplots(n_rows, len(LABELS), sharex=True, squeeze=False)
    for label, column in zip(LABELS, grid.T, strict=True):
        accuracies = {
            variant: 100 * np.array([values[f"{label} >{threshold}"] for threshold in THRESHOLDS])
            for variant, values in by_seed.items()
        }
        gains = {
            variant: accuracies[variant] - accuracies[baseline].mean(axis=1, keepdims=True)
            for variant, baseline in compared.items()
        }
        panels = {"Accuracy (%)": accuracies, "Points over its baseline's mean": gains}
        for axes, (name, lines) in zip(column, panels.items(), strict=False):
            for variant, seeds in lines.items():
                color = colors[variant]
                axes.plot(THRESHOLDS, seeds.mean(axis=1), marker=".", color=color, label=variant)
                band = seeds.min(axis=1), seeds.max(axis=1)
                axes.fill_between(THRESHOLDS, *band, color=color, alpha=0.15, lw=0)
            axes.set_ylabel(name)
        if compared:
            column[1].axhline(0, color="grey", lw=0.8)
        column[0].set_title(label.capitalize())
        column[-1].set(xlabel="Spans of more than this many EDUs", xticks=THRESHOLDS)
    grid[0, 0].legend()
    figure.savefig(path, dpi=100)
