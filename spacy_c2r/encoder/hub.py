"""Finding a pretrained encoder's files: in a folder, in the hub's cache, or on the hub."""

import json
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import httpx2
from huggingface_hub import (
    constants,
    errors,
    get_hf_file_metadata,
    hf_hub_download,
    hf_hub_url,
    try_to_load_from_cache,
)

_CONFIG, _TOKENIZER = "config.json", "tokenizer.json"
_WEIGHTS, _SHARD_INDEX = "model.safetensors", "model.safetensors.index.json"
# What transformers builds a tokenizer from, where a model has no tokenizer.json.
_TOKENIZER_SETTINGS = (
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "merges.txt",
)
_VOCABULARIES = (
    "vocab.txt",
    "vocab.json",
    "spiece.model",
    "spm.model",
    "sentencepiece.bpe.model",
    "tokenizer.model",
)
# In seconds. httpx2 overflows on the years that some set to mean no limit.
_LONGEST_WAIT = 86_400
_ADVICE = (
    f"To use a copy of your own, put its {_CONFIG}, {_TOKENIZER} and {_WEIGHTS} in a folder, and "
    "name the folder: `--encoder FOLDER` on the command line, or "
    '`config={"components.transformer.model.name": FOLDER}` in spacy.load.'
)


def locate(name: str, revision: str) -> Path:
    """The folder with the encoder's config, tokenizer and safetensors. Raises OSError.

    A revision that is in the cache is used without a request, even if it is a branch.
    """
    if Path(name).is_dir():
        return Path(name)
    try:
        return _cached(name, revision) or _download(name, revision)
    except (OSError, ValueError, httpx2.HTTPError) as error:
        raise OSError(
            f"Cannot get the encoder {name!r}: {_cause(error, name, revision)}. {_ADVICE}"
        ) from error


def commit(name: str, revision: str) -> str:
    """The commit that `locate` reads. A folder has none, and keeps its `revision`."""
    return revision if Path(name).is_dir() else locate(name, revision).name


def _cached(name: str, revision: str) -> Path | None:
    config = try_to_load_from_cache(name, _CONFIG, revision=revision)
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    has_weights = all((folder / file).is_file() for file in _weight_files(folder))
    return folder if has_weights and _has_tokenizer(folder) else None


def _download(name: str, revision: str) -> Path:
    timeout = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
    # The client would report the programs that it runs under. It has no argument against that.
    with patch.multiple(constants, HF_HUB_DISABLE_TELEMETRY=True, HF_HUB_ETAG_TIMEOUT=timeout):
        # With no network this fails at once, where a download retries for half a minute.
        with suppress(errors.HfHubHTTPError):
            get_hf_file_metadata(hf_hub_url(name, _CONFIG, revision=revision), timeout=timeout)
        folder = Path(hf_hub_download(name, _CONFIG, revision=revision)).parent

        def fetch(file: str) -> bool:
            try:
                hf_hub_download(name, file, revision=folder.name)
            except errors.RemoteEntryNotFoundError:
                return False
            return True

        if not fetch(_TOKENIZER):
            for file in (*_TOKENIZER_SETTINGS, *_VOCABULARIES):
                fetch(file)
        if not _has_tokenizer(folder):
            raise FileNotFoundError("it has no tokenizer")
        if not (
            fetch(_WEIGHTS) or (fetch(_SHARD_INDEX) and all(map(fetch, _weight_files(folder))))
        ):
            raise FileNotFoundError(
                "it has no whole set of safetensors weights, and other formats can run code"
            )
    return folder


def _has_tokenizer(folder: Path) -> bool:
    return any((folder / file).is_file() for file in (_TOKENIZER, *_VOCABULARIES))


def _weight_files(folder: Path) -> list[str]:
    index = folder / _SHARD_INDEX
    if (folder / _WEIGHTS).is_file() or not index.is_file():
        return [_WEIGHTS]
    return sorted(set(json.loads(index.read_bytes())["weight_map"].values()))


def _cause(error: BaseException, name: str, revision: str) -> str:
    hub = constants.ENDPOINT
    match error:
        case errors.HFValidationError():
            return "there is no such folder, and it is not the name of a model on the hub"
        case errors.GatedRepoError():
            return f"it is gated. Ask for access at {hub}/{name}, then run `hf auth login`"
        case errors.RepositoryNotFoundError():
            return (
                f"there is no such folder, and no model of that name at {hub}. Check the "
                "spelling, or run `hf auth login` if the model is private"
            )
        case errors.RevisionNotFoundError():
            return f"it has no revision {revision!r}"
        case errors.RemoteEntryNotFoundError():
            return f"it has no {_CONFIG}"
        case errors.OfflineModeIsEnabled():
            return "it is not in the cache, and HF_HUB_OFFLINE forbids the download"
        case errors.LocalEntryNotFoundError(__cause__=Exception() as cause):
            return _cause(cause, name, revision)
        case errors.HfHubHTTPError(response=response):
            return f"{hub} answered {response.status_code} {response.reason_phrase}"
        case httpx2.TransportError():
            return (
                f"it is not in the cache, and {hub} cannot be reached ({error}). Connect to the "
                "network once to download it"
            )
    return str(error).rstrip(".")
