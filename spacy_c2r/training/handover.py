"""Giving a stage of training the encoder that an earlier one adapted."""

from collections.abc import Callable

from spacy import registry
from spacy.language import Language

from ..pipeline.architectures.encoder import encoders_before
from ..pipeline.loading import locate
from .callbacks import use_cache


@registry.callbacks("spacy_c2r.prepare_encoder.v1")
def make_prepare_encoder(
    cache: str | None = None, adapted: str | None = None, start_from: str | None = None
) -> Callable[[Language], None]:
    """For `initialize.before_init`: take what either pipeline's encoder learned, and cache."""

    def prepare_encoder(nlp: Language) -> None:
        if trained := adapted or start_from:
            learned = (locate(trained) / "transformer" / "model").read_bytes()
            encoders_before(nlp)[0].from_bytes(learned)
        use_cache(nlp, cache)
        # `spacy debug data` builds the optimiser without filling in the config's variables.
        nlp.config["training"]["optimizer"] = nlp.config.interpolate()["training"]["optimizer"]

    return prepare_encoder
