"""Callbacks for `spacy train`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from spacy import registry
from spacy.language import Language

from ..encoder.cache import default_folder
from ..pipeline.architectures.encoder import encoders_before
from ..pipeline.parser import RstParser

_TUNING_RATE = 2e-4


def make_resumable(nlp: Language) -> None:
    """Give the optimiser that `nlp.resume_training` and `nlp.update` make a steady, low rate.

    spaCy builds it without filling in the config's variables, and a schedule that has run its
    course would start from zero again and then stop all learning.
    """
    optimizer = nlp.config.interpolate()["training"]["optimizer"]
    if not isinstance(optimizer.get("learn_rate"), int | float):
        optimizer["learn_rate"] = _TUNING_RATE
    nlp.config["training"]["optimizer"] = optimizer


def use_cache(nlp: Language, folder: str | Path | None) -> None:
    """Keep the pipeline's word vectors on disk, in the user's cache folder by default."""
    for model in encoders_before(nlp):
        model.attrs["encoder"].use_cache(Path(folder) if folder else default_folder())


@registry.callbacks("spacy_c2r.cache_vectors.v1")
def make_cache_vectors(folder: str | None = None) -> Callable[[Language], None]:
    """For `initialize.before_init`, so that a trained pipeline never stores what it reads."""
    return lambda nlp: use_cache(nlp, folder)


@registry.callbacks("spacy_c2r.count_epochs.v1")
def make_count_epochs(
    steps_per_epoch: float | None = None,
) -> Callable[[Language, dict[str, Any]], None]:
    """For `training.before_update`. `steps_per_epoch` fits a schedule into a shorter run."""

    def count_epochs(nlp: Language, progress: dict[str, Any]) -> None:
        epoch = int(progress["step"] / steps_per_epoch) if steps_per_epoch else progress["epoch"]
        for _, component in nlp.pipeline:
            if isinstance(component, RstParser):
                component.set_epoch(epoch)

    return count_epochs
