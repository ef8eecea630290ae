"""Fitting each component's confidences to held-out documents, by Platt scaling."""

from collections.abc import Sequence
from typing import cast

import torch
from spacy.language import Language
from torch.nn import functional

from ..discourse import Document, calibration
from ..pipeline.base import UNCALIBRATED, HeadPipe
from .evaluation import outcomes, predict, with_content_types


def calibrate(nlp: Language, documents: Sequence[Document]) -> None:
    tasks = {
        "edu_segmenter": ([d for d in documents if d.tree.edus], [], calibration.edu_outcomes),
        "ndp_profiler": (
            with_content_types(documents),
            ["sentences"],
            calibration.content_outcomes,
        ),
        "rst_parser": (
            [d for d in documents if d.tree.branches],
            ["edus"],
            calibration.node_outcomes,
        ),
    }
    for name, (annotated, given, of) in tasks.items():
        if name in nlp.pipe_names and annotated:
            settings = cast(HeadPipe, nlp.get_pipe(name)).cfg
            settings["calibration"] = list(UNCALIBRATED)
            settings["calibration"] = fit(outcomes(predict(nlp, annotated, given), of))


def fit(observed: Sequence[calibration.Outcome]) -> list[float]:
    """The slope and bias, on the logit of a confidence, that best predict being right."""
    confidences, right = torch.tensor(observed, dtype=torch.float64).T
    logits, prior = confidences.logit(eps=3e-4), confidences.new_tensor(UNCALIBRATED)
    line = prior.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([line], max_iter=50, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        scores = line[0] * logits + line[1]
        # The pull towards no change keeps the fit sane on a very small dev set.
        value = functional.binary_cross_entropy_with_logits(scores, right, reduction="sum")
        value = value + 5 * (line - prior).square().sum()
        value.backward()
        return value

    optimizer.step(loss)
    return line.round(decimals=3).tolist()
