"""Checking that the earlier stages of training have run.

The check is a pipeline component, because nothing else in a config both sees its variables and
runs before spaCy sources the stages. It is removed before the pipeline is saved.
"""

from collections.abc import Callable
from pathlib import Path

from spacy import registry
from spacy.language import Language
from spacy.tokens import Doc

from .callbacks import make_resumable

_FACTORY = "c2r_stage_check"


@Language.factory(_FACTORY)
def make_stage_check(nlp: Language, name: str, stages: dict[str, str]) -> Callable[[Doc], Doc]:
    """`stages` maps a project command to the pipeline that it trains."""
    for command, path in stages.items():
        if not Path(path, "config.cfg").is_file():
            raise FileNotFoundError(
                f"This stage builds on the trained {command}, and {path} has none. Run "
                f"`python -m spacy project run {command}` first, or set --paths.{command}."
            )
    return lambda doc: doc


@registry.callbacks("spacy_c2r.remove_stage_check.v1")
def make_remove_stage_check() -> Callable[[Language], Language]:
    """For `training.before_to_disk`. It also makes the pipeline resumable."""

    def remove_stage_check(nlp: Language) -> Language:
        for name in nlp.component_names:
            if nlp.get_pipe_meta(name).factory == _FACTORY:
                nlp.remove_pipe(name)
        make_resumable(nlp)
        return nlp

    return remove_stage_check
