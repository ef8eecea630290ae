"""Finding and reading a pretrained encoder, from the model hub or a folder."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import hf_hub_download
from safetensors import SafetensorError
from tokenizers import Tokenizer
from transformers.utils import logging

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_ADVICE = (
    "Check the name, and connect to huggingface.co once to download it. Or put its config.json, "
    "tokenizer.json and model.safetensors in a folder, and name the folder: `--encoder FOLDER` on "
    'the command line, or `config={"components.transformer.model.name": FOLDER}` in spacy.load.'
)


@dataclass
class Checkpoint:
    tokenizer: Tokenizer
    model: Any
    layers: tuple[int, ...]

    def fingerprint(self) -> str:
        """A digest of the vocabulary and a sample of every weight, wherever they came from."""
        digest = hashlib.sha256(json.dumps(sorted(self.tokenizer.get_vocab().items())).encode())
        for name, weight in sorted(self.model.named_parameters()):
            # A pooler is unused, and is initialised at random where the checkpoint has none.
            if not name.startswith("pooler."):
                values = weight.detach().flatten()
                digest.update(torch.cat([values[:16], values[-16:]]).numpy().tobytes())
        return digest.hexdigest()[:16]


def load_checkpoint(name: str, revision: str, layers: tuple[int, ...]) -> Checkpoint:
    """Read the encoder up to the highest of `layers`, where 1 is the first and -1 the last."""
    folder = _locate(name, revision)
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    # The report would list the decoder and the top layers, which are left out on purpose.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        return _read(folder, layers)
    except (OSError, SafetensorError, json.JSONDecodeError) as error:
        raise OSError(
            f"The encoder in {folder} is incomplete or damaged ({error}). "
            "Delete the folder, and download or copy the encoder again."
        ) from error
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def spread_layers(name: str, revision: str = "main") -> list[int]:
    """Four layers spread over the upper part of an encoder."""
    config = transformers.AutoConfig.from_pretrained(
        _locate(name, revision), trust_remote_code=False
    )
    return sorted({max(1, config.num_hidden_layers * share // 12) for share in (5, 8, 10, 12)})


def _locate(name: str, revision: str) -> Path:
    if Path(name).is_dir():
        return Path(name)
    try:
        paths = [hf_hub_download(name, file, revision=revision) for file in _FILES]
    except Exception as error:
        reason = str(error).strip().partition("\n")[0]
        raise OSError(f"Cannot get the encoder {name!r} ({reason}). {_ADVICE}") from error
    return Path(paths[0]).parent


def _read(folder: Path, layers: tuple[int, ...]) -> Checkpoint:
    vocabulary = (folder / "tokenizer.json").read_text(encoding="utf-8")
    json.loads(vocabulary)  # Tokenizer reports a damaged file as a bare Exception.
    tokenizer = Tokenizer.from_str(vocabulary)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True

    config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
    depth = config.num_hidden_layers
    if not layers or not all(1 <= abs(layer) <= depth for layer in layers):
        raise ValueError(f"The encoder in {folder} has layers 1 to {depth}, not {list(layers)}.")
    layers = tuple(layer if layer > 0 else depth + 1 + layer for layer in layers)
    config.num_hidden_layers = max(layers)
    loader: Any = (
        transformers.T5EncoderModel if config.model_type == "t5" else transformers.AutoModel
    )
    model, report = loader.from_pretrained(
        folder,
        config=config,
        dtype=torch.float32,
        use_safetensors=True,
        trust_remote_code=False,
        output_loading_info=True,
    )
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        raise OSError(f"it has no weights for {missing[0]}")
    return Checkpoint(tokenizer, model.eval().requires_grad_(False), layers)
