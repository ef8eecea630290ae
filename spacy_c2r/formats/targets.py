"""The formats that documents can be written in, and what each cannot carry."""

import re
from collections.abc import Callable
from functools import partial
from typing import IO, NamedTuple

from ..discourse import Document, Tree
from . import dis, disrpt, edus, json_files, parquet, record, rs3, rs3_xml, rsd, rsd_signals
from .failure import Failure
from .text import SURROGATE, printable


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
    "halves of surrogate pairs": lambda document: SURROGATE.search(document.text),
    "control characters": lambda document: rs3_xml.NOT_XML.search(document.text),
    "line breaks inside paragraphs or EDUs": rs3.loses_line_breaks,
    "signals": lambda document: document.signals,
    "signals on a first nucleus": rsd_signals.loses_signals,
    "secondary edges": lambda document: document.secondary_edges,
    "token annotations": disrpt.has_annotations,
    "token annotations, which need sentences": disrpt.loses_annotations_as_tok,
    "EDU starts inside tokens": disrpt.splits_tokens,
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
    is_json: bool = False
    # Gives the function that turns the finished file of `dumps` into the real output.
    packer: Callable[[], Callable[[IO[bytes], IO[bytes]], None]] | None = None


def _readable_tree(document: Document) -> str:
    heading = "" if document.id is None else f"# {printable(document.id)}\n"
    return f"{heading}{document.tree}\n\n"


_ENHANCED = ("signals", "secondary edges")
_ONLY_JSON = ("content types", "confidences", "other keys", "halves of surrogate pairs")
_TREEBANK = (*_ONLY_JSON, "sentences", "text outside EDUs", "token annotations")
_XML = (*_TREEBANK, "line breaks inside paragraphs or EDUs", "control characters")
_LINES = (*_TREEBANK, "line breaks", "NUL characters")
_TOKENS = (
    *_ONLY_JSON,
    *_ENHANCED,
    "line breaks",
    "relations",
    "NUL characters",
    "EDU starts inside tokens",
)
_EDUS = Target(lambda d: edus.dumps(d.tree), (*_LINES, *_ENHANCED, "relations"))
_JSON = Target(record.dumps, dumps_failure=record.dumps, needs_edus=False, is_json=True)


def disrpt_targets(tag: str | None = None) -> dict[str, Target]:
    unsplit = (*_TOKENS, "sentences", "token annotations, which need sentences")
    return {
        "tok": Target(partial(disrpt.dumps, sentences=False, tag=tag), unsplit, many=True),
        "conllu": Target(partial(disrpt.dumps, tag=tag), _TOKENS, many=True),
    }


# A format's name is also its suffix.
TARGETS: dict[str, Target] = {
    "tree": Target(_readable_tree, many=True),
    "json": _JSON,
    "jsonl": _JSON._replace(many=True),
    "jsonl.gz": _JSON._replace(many=True, packer=lambda: json_files.pack_gzipped),
    "parquet": _JSON._replace(
        many=True, packer=parquet.packer, loses=("halves of surrogate pairs",)
    ),
    "rs3": Target(partial(rs3.dump_document, secondary_edges=False), (*_XML, "secondary edges")),
    "rs4": Target(rs3.dump_document, _XML),
    "dis": Target(lambda d: dis.dumps(d.tree), (*_LINES, *_ENHANCED)),
    "rsd": Target(rsd.dump_document, (*_LINES, "signals on a first nucleus")),
    **disrpt_targets(),
    "edus": _EDUS,
    "txt": _EDUS,
}
