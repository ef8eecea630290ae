"""Accuracy on long spans against the threshold, and each variant's gain over the baseline."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from .scores import BASELINE, LABELS, THRESHOLDS
from .tables import BySeed


def save_plot(by_seed: BySeed, path: Path) -> None:
    """A line is the mean over seeds, and its band runs from the lowest seed to the highest."""
    n_rows = 2 if BASELINE in by_seed else 1
    figure = Figure(figsize=(9, 3 * n_rows), layout="constrained")
    grid = figure.subplots(n_rows, len(LABELS), sharex=True, squeeze=False)
    for label, column in zip(LABELS, grid.T, strict=True):
        accuracies = {
            variant: 100 * np.array([values[f"{label} >{threshold}"] for threshold in THRESHOLDS])
            for variant, values in by_seed.items()
        }
        for row, axes in enumerate(column):
            origin = accuracies[BASELINE].mean(axis=1, keepdims=True) if row else 0
            for variant, accuracy in accuracies.items():
                seeds = accuracy - origin
                [line] = axes.plot(THRESHOLDS, seeds.mean(axis=1), marker=".", label=variant)
                band = seeds.min(axis=1), seeds.max(axis=1)
                axes.fill_between(THRESHOLDS, *band, color=line.get_color(), alpha=0.15, lw=0)
            axes.set_ylabel("Points over the baseline's mean" if row else "Accuracy (%)")
        column[0].set_title(label.capitalize())
        column[-1].set(xlabel="Spans of more than this many EDUs", xticks=THRESHOLDS)
    grid[0, 0].legend()
    figure.savefig(path, dpi=100)
