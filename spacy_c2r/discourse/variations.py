"""The same annotated document as other people would type or cut it, to measure robustness."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from .blocks import find_blocks
from .document import Document
from .tree import Branch, Tree

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_TOKEN_EDGE = re.compile(
    r"(?<=\S)(?=[,;:!?)\]”\"](?!\w)|\.(?!\w)|n['’]t\b|['’](?:s|m|d|re|ve|ll)\b)|(?<=[(\[“])|(?<=\s\")"
)


def _paragraphs(text: str) -> list[str]:
    return [text[block.start : block.end] for block in find_blocks(text)]


def _wrapped(text: str) -> str:
    wrapper = textwrap.TextWrapper(72, break_long_words=False, break_on_hyphens=False)
    return "\r\n\r\n".join("\r\n".join(wrapper.wrap(part)) for part in _paragraphs(text))


def _curly(text: str) -> str:
    opened = re.sub(r"(?<![^\s(\[])[\"']", lambda match: "“‘"[match[0] == "'"], text)
    return opened.replace('"', "”").replace("'", "’")


def _retyped(retype: Callable[[str], str]) -> Callable[[Document], Iterator[Document]]:
    """`retype` may change white space and swap characters, but not add or remove any others."""

    def vary(document: Document) -> Iterator[Document]:
        text = retype(document.text)
        solid = ([m.start() for m in re.finditer(r"\S", each)] for each in (document.text, text))
        moved = dict(zip(*solid, strict=True))
        yield _moved(document, text, moved, document.tree.branches)

    return vary


def _paragraphs_alone(document: Document) -> Iterator[Document]:
    """Each paragraph that is a subtree of two or more EDUs."""
    extents = {block[:2] for block in document.blocks}
    for node in document.tree.nodes:
        if (node.start_char, node.end_char) in extents:
            branches = [n.branch.shifted(-node.start) for n in node.walk() if n.branch]
            moved = {node.start_char + offset: offset for offset in range(len(node.text))}
            yield _moved(document, node.text, moved, branches)


def _moved(
    document: Document, text: str, moved: Mapping[int, int], branches: Iterable[Branch]
) -> Document:
    """The EDUs and sentences whose first and last characters have a place in the new text."""

    def move(ranges: Iterable[Any]) -> tuple[Any, ...]:
        return tuple(
            item._replace(start=moved[item.start], end=moved[item.end - 1] + 1)
            for item in ranges
            if item.start in moved and item.end - 1 in moved
        )

    tree = Tree(text, move(document.tree.edus), branches)
    return replace(document, tree=tree, sentences=move(document.sentences))


VARIATIONS = {
    "no-paragraphs": _retyped(lambda text: " ".join(_paragraphs(text))),
    "paragraphs-alone": _paragraphs_alone,
    "wrapped": _retyped(_wrapped),
    "paragraph-a-line": _retyped(lambda text: "\n".join(_paragraphs(text))),
    "straight-quotes": _retyped(lambda text: text.translate(_STRAIGHT)),
    "curly-quotes": _retyped(_curly),
    "no-break-spaces": _retyped(lambda text: text.replace(" ", "\xa0")),
    "tokenised": _retyped(lambda text: _TOKEN_EDGE.sub(" ", text)),
}
