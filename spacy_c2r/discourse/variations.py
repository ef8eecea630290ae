"""The same annotated document as other people would type or cut it, to measure robustness."""

import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

from .document import Document
from .layout import paragraph_starts
from .offsets import trim
from .tree import Tree

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_TOKEN_EDGE = re.compile(
    r"(?<=\S)(?=[,;:!?)\]”\"](?!\w)|\.(?!\w)|n['’]t\b|['’](?:s|m|d|re|ve|ll)\b)|(?<=[(\[“])|(?<=\s\")"
)


def _paragraphs(text: str) -> list[str]:
    return [text[a:b].strip() for a, b in pairwise([*paragraph_starts(text), len(text)])]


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
        edus, sentences = (
            tuple(
                item._replace(start=moved[item.start], end=moved[item.end - 1] + 1)
                for item in items
            )
            for items in (document.tree.edus, document.sentences)
        )
        yield replace(document, tree=Tree(text, edus, document.tree.branches), sentences=sentences)

    return vary


def _paragraphs_alone(document: Document) -> Iterator[Document]:
    """Each paragraph that is a subtree of two or more EDUs."""
    text, tree = document.text, document.tree
    extents = {trim(text, *edges) for edges in pairwise([*paragraph_starts(text), len(text)])}
    for node in tree.nodes:
        if (node.start_char, node.end_char) in extents:
            branches = [n.branch.shifted(-node.start) for n in node.walk() if n.branch]
            start, end = node.start_char, node.end_char
            edus, sentences = (
                tuple(
                    item._replace(start=item.start - start, end=item.end - start)
                    for item in items
                    if start <= item.start and item.end <= end
                )
                for items in (node.edus, document.sentences)
            )
            yield replace(document, tree=Tree(node.text, edus, branches), sentences=sentences)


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
