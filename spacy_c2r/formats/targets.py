"""The formats that documents can be written in, and what each cannot carry."""

import re
from collections.abc import Callable
from typing import IO, NamedTuple

from ..discourse import Document, Tree
from . import dis, disrpt, edus, json_files, parquet, record, rs3, rsd
from .failure import Failure
from .text import printable


def _gaps(tree: Tree) -> list[str]:
    ends = [0, *(edu.end for edu in tree.edus)]
    starts = [*(edu.start for edu in tree.edus), len(tree.text)]
    return [tree.text[end:start] for end, start in zip(ends, starts, strict=True)]


# What a document may have beyond its EDUs' words, by the name that users are told.
LAYERS: dict[str, Callable[[Document], object]] = {
    "relations": lambda document: document.tree.branches,
    "sentences": lambda document: document.sentences,
    "content types": lambda document: any(sentence.ndp for sentence in document.sentences),
    "confidences": lambda document: any(n.confidence is not None for n in document.tree.walk()),
    "other keys": lambda document: document.extra,
    "line breaks": lambda document: re.search("[\n\r]", document.text.strip()),
    "text outside EDUs": lambda document: "".join(_gaps(document.tree)).strip(),
    "NUL characters": lambda document: "\0" in document.text,
    "control characters": lambda document: rs3.NOT_XML.search(document.text),
    "<P> in the text": lambda document: dis.PARAGRAPH_MARK in document.text,
}


class Target(NamedTuple):
    """An output format. One that holds `many` documents puts them between `header` and `footer`."""

    dumps: Callable[[Document], str]
    loses: tuple[str, ...] = ()  # keys of LAYERS
    many: bool = False
    header: str = ""
    footer: str = ""
    dumps_failure: Callable[[Failure], str] | None = None
    needs_edus: bool = True
    # Gives the function that turns the finished file of `dumps` into the real output.
    packer: Callable[[], Callable[[IO[bytes], IO[bytes]], None]] | None = None


def _readable_tree(document: Document) -> str:
    heading = "" if document.id is None else f"# {printable(document.id)}\n"
    return f"{heading}{document.tree}\n\n"


_ONLY_JSON = ("content types", "confidences", "other keys", "line breaks")
_TREEBANK = (*_ONLY_JSON, "sentences", "text outside EDUs")
_TOKENS = (*_ONLY_JSON, "relations", "NUL characters")
_RS3 = Target(lambda d: rs3.dumps(d.tree, d.relations), (*_TREEBANK, "control characters"))
_EDUS = Target(lambda d: edus.dumps(d.tree), (*_TREEBANK, "relations", "NUL characters"))
_JSON = Target(record.dumps, dumps_failure=record.dumps, needs_edus=False)

# A format's name is also its suffix.
TARGETS: dict[str, Target] = {
    "tree": Target(_readable_tree, many=True),
    "json": _JSON,
    "jsonl": _JSON._replace(many=True),
    "jsonl.gz": _JSON._replace(many=True, packer=lambda: json_files.pack_gzipped),
    "parquet": _JSON._replace(many=True, packer=parquet.packer),
    "rs3": _RS3,
    "rs4": _RS3,
    "dis": Target(lambda d: dis.dumps(d.tree), (*_TREEBANK, "NUL characters", "<P> in the text")),
    "rsd": Target(lambda d: rsd.dumps(d.tree), (*_TREEBANK, "NUL characters")),
    "tok": Target(lambda d: disrpt.dumps(d, sentences=False), (*_TOKENS, "sentences"), many=True),
    "conllu": Target(disrpt.dumps, _TOKENS, many=True),
    "edus": _EDUS,
    "txt": _EDUS,
}
