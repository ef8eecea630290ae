"""A trained pipeline as a small distribution that `spacy.load` finds by name."""

import shutil
from pathlib import Path

from spacy.language import Language

from .. import __version__
from ..pipeline.base import WEIGHTS_FILE, HeadPipe
from . import unbroken
from .callbacks import make_resumable

_PYPROJECT = """\
[build-system]
requires = ["setuptools>=69"]
build-backend = "setuptools.build_meta"

[project]
name = "{name}"
version = "{version}"
description = "A trained discourse pipeline for spacy_c2r"
requires-python = ">=3.14"
# spacy_c2r is not listed, because pip would fetch whatever has that name on a package index.

[project.entry-points.spacy_models]
{name} = "{name}"

[tool.setuptools]
packages = ["{name}"]

[tool.setuptools.package-data]
{name} = ["meta.json", "data/**"]
"""
_INIT = """\
from importlib.util import find_spec
from pathlib import Path

_NEEDS = (
    f"{{__name__}} needs spacy_c2r {needed} or later. That is on no package index: "
    "run `pip install .` in a clone of its repository."
)


def load(**overrides):
    if not find_spec("spacy_c2r"):
        raise ImportError(_NEEDS)
    from spacy.util import is_compatible_version, load_model_from_path

    from spacy_c2r import __version__

    if not is_compatible_version(__version__, ">={needed}"):
        raise ImportError(_NEEDS)
    return load_model_from_path(Path(__file__).parent / "data", **overrides)
"""


def write_package(nlp: Language, folder: Path, version: str) -> None:
    """Write the distribution named after `folder`, with the heads' matrices in eight bits.

    Anything else in the folder, such as a model card, is left alone.
    """
    name, prefix = folder.name, f"{nlp.lang}_"
    if not name.isidentifier() or not name.startswith(prefix):
        raise ValueError(f"a pipeline's name is like {prefix}my_parser, and {name!r} is not")
    nlp.meta.update(name=name.removeprefix(prefix), version=version, requirements=[])
    # The last stage is given its EDUs and has no content types, so those scores are 1 and 0.
    weights = nlp.config["training"]["score_weights"]
    scores = nlp.meta.get("performance", {})
    nlp.meta["performance"] = {k: v for k, v in scores.items() if weights.get(k) is not None}
    # The paths are the trainer's own, and the strings are the corpus's words.
    nlp.config["paths"] = dict.fromkeys(nlp.config["paths"])
    make_resumable(nlp)
    # The recipe's corpora are among those paths.
    nlp.config.pop("joint", None)
    unbroken.guard(nlp)
    package = folder / name
    data = package / "data"
    shutil.rmtree(data, ignore_errors=True)
    package.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(data, exclude=["vocab"])
    for component_name, component in nlp.components:
        if isinstance(component, HeadPipe):
            (data / component_name / WEIGHTS_FILE).write_bytes(
                component.head.to_bytes(compact=True)
            )
    shutil.copy(data / "meta.json", package)
    (package / "__init__.py").write_text(_INIT.format(needed=__version__))
    (folder / "pyproject.toml").write_text(_PYPROJECT.format(name=name, version=version))
