"""Markdown's constructs, by CommonMark, less those that plain text has by accident."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

Kind = Literal["heading", "paragraph", "list_item", "quotation", "table", "code"]

_CONTAINERS: dict[str, Kind] = {"li": "list_item", "blockquote": "quotation"}
_ANY_MARK = re.compile(r"(?:^|[\n\r])(?: {4}| {0,3}(?:[-\t#>*+=_~`|:]|\d+[.)]))")
_LINE_END = re.compile(r"\r\n?|\n")
_FRONT_MATTER = re.compile(r"\A---(\n[\w-]+:.*\n(?:(?:[\w-]+:|[ \t#]|- ).*\n)*)---$", re.MULTILINE)
_TILDE_RULE = re.compile(r"^~{5,}[ \t]*$", re.MULTILINE)
_CODE_SIGN = re.compile(r"[{}=\\]|\w\(|\w_\w|\);|^\s*(?:[$<#]|//|>>>)|\s--?[a-z]")
_SENTENCE_END = re.compile(r"[\w)][.!?,][\"'’”)]*$")


class Construct(NamedTuple):
    """Whole lines. A list item or quotation has one for each of its paragraphs."""

    start: int
    end: int
    kind: Kind
    level: int = 0
    title: str = ""


def constructs(text: str) -> Iterator[Construct]:
    """In order, and apart. Ordinary paragraphs are left out."""
    source = text.removeprefix("\ufeff")
    if not _ANY_MARK.search(source):
        return
    offsets = [0, *(match.end() for match in _LINE_END.finditer(text)), len(text)]
    source = _FRONT_MATTER.sub(r"```\1```", _LINE_END.sub("\n", source))
    # A row of tildes underlines or divides far more often than it fences code.
    source = _TILDE_RULE.sub("---", source)
    tokens, lines = _parser().parse(source), source.split("\n")
    is_markdown = any(token.markup.startswith(("#", "```")) for token in tokens)
    containers: list[Kind] = []
    for index, token in enumerate(tokens):
        if token.tag in _CONTAINERS:
            containers = [*containers, _CONTAINERS[token.tag]] if token.map else containers[:-1]
        if not token.map:
            continue
        first, last = token.map
        extent = offsets[first], offsets[last]
        match token.type:
            case "heading_open" if token.markup[0] == "#" or _is_underlined(lines[first:last]):
                yield Construct(*extent, "heading", int(token.tag[1]), tokens[index + 1].content)
            case "table_open":
                yield Construct(*extent, "table")
            # A fence that is never closed would swallow the rest of the text.
            case "fence" if last - first > 1 and lines[last - 1].lstrip("> \t").startswith(
                token.markup
            ):
                yield Construct(*extent, "code")
            case "code_block" if _is_code(token, "".join(lines[last : last + 1]), is_markdown):
                yield Construct(*extent, "code")
            case "hr":
                yield Construct(*extent, "paragraph")
            case "paragraph_open" if containers:
                yield Construct(*extent, containers[-1], containers.count(containers[-1]))


def _is_underlined(lines: list[str]) -> bool:
    """Dashes under a whole paragraph, or a mere two, are a divider."""
    return len(lines) == 2 and len(lines[1].strip()) > 2 and not lines[0].rstrip().endswith(".")


def _is_code(indented: Token, next_line: str, is_markdown: bool) -> bool:
    """Plain text indents its paragraphs, quotations and verse."""
    lines = [line.rstrip() for line in indented.content.split("\n") if line.strip()]
    signs = sum(bool(_CODE_SIGN.search(line)) for line in lines)
    sentences = sum(bool(_SENTENCE_END.search(line[-8:])) for line in lines)
    if is_markdown and not next_line.strip():
        return signs >= sentences
    return signs > sentences and 2 * signs >= len(lines) and not next_line[:1].islower()


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return parser.disable(["inline", "text_join", "reference"])
