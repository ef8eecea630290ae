"""Discourse parsing for spaCy."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api.answers import causes as causes
    from .api.answers import concordance as concordance
    from .api.answers import main_event as main_event
    from .api.answers import statements as statements
    from .api.chunks import chunk as chunk
    from .api.habits import add_to as add_to
    from .api.habits import set_spans as set_spans
    from .api.pictures import render as render
    from .api.summaries import summarize as summarize
    from .api.trees import dependencies as dependencies
    from .api.trees import find as find
    from .api.trees import nuclei as nuclei
    from .api.trees import sentence_tree as sentence_tree
    from .api.trees import table as table
    from .api.trees import to_csv as to_csv

__version__ = "1.0.0"
_MODULES = {
    "add_to": "habits",
    "causes": "answers",
    "chunk": "chunks",
    "concordance": "answers",
    "dependencies": "trees",
    "find": "trees",
    "main_event": "answers",
    "nuclei": "trees",
    "render": "pictures",
    "sentence_tree": "trees",
    "set_spans": "habits",
    "statements": "answers",
    "summarize": "summaries",
    "table": "trees",
    "to_csv": "trees",
}
__all__ = [*_MODULES]


def __getattr__(name: str) -> Any:
    # spaCy imports every plugin whenever it makes a pipeline, so nothing loads until it is used.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.api.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


# Stored Docs can be read with no pipeline loaded. The command line must start without spaCy.
if "spacy.language" in sys.modules:
    import_module(f"{__name__}.pipeline.storage")
