"""Finding and reading a pretrained encoder, from the model hub or a folder."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from huggingface_hub import hf_hub_download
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
        """A digest of the vocabulary and of every weight, wherever they came from."""
        digest = hashlib.sha256(json.dumps(sorted(self.tokenizer.get_vocab().items())).encode())
        for name, weight in sorted(self.model.named_parameters()):
            # A pooler is unused, and is initialised at random where the checkpoint has none.
            if not name.startswith("pooler."):
                # Hashing the weights themselves would add seconds to every start.
                digest.update(weight.numpy().view(np.uint32).sum(dtype=np.uint32).tobytes())
        return digest.hexdigest()[:16]


def load_checkpoint(name: str, revision: str, layers: tuple[int, ...]) -> Checkpoint:
    """Read the encoder up to the highest of `layers`, where 1 is the first and -1 the last."""
    folder = _locate(name, revision)
    with _reading(name, folder):
        config = _config(folder)
    depth = config.num_hidden_layers
    if not layers or not all(1 <= abs(layer) <= depth for layer in layers):
        raise ValueError(f"The encoder {name!r} has layers 1 to {depth}, not {list(layers)}.")
    layers = tuple(layer if layer > 0 else depth + 1 + layer for layer in layers)
    config.num_hidden_layers = max(layers)
    with _reading(name, folder):
        return Checkpoint(_tokenizer(folder), _model(folder, config), layers)


def spread_layers(name: str, revision: str = "main") -> list[int]:
    """Four layers spread over the upper part of an encoder."""
    folder = _locate(name, revision)
    with _reading(name, folder):
        depth = _config(folder).num_hidden_layers
    return sorted({max(1, depth * share // 12) for share in (5, 8, 10, 12)})


def _locate(name: str, revision: str) -> Path:
    if Path(name).is_dir():
        return Path(name)
    try:
        paths = [hf_hub_download(name, file, revision=revision) for file in _FILES]
    except Exception as error:
        raise OSError(f"Cannot get the encoder {name!r} ({_reason(error)}). {_ADVICE}") from error
    return Path(paths[0]).parent


@contextmanager
def _reading(name: str, folder: Path) -> Iterator[None]:
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    # The report would list the decoder and the top layers, which are left out on purpose.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except Exception as error:  # tokenizers raises nothing more specific.
        # Deleting a cached folder would remove only its links to the damaged files.
        advice = (
            f"It needs whole copies of {', '.join(_FILES)}."
            if Path(name).is_dir()
            else f"Run `hf download {name} {' '.join(_FILES)} --revision {folder.name} "
            "--force-download`."
        )
        raise OSError(
            f"Cannot read the encoder in {folder}, which may be incomplete or damaged "
            f"({_reason(error)}). {advice}"
        ) from error
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def _reason(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


def _config(folder: Path) -> Any:
    return transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)


def _tokenizer(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_str((folder / "tokenizer.json").read_text(encoding="utf-8"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer


def _model(folder: Path, config: Any) -> Any:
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
    return model.eval().requires_grad_(False)
