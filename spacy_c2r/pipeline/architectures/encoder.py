"""The frozen encoder as a model for the stock `transformer` component.

Its vectors travel in `Doc._.trf_data`, where `doc_cleaner` removes them, under a key of their own,
so they can sit beside another transformer's output. A head finds them by the encoder's signature.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

import numpy as np
from spacy import registry
from spacy.language import Language
from spacy.tokens import Doc
from spacy_transformers import FullTransformerBatch, TransformerData
from thinc.api import Model, torch2xp
from thinc.types import ArrayXd
from thinc.util import get_torch_default_device
from transformers.utils.generic import ModelOutput

from ...encoder.frozen import FrozenEncoder
from ...encoder.learned import Settings
from .. import refusals
from ..words import Words, passage

_NAME = "c2r_encoder"


class EncoderModel(Model):
    """Stores what its encoder has learned as the component's `model` file, in safetensors."""

    def to_bytes(self) -> bytes:
        return self.attrs["encoder"].learned or super().to_bytes()

    def from_bytes(self, bytes_data: bytes) -> EncoderModel:
        encoder = self.attrs["encoder"]
        # A pretrained encoder stores only thinc's msgpack, where safetensors has its JSON header.
        learned = bytes_data if bytes_data[8:9] == b"{" else b""
        if learned != encoder.learned:
            self.attrs["encoder"] = FrozenEncoder(encoder.settings, encoder.device, learned)
        return self


@registry.architectures("spacy_c2r.FrozenEncoder.v1")
def build_encoder(
    name: str,
    revision: str = "main",
    layers: Sequence[int] = (-1,),
    window: int = 512,
    context: int = 32,
    precision: str = "auto",
) -> Model[list[Doc], FullTransformerBatch]:
    settings = Settings(name, revision, tuple(layers), window, context, precision)
    encoder = FrozenEncoder(settings, get_torch_default_device())
    return EncoderModel(_NAME, _forward, attrs={"encoder": encoder})


@registry.misc("spacy_c2r.vector_attrs.v1")
def vector_attrs() -> dict[str, None]:
    """For `doc_cleaner`, whose default also sets `Doc.tensor` to None and so breaks `as_doc`."""
    return {"_.trf_data": None}


def encoders_before(nlp: Language, name: str | None = None) -> list[Model]:
    """The frozen encoders ahead of a component, or all of them; disabled ones included."""
    earlier = takewhile(lambda pair: pair[0] != name, nlp.components)
    models = (getattr(component, "model", None) for _, component in earlier)
    return [model for model in models if isinstance(model, Model) and model.name == _NAME]


def word_vectors(doc: Doc, words: Words, signature: str, reader: str) -> ArrayXd:
    """The Doc's vectors from the encoder with this signature, for the component `reader`."""
    data = doc._.trf_data if Doc.has_extension("trf_data") else None
    entries = data.model_output.get(_NAME, {}) if isinstance(data, TransformerData) else {}
    if not entries:
        raise ValueError(
            f"`{reader}` has no word vectors to read. They come from the `transformer` component "
            f"that it was trained with. Enable or add that, before `{reader}` and after any other "
            "transformer. In training, also list it in `annotating_components`."
        )
    if signature not in entries:
        raise ValueError(
            f"`{reader}` was trained on another encoder: its weights, layers and window were "
            f"{signature}, and the pipeline has {' and '.join(entries)}. Use the encoder and "
            "settings that it was trained with, or train it again."
        )
    starts, vectors = entries[signature]
    if not np.array_equal(starts, words.starts):
        raise ValueError(
            f"The tokens changed between `transformer` and `{reader}`. Merge or split tokens "
            "before the first or after the second."
        )
    return vectors


def set_word_vectors(doc: Doc, signature: str, vectors: ArrayXd) -> TransformerData:
    data = doc._.trf_data
    if not isinstance(data, TransformerData):
        data = TransformerData.empty()
    entries = data.model_output.get(_NAME, {}) | {signature: (Words.of(doc).starts, vectors)}
    doc._.trf_data = replace(data, model_output=ModelOutput({**data.model_output, _NAME: entries}))
    return doc._.trf_data


def _forward(
    model: Model, docs: list[Doc], is_train: bool
) -> tuple[FullTransformerBatch, Callable[[Any], list[Doc]]]:
    encoder: FrozenEncoder = model.attrs["encoder"]
    batch = FullTransformerBatch.empty(len(docs))
    encoded = encoder.encode([passage(doc) for doc in docs])
    for index, (doc, vectors) in enumerate(zip(docs, encoded, strict=True)):
        refusals.check(doc, encoder)
        # Set here as well, because the stock component sets nothing during an update.
        batch.doc_data[index] = set_word_vectors(doc, encoder.signature, torch2xp(vectors))
    return batch, _no_gradient


def _no_gradient(gradient: Any) -> list[Doc]:
    return []
