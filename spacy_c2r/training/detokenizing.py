"""From a treebank's tokenised text back to text as people write it. Only spaces are removed."""

import re
from collections.abc import Iterator
from itertools import accumulate

from ..discourse import Edu, Tree

# Han characters, and the marks that are set among them without spaces.
_WIDE = "\u2500\u2e80-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U00020000-\U0003ffff"
_CHINESE = re.compile(rf"(?<=[{_WIDE}“”‘’…—·‧~]) | (?=[{_WIDE}“”‘’…—·‧~])|(?<=\]) (?=\[)")
# A dash between two years is closed up, and one between two whole dates is not.
_NO_MONTH = "(?![ ](?:янв|фев|мар|апр|мая|июн|июл|авг|сен|окт|ноя|дек))"
_GLUED = re.compile(
    rf"""
    [ ](?=[,;:!?%…)\]}}»]|\.(?!\w))
    | (?<=[(\[{{«„$\#])[ ]
    | (?<=\w)[ ](?=/[ ]\w) | (?<=\w[ ]/)[ ](?=\w)
    | (?<=\d)[ ](?=[-–][ ]\d+\b{_NO_MONTH})
    | (?<=\d[ ][-–])[ ](?=\d+\b{_NO_MONTH})
    | (?<=\w)[ ](?=['’](?:[ ]?s|re|ve|ll|m)\b|n't\b) | (?<=\w[ ]['’])[ ](?=s\b)
    | (?<=\b[LlDdOДд])[ ](?=’[ ]\w) | (?<=\b[LlDdOДд][ ]’)[ ](?=\w)
    """,
    re.VERBOSE,
)
_QUOTE = re.compile(r"(?<!\S)[\"'“”‘’](?!\S)")


def detokenize(tree: Tree, *, chinese: bool = False) -> Tree:
    """The spaces that go depend on the text alone, so those that stay betray no EDU."""
    text = tree.text
    dropped = {match.start() for match in _GLUED.finditer(text)}
    if chinese:
        dropped.update(match.start() for match in _CHINESE.finditer(text))
    dropped.update(_inside_quotes(text, dropped))
    kept = [char != " " or index not in dropped for index, char in enumerate(text)]
    moved = list(accumulate(kept, initial=0))
    return Tree(
        "".join(char for char, keep in zip(text, kept, strict=True) if keep),
        [Edu(moved[edu.start], moved[edu.end]) for edu in tree.edus],
        tree.branches,
    )


def _inside_quotes(text: str, glued: set[int]) -> list[int]:
    """The position after each opening quotation mark, and before each closing one."""
    return [
        index + 1 if opens else index - 1
        for index, opens in _quotes(text)
        if not (text[index] in "'’" and {index - 1, index + 1} <= glued)
    ]


def _quotes(text: str) -> Iterator[tuple[int, bool]]:
    """Each mark, and whether it opens. Its neighbours tell where they can, else the last mark."""
    is_open: dict[str, bool] = {}
    for match in _QUOTE.finditer(text):
        mark, index = match[0], match.start()
        before, after = text[:index][-2:].strip(), text[index + 2 : index + 4]
        if mark in "”’" or re.fullmatch(r"[,;:!?)].?|\. ?|s |", after):
            opens = False
        elif mark in "“‘":
            opens = text.rfind("„", 0, index) <= text.rfind("“", 0, index)
        else:
            opens = before in (":", "(") or not is_open.get(mark)
        is_open[mark] = opens
        yield index, opens
