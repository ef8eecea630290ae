"""Discourse parsing for spaCy."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import (
        chunk,
        dependencies,
        find,
        nuclei,
        render,
        sentence_tree,
        summarize,
        table,
        to_csv,
    )

__version__ = "0.3.0"
__all__ = [
    "chunk",
    "dependencies",
    "find",
    "nuclei",
    "render",
    "sentence_tree",
    "summarize",
    "table",
    "to_csv",
]


def __getattr__(name: str) -> Any:
    # spaCy imports every plugin whenever it makes a pipeline, so nothing loads until it is used.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.api"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


# Stored Docs can be read with no pipeline loaded. The command line must start without spaCy.
if "spacy.language" in sys.modules:
    import_module(f"{__name__}.annotations")
