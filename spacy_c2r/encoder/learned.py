"""What an encoder has learned, as one safetensors file: an adapter, or the whole encoder."""

import hashlib
import zlib
from typing import NamedTuple

import torch

from ..kernels import weights
from . import adapter
from .bert import BertStack, is_bert
from .checkpoint import absolute_layers, cut_config, load_checkpoint, model_class, read_tokenizer
from .generic import GenericStack
from .model import Encoder
from .t5 import T5Stack, is_t5

FORMAT = 1


class Settings(NamedTuple):
    name: str
    revision: str
    layers: tuple[int, ...]
    window: int
    context: int
    precision: str


def dumps(encoder: Encoder) -> bytes:
    """Large matrices are rounded to eight bits."""
    if factors := adapter.factors(encoder.stack):
        return weights.dumps(factors, {"format": FORMAT, "adapts": encoder.fingerprint}, True)
    vocabulary = bytearray(zlib.compress(encoder.tokenizer.to_str().encode()))
    tensors = encoder.stack.state_dict() | {
        "tokenizer": torch.frombuffer(vocabulary, dtype=torch.uint8)
    }
    config = encoder.config | {"num_hidden_layers": max(encoder.stack.layers)}
    return weights.dumps(tensors, {"format": FORMAT, "config": config}, True)


def load_encoder(settings: Settings, learned: bytes = b"") -> Encoder:
    """The pretrained encoder with the adapter merged in. A whole one needs no other file."""
    if not learned:
        return load_checkpoint(*settings[:5])
    # bfloat16 is finer than the eight bits that were stored, and halves the peak of memory.
    tensors, header = weights.loads(learned, FORMAT, torch.bfloat16, table="embeddings")
    fingerprint = hashlib.sha256(learned).hexdigest()[:16]
    if "adapts" in header:
        encoder = load_checkpoint(*settings[:5])
        if encoder.fingerprint != header["adapts"]:
            raise ValueError(
                f"This pipeline's adapter was trained on another encoder than {settings.name!r} "
                "with these layers. Use the encoder and settings that it was trained with."
            )
        adapter.merge(encoder.stack, tensors)
        encoder.fingerprint = fingerprint
        return encoder

    config = header["config"]
    tokenizer = read_tokenizer(zlib.decompress(tensors.pop("tokenizer").numpy().data).decode())
    layers = absolute_layers(settings.name, settings.layers, config["num_hidden_layers"])
    stack: T5Stack | BertStack | GenericStack
    if is_t5(config):
        stack = T5Stack(config, layers, settings.window)
        if isinstance(tensors["embeddings"], weights.CompactRows):
            del stack.embeddings
            stack.add_module("embeddings", tensors["embeddings"])
    elif is_bert(config):
        stack = BertStack(config, layers)
    else:
        cut = cut_config(config, max(layers))
        model = model_class(cut).from_config(cut, trust_remote_code=False)
        stack = GenericStack(model, layers)
    if not is_t5(config):
        tensors = {name: t.float() if t.is_floating_point() else t for name, t in tensors.items()}
    stack.load_state_dict({name: tensors[name] for name in stack.state_dict()}, assign=True)
    return Encoder(stack, tokenizer, config, fingerprint, settings.window, settings.context)
