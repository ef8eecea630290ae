"""Reading a pretrained encoder, from the model hub or a folder."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor
from transformers.utils import logging

from .bert import WORD_EMBEDDINGS, BertStack, is_bert
from .generic import GenericStack
from .hub import locate
from .model import Encoder
from .t5 import T5Stack, is_t5


def load_checkpoint(
    name: str, revision: str, layers: Sequence[int], window: int, context: int
) -> Encoder:
    """Read the encoder up to the highest of `layers`, where 1 is the first and -1 the last."""
    folder = locate(name, revision)
    with _reading(name, folder):
        config = _config(folder)
    layers = absolute_layers(name, layers, config["num_hidden_layers"])
    if window > config.get("max_position_embeddings", window):
        raise ValueError(f"{name} cannot read a window of {window} pieces")
    with _reading(name, folder):
        tokenizer = _tokenizer(folder)
        read = _t5 if is_t5(config) else _bert if is_bert(config) else _generic
        stack, checksums = read(folder, config, layers, window)
    return Encoder(stack, tokenizer, config, _fingerprint(tokenizer, checksums), window, context)


def absolute_layers(name: str, layers: Sequence[int], depth: int) -> tuple[int, ...]:
    if not layers or not all(1 <= abs(layer) <= depth for layer in layers):
        raise ValueError(f"The encoder {name!r} has layers 1 to {depth}, not {list(layers)}.")
    return tuple(layer if layer > 0 else depth + 1 + layer for layer in layers)


def spread_layers(name: str, revision: str = "main") -> list[int]:
    """Four layers spread over the upper part of an encoder."""
    folder = locate(name, revision)
    with _reading(name, folder):
        depth = _config(folder)["num_hidden_layers"]
    return sorted({max(1, depth * share // 12) for share in (5, 8, 10, 12)})


def read_tokenizer(content: str) -> Tokenizer:
    tokenizer = Tokenizer.from_str(content)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer


def cut_config(config: Mapping[str, Any], depth: int) -> Any:
    """transformers' config for the lowest `depth` layers."""
    cut = transformers.AutoConfig.for_model(**config)
    cut.num_hidden_layers = depth
    if getattr(cut, "layer_types", None):
        cut.layer_types = cut.layer_types[:depth]
    return cut


def model_class(config: Any) -> Any:
    """Of an encoder and decoder, the first gives the encoder alone."""
    known = type(config) in transformers.MODEL_FOR_TEXT_ENCODING_MAPPING
    return transformers.AutoModelForTextEncoding if known else transformers.AutoModel


def _fingerprint(tokenizer: Tokenizer, checksums: Mapping[str, bytes]) -> str:
    """A digest of the vocabulary and of every weight, wherever they came from."""
    vocabulary = tokenizer.get_vocab()
    pieces = json.dumps([(piece, vocabulary[piece]) for piece in sorted(vocabulary)]).encode()
    sums = b"".join(checksums[name] for name in sorted(checksums))
    return hashlib.sha256(pieces + sums).hexdigest()[:16]


def _checksums(weights: Mapping[str, Tensor]) -> dict[str, bytes]:
    """Hashing the weights themselves would add seconds to every start."""
    return {
        name: weight.detach().numpy().view(np.uint32).sum(dtype=np.uint32).tobytes()
        for name, weight in weights.items()
    }


@contextmanager
def _reading(name: str, folder: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # tokenizers raises nothing more specific.
        # Deleting a cached folder would remove only its links to the damaged files.
        files = " ".join(sorted(path.name for path in folder.iterdir() if path.is_file()))
        advice = (
            "It needs whole copies of config.json, tokenizer.json and the safetensors files."
            if Path(name).is_dir()
            else f"Run `hf download {name} {files} --revision {folder.name} --force-download`."
        )
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise OSError(
            f"Cannot read the encoder in {folder}, which may be incomplete or damaged "
            f"({reason}). {advice}"
        ) from error


def _config(folder: Path) -> dict[str, Any]:
    config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
    sizes = {name: getattr(config, name) for name in ("hidden_size", "num_hidden_layers")}
    return json.loads(config.to_json_string(use_diff=False)) | sizes | {"_name_or_path": ""}


def _tokenizer(folder: Path) -> Tokenizer:
    if (file := folder / "tokenizer.json").exists():
        return read_tokenizer(file.read_text(encoding="utf-8"))
    converted = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    if len(converted) <= len(converted.all_special_ids) + 1:
        raise OSError("it has no vocabulary")
    return read_tokenizer(converted.backend_tokenizer.to_str())


def _weights(folder: Path, wanted: Set[str], rename: Callable[[str], str]) -> dict[str, Tensor]:
    """They map the file: its pages take memory once read, and until all of these are dropped."""
    weights = {}
    for path in folder.glob("model*.safetensors"):
        with safe_open(path, "pt") as file:
            for key in file.keys():  # noqa: SIM118
                if (name := rename(key)) in wanted:
                    weights[name] = file.get_tensor(key).float()
    if missing := wanted - weights.keys():
        raise OSError(f"it has no weights for {min(missing)}")
    return weights


def _t5(
    folder: Path, config: dict[str, Any], layers: Sequence[int], window: int
) -> tuple[T5Stack, dict[str, bytes]]:
    stack = T5Stack(config, layers, window)
    names = stack.checkpoint_names()
    wanted = {*names.values(), "encoder.final_layer_norm.weight"}
    weights = _weights(folder, wanted, lambda key: key.replace("encoder.embed_tokens", "shared"))
    stack.load_state_dict({ours: weights[theirs] for ours, theirs in names.items()}, assign=True)
    return stack, _checksums(weights)


def _bert(
    folder: Path, config: dict[str, Any], layers: Sequence[int], window: int
) -> tuple[BertStack, dict[str, bytes]]:
    """XLM-R's table of words is 1 GB, and a language uses little of it, so it stays in the file."""

    def rename(key: str) -> str:
        key = key.removeprefix("bert.").removeprefix("roberta.")
        return key.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")

    stack, table = BertStack(config, layers), {WORD_EMBEDDINGS}
    # A checksum reads the whole table, so it gets a map of its own.
    checksums = _checksums(_weights(folder, table, rename))
    weights = _weights(folder, stack.model.state_dict().keys() - table, rename)
    words = _weights(folder, table, rename)
    stack.model.load_state_dict(weights | words, assign=True)
    return stack, checksums | _checksums(weights)


def _generic(
    folder: Path, config: dict[str, Any], layers: Sequence[int], window: int
) -> tuple[GenericStack, dict[str, bytes]]:
    cut = cut_config(config, max(layers))
    with _quietly():
        model, report = model_class(cut).from_pretrained(
            folder,
            config=cut,
            dtype=torch.float32,
            use_safetensors=True,
            use_kernels=False,
            trust_remote_code=False,
            output_loading_info=True,
        )
    # A pooler is unused, and is initialised at random where the checkpoint has none.
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        raise OSError(f"it has no weights for {missing[0]}")
    stack = GenericStack(model, layers)
    weights = {
        name: w for name, w in stack.model.named_parameters() if not name.startswith("pooler.")
    }
    return stack, _checksums(weights)


@contextmanager
def _quietly() -> Iterator[None]:
    """The report would list the top layers, which are left out on purpose."""
    verbosity = logging.get_verbosity()
    hook = logging.set_tqdm_hook(lambda bar, args, kwargs: bar(*args, **kwargs | {"disable": True}))
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(hook)
