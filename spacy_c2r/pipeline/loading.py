"""Loading a trained pipeline by its name or folder, with errors that say what to do."""

import hashlib
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from ..discourse import Document, Edu, Sentence, Tree

if TYPE_CHECKING:
    from spacy.language import Language

# The most accurate first.
_ENGLISH = ("en_c2rnet", "en_c2rnet_fast")
_PIPELINES = (*_ENGLISH, "xx_c2rnet")
_SAMPLE = Document(Tree("Ready", [Edu(0, 5)]), (Sentence(0, 5),))


def default_pipeline() -> str:
    """The most accurate English pipeline that is installed, or else the smallest to install."""
    return next(filter(_installed, _ENGLISH), _ENGLISH[-1])


def load_pipeline(name: str, *, encoder: str | None = None, gpu_id: int = -1) -> Language:
    """`encoder` is a folder to read the encoder from. Raises OSError or ValueError."""
    locate(name)
    if encoder and not Path(encoder).is_dir():
        raise OSError(f"--encoder {encoder}: no such folder")
    # Imported last, as it takes seconds that a mistyped name should not wait for.
    import spacy

    from .parsing import parse_documents

    if gpu_id >= 0:
        try:
            spacy.require_gpu(gpu_id)
        except (ValueError, RuntimeError) as error:
            raise ValueError(f"cannot use GPU {gpu_id}: {error}") from error
    overrides = {"components.transformer.model.name": encoder} if encoder else {}
    nlp = spacy.load(name, config=overrides)
    # The encoder loads on first use, and a missing or wrong one is not a document's fault.
    next(parse_documents(nlp, [_SAMPLE]))
    return nlp


def locate(name: str) -> Path:
    """The folder with the pipeline's config and weights."""
    if folder := _installed(name):
        return folder
    if Path(name, "config.cfg").is_file():
        return Path(name)
    problem = f"the model {name!r} is neither installed nor a folder with a trained pipeline."
    if name in _PIPELINES:
        problem += f" Install it from the repository with `pip install ./pipelines/{name}`."
    for other in filter(_installed, _PIPELINES):
        problem += f" {other} is installed: to use it, run again with `--model {other}`."
    raise OSError(problem)


def fingerprint(name: str) -> str:
    """A digest of the config and weights, so that a retrained pipeline counts as another."""
    folder, digest = locate(name), hashlib.sha256()
    for path in sorted([folder / "config.cfg", *folder.glob("[!._]*/*")]):
        if path.is_file():
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _installed(name: str) -> Path | None:
    spec = find_spec(name) if name.isidentifier() else None
    if spec is None or spec.origin is None:
        return None
    configs = Path(spec.origin).parent.glob("*/config.cfg")
    return next((config.parent for config in configs), None)
