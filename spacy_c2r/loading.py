"""Loading a trained pipeline by its name or folder, with errors that say what to do."""

from pathlib import Path

import spacy
from spacy.language import Language

from .discourse import Document, Edu, Sentence, Tree
from .parsing import parse_documents

_PIPELINES = ("en_c2rnet", "en_c2rnet_fast")
_SAMPLE = Document(Tree("Ready", [Edu(0, 5)]), (Sentence(0, 5),))


def load_pipeline(name: str, *, encoder: str | None = None, gpu_id: int = -1) -> Language:
    """`encoder` is a folder to read the encoder from. Raises OSError or ValueError."""
    _require_installed(name)
    if encoder and not Path(encoder).is_dir():
        raise OSError(f"--encoder {encoder}: no such folder")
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


def _require_installed(name: str) -> None:
    if spacy.util.is_package(name) or Path(name, "config.cfg").is_file():
        return
    problem = f"the model {name!r} is neither installed nor a folder with a trained pipeline."
    if name in _PIPELINES:
        problem += f" Install it from the repository with `pip install ./pipelines/{name}`."
    for other in filter(spacy.util.is_package, _PIPELINES):
        problem += f" {other} is installed: to use it, run again with `--model {other}`."
    raise OSError(problem)
