"""The bracketed trees of the RST Discourse Treebank."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from ..discourse import Branch, Node, Tree
from . import segments
from .nesting import Extent, nest
from .text import decode, one_line

PARAGRAPH_MARK = "<P>"
_GAP = r"(?:\s|//TT_ERR)*+"
_START = r"\(\s*+(?:Root|Nucleus|Satellite)\s*+\("
_NAME = r"(?:[^()]|\([^()]*+\))++"
_SKIP = re.compile(_GAP)
_OPEN = re.compile(
    r"\(\s*+(?P<role>Root|Nucleus|Satellite)\s*+"
    r"\(\s*+(?:leaf\s++(?P<leaf>\d{1,9})|span\s++(?P<first>\d{1,9})\s++(?P<last>\d{1,9}))\s*+\)"
    rf"(?:\s*+\(\s*+rel2par\s++(?P<relation>{_NAME})\))?"
)
# Nothing in the text is escaped, so it ends only at a `_!` that the next node can follow.
_TEXT_END = rf"_!\s*+\)(?=(?:{_GAP}\))*+{_GAP}(?:{_START}|\Z))"
_TEXT = re.compile(rf"\s*+\(\s*+text\s++_!(.*?){_TEXT_END}", re.DOTALL)
_MAX_INDENT = 40
# rstWeb writes these as in XML. Other tools leave them bare, so they are escaped only at need.
_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
_ENTITY = re.compile("|".join(_ENTITIES))


@dataclass
class _Open:
    """A node whose closing parenthesis is still to come."""

    head: re.Match[str]
    nuclei: list[tuple[Extent, str]] = field(default_factory=list)
    satellites: list[tuple[Extent, str]] = field(default_factory=list)


def loads(data: str | bytes) -> Tree:
    source = decode(data)
    texts: list[str] = []
    branches: list[Branch] = []
    stack: list[_Open] = []
    position = place = 0
    try:
        while (position := _skip(source, position)) < len(source):
            place = position
            if head := _OPEN.match(source, position):
                _check_place(head, stack)
                stack.append(_Open(head))
                position = _read_text(head, texts) if head["leaf"] else head.end()
            elif source[position] == ")" and stack:
                place = stack[-1].head.start()
                _close(stack, branches, len(texts))
                position += 1
            else:
                raise ValueError(f"expected a node, found {source[position : position + 30]!r}")
        if stack:
            place = stack[-1].head.start()
            raise ValueError("the file ends before this node is closed")
    except ValueError as error:
        line = source.count("\n", 0, place) + 1
        raise ValueError(f"line {line}: {error}") from None
    return _with_paragraphs(texts, branches)


def dumps(tree: Tree) -> str:
    """A forest is written as several Root nodes, with its EDUs numbered through."""
    lines, texts = [], segments.written(tree)
    stack: list[tuple[Node | None, str, int]] = [(root, "", 0) for root in reversed(tree.roots)]
    while stack:
        node, relation, depth = stack.pop()
        indent = "  " * min(depth, _MAX_INDENT)
        if node is None:
            lines.append(f"{indent})\n")
            continue
        role = {"N": "Nucleus", "S": "Satellite", None: "Root"}[node.role]
        label = f" (rel2par {relation})" if relation else ""
        if node.is_leaf:
            text = _escaped(texts[node.start], node.end)
            lines.append(f"{indent}( {role} (leaf {node.end}){label} (text _!{text}_!) )\n")
            continue
        lines.append(f"{indent}( {role} (span {node.start + 1} {node.end}){label}\n")
        stack.append((None, "", depth))
        name = one_line(node.relation or "")
        if name == "span" or not re.fullmatch(_NAME, name):
            raise ValueError(f"a .dis file cannot hold a relation called {name!r}")
        for child in reversed(node.children):
            is_spanned = child.role == "N" and node.nuclearity != "NN"
            stack.append((child, "span" if is_spanned else name, depth + 1))
    return "".join(lines)


def _escaped(text: str, number: int) -> str:
    text = _ENTITY.sub(lambda match: f"&amp;{match[0][1:]}", text)
    text = text.replace(PARAGRAPH_MARK, "&lt;P&gt;")
    if re.search(_TEXT_END, f"{text}_!"):
        raise ValueError(f"EDU {number} contains .dis markup, which the format cannot escape")
    return text


def _skip(source: str, position: int) -> int:
    gap = _SKIP.match(source, position)
    return gap.end() if gap else position


def _check_place(head: re.Match[str], stack: list[_Open]) -> None:
    if stack and (head["role"] == "Root" or stack[-1].head["leaf"]):
        raise ValueError("the node before this one is not closed")
    if not stack and head["role"] != "Root":
        raise ValueError(f"this {head['role']} is outside any Root")
    if stack and not head["relation"]:
        raise ValueError("this node has no rel2par")


def _read_text(head: re.Match[str], texts: list[str]) -> int:
    text = _TEXT.match(head.string, head.end())
    if not text:
        raise ValueError("this leaf has no complete (text _!..._!)")
    if not text[1].replace(PARAGRAPH_MARK, "").strip():
        raise ValueError("this leaf's text is blank")
    texts.append(text[1])
    return text.end()


def _close(stack: list[_Open], branches: list[Branch], n_edus: int) -> None:
    node = stack.pop()
    head = node.head
    start, end = (n_edus - 1, n_edus) if head["leaf"] else _join(node, branches)
    stated = int(head["leaf"] or head["first"]), int(head["leaf"] or head["last"])
    if stated != (start + 1, end):
        raise ValueError(
            f"this node is numbered {stated[0]} to {stated[1]}, but holds EDUs {start + 1} to {end}"
        )
    if stack:
        siblings = stack[-1].nuclei if head["role"] == "Nucleus" else stack[-1].satellites
        siblings.append(((start, end), head["relation"].strip()))


def _join(node: _Open, branches: list[Branch]) -> Extent:
    names = sorted({name for _, name in node.nuclei})
    if not names:
        raise ValueError("this node has no nucleus")
    if len(node.nuclei) > 1 and (len(names) > 1 or names == ["span"]):
        raise ValueError(f"this node's nuclei need one multinuclear relation, and have {names}")
    if any(name == "span" for _, name in node.satellites):
        raise ValueError("a satellite of this node has `span` for its relation")
    try:
        return nest(branches, (extent for extent, _ in node.nuclei), names[0], node.satellites)
    except ValueError as error:
        raise ValueError(f"this node {error}") from None


def _with_paragraphs(texts: list[str], branches: list[Branch]) -> Tree:
    pieces = [text.strip().replace(PARAGRAPH_MARK, "\n\n") for text in texts]
    breaks = [
        "\n\n" * (piece.endswith("\n") or following.startswith("\n"))
        for piece, following in pairwise([*pieces, ""])
    ]
    plain = [_ENTITY.sub(lambda match: _ENTITIES[match[0]], piece).strip() for piece in pieces]
    return Tree(*segments.joined(plain, breaks), branches)
